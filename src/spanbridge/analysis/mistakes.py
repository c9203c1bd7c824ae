"""The error classes of Kobayashi and Ng (2021, section 4) and PairSpanBERT (section 5.3)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from spanbridge.analysis.forms import is_unmodified
from spanbridge.analysis.outcomes import Outcome
from spanbridge.scoring.counts import percent

# Each kind of error and its classes. An error is in exactly one class.
CLASSES = {
    "spurious": {
        "not_a_mention": "not a gold mention",
        "coreferent": "coreferent mention",
        "new": "new mention",
    },
    "missed": {
        "mention_not_found": "mention not found",
        "definite": "definite",
        "indefinite": "indefinite or bare",
        "other": "name or other form",
    },
    "misresolved": {
        "antecedent_not_a_mention": "antecedent is not a gold mention",
        "unmodified": "unmodified anaphor",
        "modified": "modified anaphor",
    },
}
_MISSED_FORMS = {"definite": "definite", "indefinite": "indefinite", "bare": "indefinite"}
_CONTEXT_CHARACTERS = 60


@dataclass(frozen=True, slots=True)
class Example:
    """An anaphor with the words around it, and the antecedents that the two sides gave it."""

    document: str
    before: str
    anaphor: str
    after: str
    predicted: str | None
    gold: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ErrorClass:
    kind: str
    name: str
    count: int
    share: float
    """Per cent of the errors of its kind."""
    examples: tuple[Example, ...]


def classify_errors(outcomes: Sequence[Outcome], examples: int) -> list[ErrorClass]:
    """Every class, with examples taken evenly from across the corpus."""
    errors: dict[tuple[str, str], list[Outcome]] = {
        (kind, name): [] for kind, names in CLASSES.items() for name in names
    }
    totals: Counter[str] = Counter()
    for outcome in outcomes:
        if not outcome.resolved:
            kind, name = _classify(outcome)
            errors[kind, name].append(outcome)
            totals[kind] += 1
    classes = []
    for (kind, name), members in errors.items():
        shown = min(examples, len(members))
        chosen = tuple(_example(members[at * len(members) // shown]) for at in range(shown))
        share = percent(len(members), totals[kind])
        classes.append(ErrorClass(kind, name, len(members), share, chosen))
    return classes


def _classify(outcome: Outcome) -> tuple[str, str]:
    if not outcome.gold_links:
        if not outcome.is_gold_mention:
            return "spurious", "not_a_mention"
        return "spurious", "coreferent" if outcome.is_coreferent else "new"
    if outcome.verdict is None:
        if not outcome.is_predicted_mention:
            return "missed", "mention_not_found"
        return "missed", _MISSED_FORMS.get(outcome.form, "other")
    if not outcome.antecedent_is_gold_mention:
        return "misresolved", "antecedent_not_a_mention"
    return "misresolved", "unmodified" if is_unmodified(outcome.anaphor) else "modified"


def _example(outcome: Outcome) -> Example:
    text, (start, end) = outcome.text, outcome.anaphor.span
    before = text[max(0, start - _CONTEXT_CHARACTERS) : start]
    after = text[end : end + _CONTEXT_CHARACTERS]
    if start > _CONTEXT_CHARACTERS:
        before = "... " + before.partition(" ")[2]
    if end + _CONTEXT_CHARACTERS < len(text):
        after = after.rpartition(" ")[0] + " ..."
    return Example(
        outcome.document,
        before,
        outcome.anaphor.text,
        after,
        outcome.verdict.link.antecedent.text if outcome.verdict else None,
        tuple(link.antecedent.text for link in outcome.gold_links),
    )
