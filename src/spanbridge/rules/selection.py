"""Measures rules against gold links, and selects and orders them by precision."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from spanbridge.document import Document, Link
from spanbridge.files import atomic_file
from spanbridge.lexicon.tables import write_rows
from spanbridge.rules.discourse import Discourse
from spanbridge.rules.ruleset import BUILT_IN, DEFAULT_FILE, Proposal, RuleSet
from spanbridge.scoring import Verdict, judge_links

PRIOR_MISSES = 10
"""Added to each rule's firings when ranking, so that two lucky hits do not come first."""

_Firings = dict[tuple[int, int], Verdict]
"""One rule's verdicts, by document and anaphor."""


@dataclass(frozen=True, slots=True)
class RuleCounts:
    fired: int = 0
    recognised: int = 0
    resolved: int = 0

    @property
    def precision(self) -> float:
        """The share of its links that are fully right, 0-1."""
        return self.resolved / self.fired if self.fired else 0.0


def measure(ruleset: RuleSet, pairs: Iterable[tuple[Document, Document]]) -> dict[str, RuleCounts]:
    """Count, for each rule in the set's order, the links that it wins on (gold, parsed) pairs."""
    verdicts: dict[str, list[Verdict]] = {name: [] for name in ruleset.names}
    for gold, parsed in pairs:
        for proposal, verdict in _judge(gold, parsed, ruleset.propose(parsed)):
            verdicts[proposal.rule].append(verdict)
    return {name: _count(found) for name, found in verdicts.items()}


def measure_separately(pairs: Iterable[tuple[Document, Document]]) -> dict[str, RuleCounts]:
    """Count what each built-in rule would do alone."""
    firings, _ = _fire_separately(RuleSet(BUILT_IN), pairs)
    return {name: _count(list(found.values())) for name, found in firings.items()}


def select(
    pairs: Iterable[tuple[Document, Document]], candidates: RuleSet | None = None
) -> RuleSet:
    """Choose from the built-in rules, or from `candidates`, on (gold, parsed) pairs.

    Each next rule is the most precise on the mentions that those before it leave. It is kept if
    it raises the sum of recognition F1 and resolution F1.
    """
    pool = RuleSet(BUILT_IN) if candidates is None else candidates
    firings, anaphors = _fire_separately(pool, pairs)
    rules = {rule.name: rule for rule in pool.rules}
    chosen: list[str] = []
    kept = RuleCounts()
    while firings:
        counts = {name: _count(list(found.values())) for name, found in firings.items()}
        name = max(counts, key=lambda name: _cautious_precision(counts[name]))
        won, gain = firings.pop(name), counts[name]
        total = RuleCounts(
            kept.fired + gain.fired,
            kept.recognised + gain.recognised,
            kept.resolved + gain.resolved,
        )
        if gain.resolved and _f1_sum(total, anaphors) > _f1_sum(kept, anaphors):
            chosen.append(name)
            kept = total
            for found in firings.values():
                for anaphor in found.keys() & won.keys():
                    del found[anaphor]
    return replace(pool, rules=tuple(rules[name] for name in chosen))


def save_default(ruleset: RuleSet, folder: Path) -> Path:
    """Write the names in the form in which the package stores its default set."""
    with atomic_file(folder / DEFAULT_FILE) as partial:
        write_rows(partial, ([name] for name in ruleset.names))
    return folder / DEFAULT_FILE


def _fire_separately(
    pool: RuleSet, pairs: Iterable[tuple[Document, Document]]
) -> tuple[dict[str, _Firings], int]:
    """What each rule would do alone, and the number of gold anaphors."""
    firings: dict[str, _Firings] = {name: {} for name in pool.names}
    anaphors = 0
    for number, (gold, parsed) in enumerate(pairs):
        anaphors += len({link.anaphor.span for link in gold.links})
        if not parsed.mentions:
            continue
        discourse = Discourse(parsed, pool.knowledge)
        proposals = [
            Proposal(phrase.position, antecedent.position, rule.name)
            for phrase in discourse.phrases
            if phrase.is_new
            for rule in pool.rules
            if rule.anaphor(phrase, discourse) and (antecedent := rule.resolve(phrase, discourse))
        ]
        for proposal, verdict in _judge(gold, parsed, proposals):
            firings[proposal.rule][number, proposal.anaphor] = verdict
    return firings, anaphors


def _judge(
    gold: Document, parsed: Document, proposals: list[Proposal]
) -> Iterable[tuple[Proposal, Verdict]]:
    mentions = parsed.mentions
    links = tuple(Link(mentions[one.anaphor], mentions[one.antecedent]) for one in proposals)
    return zip(proposals, judge_links(gold, replace(parsed, links=links)), strict=True)


def _count(verdicts: list[Verdict]) -> RuleCounts:
    return RuleCounts(
        fired=len(verdicts),
        recognised=sum(verdict.recognised for verdict in verdicts),
        resolved=sum(verdict.resolved for verdict in verdicts),
    )


def _cautious_precision(counts: RuleCounts) -> float:
    return counts.resolved / (counts.fired + PRIOR_MISSES)


def _f1_sum(counts: RuleCounts, anaphors: int) -> float:
    return 2 * (counts.recognised + counts.resolved) / max(1, counts.fired + anaphors)
