"""Runs the whole analysis, and holds its result as plain values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

from spanbridge.analysis.breakdowns import (
    MENTION_BUCKETS,
    SENTENCE_BUCKETS,
    Breakdown,
    Overlap,
    break_down,
    bucket,
    overlaps,
)
from spanbridge.analysis.forms import FORMS
from spanbridge.analysis.gold import OTHER, gold_facts, with_syntax
from spanbridge.analysis.mistakes import ErrorClass, classify_errors
from spanbridge.analysis.outcomes import NOT_A_MENTION, Outcome, Scores, outcomes_of
from spanbridge.document import Document
from spanbridge.errors import ConfigError
from spanbridge.rules import RuleSet
from spanbridge.scoring import Counts, bootstrap
from spanbridge.scoring.pairing import pair_documents, require_annotation
from spanbridge.scoring.report import Protocol

FORMAT = 1
TASKS = ("recognition", "resolution")
GUM_GENRE = r"^GUM_([^_]+)_"
UNKNOWN_GENRE = "(unknown)"


@dataclass(frozen=True, slots=True)
class Options:
    protocol: Protocol = field(default_factory=Protocol)
    ruleset: RuleSet | None = None
    """Whose anaphor tests make the categories; None is the default set."""
    rules: str = "rules"
    neural: str = "neural"
    """The two systems whose successes are set against each other."""
    genre_pattern: str = GUM_GENRE
    examples: int = 2
    seed: int = 0

    def __post_init__(self) -> None:
        try:
            groups = re.compile(self.genre_pattern).groups
        except re.error as error:
            raise ConfigError(f"the genre pattern is invalid ({error}); correct it") from None
        if not groups:
            raise ConfigError("the genre pattern has no group; put brackets around the genre")


@dataclass(frozen=True)
class Analysis:
    options: Options
    documents: int
    overall: dict[str, Scores]
    intervals: dict[str, dict[str, tuple[float, float]]]
    """By system, then by task."""
    comparisons: dict[tuple[str, str], dict[str, bootstrap.Comparison]]
    categories: Breakdown | None
    category_mentions: dict[str, int]
    overlaps: dict[str, dict[str, Overlap]]
    breakdowns: dict[str, Breakdown]
    errors: dict[str, list[ErrorClass]]
    notes: tuple[str, ...]
    """Where the syntax came from, and what had to be left out."""

    def to_dict(self) -> dict[str, Any]:
        options = self.options
        categories = self.categories and {
            name: {"gold_mentions": self.category_mentions.get(name, 0), "systems": systems}
            for name, systems in self.categories.to_dict().items()
        }
        overlap = {
            category: {task: asdict(counts) for task, counts in tasks.items()}
            for category, tasks in self.overlaps.items()
        }
        return {
            "format": FORMAT,
            "protocol": options.protocol.to_dict()
            | {"bootstrap": bootstrap.settings(options.seed)},
            "documents": self.documents,
            "notes": list(self.notes),
            "overall": {
                name: {
                    task: getattr(scores, task).to_dict() | {"interval": self.intervals[name][task]}
                    for task in TASKS
                }
                for name, scores in self.overall.items()
            },
            "comparisons": [
                {"systems": list(pair), **{task: asdict(test) for task, test in tests.items()}}
                for pair, tests in self.comparisons.items()
            ],
            "categories": categories,
            "overlap": (
                {"rules": options.rules, "model": options.neural, "categories": overlap}
                if overlap
                else None
            ),
            "breakdowns": {name: table.to_dict() for name, table in self.breakdowns.items()},
            "errors": {name: list(map(asdict, classes)) for name, classes in self.errors.items()},
        }


def analyze(
    gold: Iterable[Document],
    systems: Mapping[str, Iterable[Document]],
    options: Options | None = None,
) -> Analysis:
    """Analyse each named system's predictions for the gold documents."""
    options, gold = options or Options(), list(gold)
    if not systems:
        raise ConfigError("there is nothing to analyse; give at least one system's predictions")
    require_annotation(gold)
    predictions = {
        name: [found for _, found in pair_documents(gold, documents)]
        for name, documents in systems.items()
    }
    parsed = [
        with_syntax(document, [found[at] for found in predictions.values()])
        for at, document in enumerate(gold)
    ]
    ruleset = None
    if all(document.syntax is not None or not document.mentions for document in parsed):
        ruleset = options.ruleset or RuleSet.named("default")
    facts = [gold_facts(*pair, ruleset) for pair in zip(gold, parsed, strict=True)]
    by_document = {
        name: [
            list(outcomes_of(*row, options.protocol))
            for row in zip(gold, documents, facts, strict=True)
        ]
        for name, documents in predictions.items()
    }
    outcomes = {name: [one for row in rows for one in row] for name, rows in by_document.items()}
    series = {name: _series(rows) for name, rows in by_document.items()}
    names = (*ruleset.names, OTHER) if ruleset else ()
    compared = options.rules in outcomes and options.neural in outcomes
    return Analysis(
        options=options,
        documents=len(gold),
        overall={name: Scores.of(found) for name, found in outcomes.items()},
        intervals={
            name: {task: bootstrap.interval(tasks[task], seed=options.seed) for task in TASKS}
            for name, tasks in series.items()
        },
        comparisons={
            (a, b): {
                task: bootstrap.paired(series[a][task], series[b][task], seed=options.seed)
                for task in TASKS
            }
            for a, b in combinations(series, 2)
            if len(gold) > 1
        },
        categories=_categories(outcomes, names) if names else None,
        category_mentions=Counter(
            fact.category
            for known in facts
            for fact in known.values()
            if fact.category and not fact.mention.clausal
        ),
        overlaps=(
            overlaps(outcomes[options.rules], outcomes[options.neural], names) if compared else {}
        ),
        breakdowns=_breakdowns(outcomes, _genres(gold, options.genre_pattern)),
        errors={name: classify_errors(found, options.examples) for name, found in outcomes.items()},
        notes=tuple(_notes(gold, parsed, options, compared=compared)),
    )


def _series(rows: Sequence[Sequence[Outcome]]) -> dict[str, list[Counts]]:
    scores = [Scores.of(row) for row in rows]
    return {task: [getattr(one, task) for one in scores] for task in TASKS}


def _categories(outcomes: Mapping[str, Sequence[Outcome]], names: Sequence[str]) -> Breakdown:
    order = (*names, NOT_A_MENTION)
    return break_down(outcomes, lambda one: [one.category], order=order, keep=names)


def _genres(gold: Sequence[Document], pattern: str) -> dict[str, str]:
    """By document id; empty if the pattern finds no genre at all."""
    found = {one.id: match[1] for one in gold if (match := re.search(pattern, one.id)) and match[1]}
    return {one.id: found.get(one.id, UNKNOWN_GENRE) for one in gold} if found else {}


def _breakdowns(
    outcomes: Mapping[str, Sequence[Outcome]], genres: Mapping[str, str]
) -> dict[str, Breakdown]:
    tables = {
        "form": break_down(outcomes, lambda one: [one.form], order=FORMS),
        "genre": break_down(outcomes, lambda one: [genres.get(one.document)]),
        "subtype": break_down(
            outcomes,
            lambda one: {name for link in one.gold_links for name in link.types},
            gold_only=True,
        ),
        "sentence_distance": break_down(
            outcomes,
            lambda one: [bucket(one.sentence_distance, SENTENCE_BUCKETS)],
            order=list(SENTENCE_BUCKETS),
            gold_only=True,
        ),
        "mention_distance": break_down(
            outcomes,
            lambda one: [bucket(one.mention_distance, MENTION_BUCKETS)],
            order=list(MENTION_BUCKETS),
            gold_only=True,
        ),
    }
    return {name: table for name, table in tables.items() if table.groups}


def _notes(
    gold: Sequence[Document], parsed: Sequence[Document], options: Options, *, compared: bool
) -> Iterable[str]:
    unparsed = [one.id for one in parsed if one.syntax is None and one.mentions]
    if unparsed:
        yield (
            f"Rule categories are left out, and forms are guessed from words: {len(unparsed)} of "
            f"{len(gold)} documents, such as {unparsed[0]}, have no syntax. Give parsed gold, "
            "or predictions from spanbridge resolve --to json."
        )
    elif borrowed := sum(one is not other for one, other in zip(gold, parsed, strict=True)):
        yield f"Categories and forms use predicted syntax in {borrowed} of {len(gold)} documents."
    if not compared:
        yield (
            f"Rules and model are not set against each other: that needs systems named "
            f"'{options.rules}' and '{options.neural}', or --rules and --neural."
        )
    if not _genres(gold, options.genre_pattern):
        yield "Genres are left out: no document's id matches the pattern; see --genre-pattern."
    if len(gold) == 1:
        yield "One document is too few to resample: intervals have no width, and no test is run."
