"""What is known of each gold mention: its rule category, its form, and its place in the text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from spanbridge.analysis.forms import forms_of
from spanbridge.document import Document, Mention, Span
from spanbridge.rules import RuleSet
from spanbridge.scoring.alignment import align

OTHER = "Other"


@dataclass(frozen=True, slots=True)
class Facts:
    mention: Mention
    position: int
    """Its number among the document's mentions."""
    sentence: int | None
    form: str
    category: str | None
    """None without a rule set or syntax."""


def with_syntax(gold: Document, predictions: Sequence[Document]) -> Document:
    """The gold if it has syntax; else its mentions, in order, on the first parsed prediction."""
    parsed = next((one for one in predictions if one.syntax is not None), None)
    if gold.syntax is not None or parsed is None:
        return gold
    alignment = align(gold, parsed)

    def moved(mention: Mention) -> Mention:
        first, stop = alignment.gold.measure(mention.span)
        start = min(alignment.predicted.offset(first), len(parsed.text) - 1)
        end = max(start, alignment.predicted.offset(stop - 1)) + 1
        return replace(mention, start=start, end=end, text=parsed.text[start:end], parts=())

    return replace(parsed, mentions=tuple(map(moved, gold.mentions)), links=())


def gold_facts(gold: Document, parsed: Document, ruleset: RuleSet | None) -> dict[Span, Facts]:
    """Facts by the mention's span in the gold's text. `parsed` comes from `with_syntax`."""
    categories: list[str | None] = [None] * len(gold.mentions)
    if ruleset is not None and parsed.mentions:
        categories = [name or OTHER for name in ruleset.categories(parsed)]
    rows = zip(
        gold.mentions,
        _sentences(gold if gold.sentences else parsed),
        forms_of(parsed),
        categories,
        strict=True,
    )
    facts: dict[Span, Facts] = {}
    for position, (mention, sentence, form, category) in enumerate(rows):
        facts.setdefault(mention.span, Facts(mention, position, sentence, form, category))
    return facts


def _sentences(document: Document) -> list[int | None]:
    numbers = document.sentence_of_token
    if not numbers:
        return [None] * len(document.mentions)
    return [numbers[min(first, len(numbers) - 1)] for first, _ in document.mention_tokens]
