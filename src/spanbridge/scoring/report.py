"""All the scores of a document or a corpus."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from spanbridge.document import Document, Span
from spanbridge.errors import ConfigError
from spanbridge.scoring.alignment import Ruler
from spanbridge.scoring.bridging import Judgement, judge_anaphors, links_by_anaphor
from spanbridge.scoring.coreference import CoreferenceReport, score_chains
from spanbridge.scoring.counts import Counts, percent
from spanbridge.scoring.pairing import pair_documents, require_annotation
from spanbridge.scoring.strings import match_strings
from spanbridge.scoring.syntax import SyntaxReport, compare_syntax

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Protocol:
    """The named options that a score was taken under."""

    harsh: bool = False
    gold_coreference_filter: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {
            "average": "micro",
            "spans": "exact characters, whitespace aside",
            "antecedent": "any mention of a gold antecedent's gold entity",
            "harsh": self.harsh,
            "gold_coreference_filter": self.gold_coreference_filter,
        }


@dataclass(frozen=True, slots=True)
class Report:
    """Reports add up by pooling their counts, and `Report()` is the empty one."""

    protocol: Protocol = Protocol()
    documents: int = 0
    recognition: Counts = field(default_factory=Counts)
    recognition_strings: Counts = field(default_factory=Counts)
    resolution: Counts = field(default_factory=Counts)
    resolution_mention: Counts = field(default_factory=Counts)
    subtypes: Counts = field(default_factory=Counts)
    """Subtype labels, on the recognised anaphors for which the gold gives any."""
    mentions: Counts = field(default_factory=Counts)
    coreference: CoreferenceReport = field(default_factory=CoreferenceReport)
    """Singletons are removed from both sides."""
    coreference_with_singletons: CoreferenceReport = field(default_factory=CoreferenceReport)
    syntax: SyntaxReport = field(default_factory=SyntaxReport)
    filtered: int = 0
    """How many predicted anaphors the gold-coreference filter removed."""

    def __add__(self, other: Report) -> Report:
        if not self.documents or not other.documents:
            return self if self.documents else other
        if self.protocol != other.protocol:
            raise ConfigError("reports of different protocols cannot be pooled; score both alike")
        names = [part.name for part in fields(self) if part.name != "protocol"]
        pooled = {name: getattr(self, name) + getattr(other, name) for name in names}
        return Report(self.protocol, **pooled)

    @property
    def antecedent_accuracy(self) -> float:
        """The share of recognised anaphors that are resolved."""
        return percent(self.resolution.correct, self.recognition.correct)

    @property
    def antecedent_accuracy_all(self) -> float:
        """The share of gold anaphors that are resolved: for a system made to link every mention."""
        return self.resolution.recall

    @property
    def conll_f1(self) -> float:
        return self.coreference.conll_f1

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON. A score for which the gold has no annotation is None."""
        has_chains = self.coreference.muc.gold > 0
        return {
            "format": FORMAT,
            "protocol": self.protocol.to_dict(),
            "documents": self.documents,
            "filtered": self.filtered,
            "recognition": self.recognition.to_dict(),
            "recognition_strings": self.recognition_strings.to_dict(),
            "resolution": self.resolution.to_dict(),
            "resolution_mention": self.resolution_mention.to_dict(),
            "antecedent_accuracy": self.antecedent_accuracy,
            "antecedent_accuracy_all": self.antecedent_accuracy_all,
            "subtypes": self.subtypes.to_dict() if self.subtypes.gold else None,
            "mentions": self.mentions.to_dict(),
            "conll_f1": self.conll_f1 if has_chains else None,
            "coreference": self.coreference.to_dict() if has_chains else None,
            "coreference_with_singletons": (
                self.coreference_with_singletons.to_dict() if has_chains else None
            ),
            "syntax": self.syntax.to_dict() if self.syntax.documents else None,
        }


def score(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    *,
    harsh: bool = False,
    gold_coreference_filter: bool = False,
) -> Report:
    """Score a corpus. Documents are paired by id, and their texts aligned by character.

    `harsh` accepts no clausal antecedent. `gold_coreference_filter` drops the predicted anaphors
    that are later mentions of a gold entity, unless they are gold bridging anaphors.
    """
    pairs = pair_documents(gold, predicted)
    require_annotation(wanted for wanted, _ in pairs)
    reports = (
        score_document(*pair, harsh=harsh, gold_coreference_filter=gold_coreference_filter)
        for pair in pairs
    )
    return sum(reports, Report())


def score_document(
    gold: Document,
    predicted: Document,
    *,
    harsh: bool = False,
    gold_coreference_filter: bool = False,
) -> Report:
    """Score one document, whatever its ids and even if its gold has no annotation."""
    judgement = judge_anaphors(
        gold, predicted, harsh=harsh, gold_coreference_filter=gold_coreference_filter
    )
    alignment, answers, verdicts = judgement.alignment, judgement.answers, judgement.verdicts
    wanted, found = _chains(gold, alignment.gold), _chains(predicted, alignment.predicted)
    totals = (len(verdicts), len(answers))
    return Report(
        protocol=Protocol(harsh, gold_coreference_filter),
        documents=1,
        recognition=Counts(sum(verdict.recognised for verdict in verdicts.values()), *totals),
        recognition_strings=match_strings(
            map(alignment.gold.string, answers), map(alignment.predicted.string, verdicts)
        ),
        resolution=Counts(sum(verdict.resolved for verdict in verdicts.values()), *totals),
        resolution_mention=Counts(sum(verdict.exact for verdict in verdicts.values()), *totals),
        subtypes=_subtypes(judgement, predicted),
        mentions=Counts.of(
            (span for chain in wanted for span in chain),
            (span for chain in found for span in chain),
        ),
        coreference=score_chains(
            [chain for chain in wanted if len(chain) > 1],
            [chain for chain in found if len(chain) > 1],
        ),
        coreference_with_singletons=score_chains(wanted, found),
        syntax=compare_syntax(gold, predicted, alignment),
        filtered=judgement.filtered,
    )


def _chains(document: Document, ruler: Ruler) -> list[list[Span]]:
    """Measured spans by entity, without clauses. A span annotated twice stays with its first."""
    entity_of: dict[Span, int] = {}
    for mention in document.mentions:
        if not mention.clausal:
            entity_of.setdefault(ruler.measure(mention.span), mention.entity)
    chains: dict[int, list[Span]] = {}
    for span, entity in entity_of.items():
        chains.setdefault(entity, []).append(span)
    return list(chains.values())


def _subtypes(judgement: Judgement, predicted: Document) -> Counts:
    total = Counts()
    for span, links in links_by_anaphor(predicted, judgement.alignment.predicted).items():
        answer = judgement.answers.get(span)
        if answer and (wanted := {name for link in answer.links for name in link.types}):
            total += Counts.of(wanted, {name for link in links for name in link.types})
    return total
