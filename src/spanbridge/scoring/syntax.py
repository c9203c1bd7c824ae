"""Tokens, sentences, tags and trees, scored as F1 over the tokens that both sides share."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from spanbridge.document import ROOT, Document, Span, Syntax
from spanbridge.errors import InputError
from spanbridge.scoring.alignment import Alignment, Ruler, align
from spanbridge.scoring.counts import Counts
from spanbridge.scoring.pairing import pair_documents


@dataclass(frozen=True, slots=True)
class SyntaxReport:
    """Where the two sides have the same tokens, each F1 is the accuracy."""

    documents: int = 0
    tokens: Counts = field(default_factory=Counts)
    sentences: Counts = field(default_factory=Counts)
    universal_tags: Counts = field(default_factory=Counts)
    treebank_tags: Counts = field(default_factory=Counts)
    heads: Counts = field(default_factory=Counts)
    labelled_heads: Counts = field(default_factory=Counts)

    def __add__(self, other: SyntaxReport) -> SyntaxReport:
        return SyntaxReport(
            self.documents + other.documents,
            self.tokens + other.tokens,
            self.sentences + other.sentences,
            self.universal_tags + other.universal_tags,
            self.treebank_tags + other.treebank_tags,
            self.heads + other.heads,
            self.labelled_heads + other.labelled_heads,
        )

    @property
    def upos(self) -> float:
        return self.universal_tags.f1

    @property
    def xpos(self) -> float:
        return self.treebank_tags.f1

    @property
    def uas(self) -> float:
        return self.heads.f1

    @property
    def las(self) -> float:
        return self.labelled_heads.f1

    @property
    def sentence_f1(self) -> float:
        return self.sentences.f1

    def to_dict(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "tokens": self.tokens.to_dict(),
            "sentences": self.sentences.to_dict(),
            "upos": self.universal_tags.to_dict(),
            "xpos": self.treebank_tags.to_dict(),
            "uas": self.heads.to_dict(),
            "las": self.labelled_heads.to_dict(),
        }


def score_syntax(
    gold: Iterable[Document] | Document, predicted: Iterable[Document] | Document
) -> SyntaxReport:
    """Score the documents that have syntax on both sides. It is an error if none has."""
    total = SyntaxReport()
    for wanted, found in pair_documents(gold, predicted):
        total += compare_syntax(wanted, found, align(wanted, found))
    if not total.documents:
        raise InputError("no document has syntax on both sides; give parsed gold and predictions")
    return total


def compare_syntax(gold: Document, predicted: Document, alignment: Alignment) -> SyntaxReport:
    """Score one document; the report is empty unless both sides have syntax."""
    if gold.syntax is None or predicted.syntax is None:
        return SyntaxReport()
    wanted = _layers(gold, gold.syntax, alignment.gold)
    found = _layers(predicted, predicted.syntax, alignment.predicted)
    return SyntaxReport(1, **{name: Counts.of(wanted[name], found[name]) for name in wanted})


def _layers(document: Document, syntax: Syntax, ruler: Ruler) -> dict[str, Iterable[Any]]:
    tokens = [ruler.measure(token) for token in document.tokens]
    heads: list[Span | None] = [None if head == ROOT else tokens[head] for head in syntax.heads]
    universal_relations = [relation.partition(":")[0] for relation in syntax.relations]
    return {
        "tokens": tokens,
        "sentences": [(tokens[a][0], tokens[b - 1][1]) for a, b in document.sentences if a < b],
        "universal_tags": zip(tokens, syntax.upos, strict=True),
        "treebank_tags": zip(tokens, syntax.xpos, strict=True),
        "heads": zip(tokens, heads, strict=True),
        "labelled_heads": zip(tokens, heads, universal_relations, strict=True),
    }
