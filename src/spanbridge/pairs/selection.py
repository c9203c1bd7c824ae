"""Chooses sources of pairs by the resolution F-score of their links on an annotated corpus."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from spanbridge.document import Document
from spanbridge.errors import InputError, SpanbridgeWarning
from spanbridge.formats import read_documents
from spanbridge.pairs.conceptnet import ConceptNet
from spanbridge.pairs.pair_sets import Hashes, Indices, Nouns, PairSet, conceptnet_pairs
from spanbridge.pairs.shards import MINED_SCHEMA, mined_row
from spanbridge.scoring import Counts


@dataclass(frozen=True, eq=False)
class Judge:
    """Every pair of nouns in reach of each other in a gold corpus, and whether it is bridging.

    A link is right if it joins the head of a gold anaphor to the head of any mention of its
    antecedent's entity. Every link counts as a prediction, and an anaphor is right only once.
    """

    codes: Hashes
    anaphors: Indices
    right: NDArray[np.bool_]
    gold: int

    @classmethod
    def read(cls, path: Path) -> Judge:
        return cls.of(read_documents(path), str(path))

    @classmethod
    def of(cls, documents: Iterable[Document], source: str = "the gold corpus") -> Judge:
        rows: list[dict[str, object]] = []
        answers = set()
        gold = unparsed = 0
        for document in documents:
            if document.syntax is None:
                unparsed += 1
                continue
            answers |= {(len(rows), *heads) for heads in _linked_heads(document)}
            gold += len({link.anaphor.span for link in document.links})
            rows.append(mined_row(document))
        remedy = "add syntax with `spanbridge convert --syntax`"
        if not gold:
            raise InputError(f"{source}: no document has both bridging links and syntax; {remedy}")
        if unparsed:
            message = f"{source}: left out {unparsed} documents without syntax; {remedy}"
            warnings.warn(message, SpanbridgeWarning, stacklevel=2)
        nouns = Nouns.of(pa.Table.from_pylist(rows, MINED_SCHEMA))
        anaphors, anchors, codes = map(np.concatenate, zip(*nouns.candidates(), strict=True))
        links = np.stack([nouns.documents[anaphors], nouns.words[anaphors], nouns.words[anchors]])
        right = np.array([tuple(link) in answers for link in links.T.tolist()], np.bool_)
        return cls(codes, anaphors, right, gold)

    def linked(self, pairs: PairSet) -> NDArray[np.bool_]:
        return pairs.contains(self.codes)

    def counts(self, linked: NDArray[np.bool_]) -> Counts:
        resolved = len(np.unique(self.anaphors[linked & self.right]))
        return Counts(correct=resolved, predicted=int(linked.sum()), gold=self.gold)


def select_relations(conceptnet: ConceptNet, judge: Judge) -> tuple[str, ...]:
    """Rank the relations by their own F-score, and keep the top k that together score best."""
    linked = {name: judge.linked(conceptnet_pairs(conceptnet, [name])) for name in conceptnet.edges}
    ranked = sorted(linked, key=lambda name: -judge.counts(linked[name]).f1)
    together = np.logical_or.accumulate([linked[name] for name in ranked])
    scores = [judge.counts(links).f1 for links in together]
    if not max(scores):
        raise InputError(
            "no ConceptNet relation resolves an anaphor of the training corpus; "
            "give a larger corpus, or name the relations with --relations"
        )
    return tuple(ranked[: scores.index(max(scores)) + 1])


def _linked_heads(document: Document) -> set[tuple[int, int]]:
    assert document.syntax is not None
    spans = [mention.span for mention in document.mentions]
    ranges = document.mention_tokens
    heads = {span: document.syntax.head_of(*at) for span, at in zip(spans, ranges, strict=True)}
    return {
        (heads[link.anaphor.span], heads[mention.span])
        for link in document.links
        for mention in document.entities[link.antecedent.entity]
    }
