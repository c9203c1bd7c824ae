"""Scores by group of anaphors, and what two systems get right together or alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spanbridge.analysis.outcomes import Outcome, Scores
from spanbridge.scoring import Counts

ALL = "All"
FOLLOWS = "follows"
# Each bucket's label, and the least distance in it.
SENTENCE_BUCKETS = {"0": 0, "1": 1, "2": 2, "3-5": 3, "6+": 6, FOLLOWS: -1}
MENTION_BUCKETS = {"1-2": 0, "3-5": 3, "6-10": 6, "11-50": 11, "51+": 51, FOLLOWS: -1}


@dataclass(frozen=True, slots=True)
class Breakdown:
    groups: dict[str, dict[str, Scores]]
    """By group, then by system."""
    gold_only: bool
    """Only gold anaphors have a group, so there is recall but no precision."""

    def to_dict(self) -> dict[str, Any]:
        def plain(counts: Counts) -> dict[str, float]:
            if self.gold_only:
                return {"recall": counts.recall, "correct": counts.correct, "gold": counts.gold}
            return counts.to_dict()

        return {
            group: {
                name: {"recognition": plain(one.recognition), "resolution": plain(one.resolution)}
                for name, one in systems.items()
            }
            for group, systems in self.groups.items()
        }


@dataclass(frozen=True, slots=True)
class Overlap:
    """Numbers of gold anaphors."""

    both: int
    rules_only: int
    model_only: int
    neither: int

    @classmethod
    def of(cls, successes: Iterable[tuple[bool, bool]]) -> Overlap:
        seen = Counter(successes)
        return cls(seen[True, True], seen[True, False], seen[False, True], seen[False, False])

    @property
    def total(self) -> int:
        return self.both + self.rules_only + self.model_only + self.neither


def break_down(
    systems: Mapping[str, Sequence[Outcome]],
    groups_of: Callable[[Outcome], Iterable[str | None]],
    *,
    order: Sequence[str] = (),
    keep: Iterable[str] = (),
    gold_only: bool = False,
) -> Breakdown:
    """Groups come in `order`, then alphabetically. An empty one is left out unless in `keep`."""
    members: dict[str, dict[str, list[Outcome]]] = {group: {} for group in keep}
    for name, outcomes in systems.items():
        for outcome in outcomes:
            for group in groups_of(outcome):
                if group is not None:
                    members.setdefault(group, {}).setdefault(name, []).append(outcome)
    listed = [group for group in order if group in members]
    groups = {
        group: {name: Scores.of(members[group].get(name, [])) for name in systems}
        for group in (*listed, *sorted(members.keys() - set(listed)))
    }
    return Breakdown(groups, gold_only)


def bucket(distance: int | None, buckets: Mapping[str, int]) -> str | None:
    if distance is None:
        return None
    return max((least, label) for label, least in buckets.items() if least <= distance)[1]


def overlaps(
    rules: Sequence[Outcome], model: Sequence[Outcome], categories: Iterable[str]
) -> dict[str, dict[str, Overlap]]:
    """For each category that has gold anaphors, and for all: recognition's and resolution's."""
    anaphors = [[one for one in outcomes if one.gold_links] for outcomes in (rules, model)]
    table = {}
    for category in (*categories, ALL):
        pairs = [
            pair for pair in zip(*anaphors, strict=True) if category in (pair[0].category, ALL)
        ]
        if pairs:
            table[category] = {
                "recognition": Overlap.of((a.recognised, b.recognised) for a, b in pairs),
                "resolution": Overlap.of((a.resolved, b.resolved) for a, b in pairs),
            }
    return table
