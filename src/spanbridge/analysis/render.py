"""Lays out an analysis for people to read."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from spanbridge.analysis.breakdowns import Breakdown, Overlap
from spanbridge.analysis.mistakes import CLASSES, ErrorClass, Example
from spanbridge.analysis.outcomes import Scores
from spanbridge.analysis.study import TASKS, Analysis
from spanbridge.scoring.counts import percent
from spanbridge.scoring.layout import Block, Bullets, Heading, Table, bounds, figure, figures
from spanbridge.scoring.render import BRIDGING_COLUMNS, describe_bootstrap, describe_protocol

_BREAKDOWNS = {
    "form": ("By form of anaphor", "Form"),
    "genre": ("By genre", "Genre"),
    "subtype": ("By subtype", "Subtype"),
    "sentence_distance": ("By distance to the nearest right antecedent, in sentences", "Sentences"),
    "mention_distance": ("By distance to the nearest right antecedent, in mentions", "Mentions"),
}
_RECALL_COLUMNS = ("Recognised %", "Resolved %", "Antecedent accuracy")


def analysis_blocks(analysis: Analysis) -> Iterator[Block]:
    options = analysis.options
    protocol = describe_protocol(options.protocol, analysis.documents)
    yield f"{protocol} {describe_bootstrap(options.seed)}"
    if analysis.notes:
        yield Bullets(analysis.notes)
    yield Heading("Overall")
    yield _overall(analysis)
    if analysis.comparisons:
        yield Heading("Paired bootstrap")
        yield _comparisons(analysis)
    if analysis.categories:
        yield Heading("By rule category")
        yield _grouped(
            analysis.categories,
            ("Category", "Anaphors/mentions"),
            lambda group, gold: f"{gold}/{analysis.category_mentions.get(group, 0)}",
        )
    if analysis.overlaps:
        yield Heading("Rules against model")
        yield (
            f"Per cent of gold anaphors that both get right, only the rules ({options.rules}), "
            f"or only the model ({options.neural})."
        )
        yield _overlaps(analysis)
    for name, breakdown in analysis.breakdowns.items():
        title, column = _BREAKDOWNS[name]
        yield Heading(title)
        yield _grouped(breakdown, (column, "Anaphors"), lambda group, gold: str(gold))
    for name, classes in analysis.errors.items():
        yield Heading(f"Errors of {name}")
        yield from _errors(classes)


def _cells(scores: Scores) -> list[object]:
    return [scores.recognition.predicted, *figures(scores.recognition), *figures(scores.resolution)]


def _recall_cells(scores: Scores) -> list[object]:
    recognised = scores.recognition.correct
    return [
        figure(scores.recognition.recall),
        figure(scores.resolution.recall),
        figure(percent(scores.resolution.correct, recognised), recognised),
    ]


def _overall(analysis: Analysis) -> Table:
    rows = [
        [
            name,
            scores.recognition.gold,
            scores.recognition.predicted,
            *figures(scores.recognition),
            bounds(*analysis.intervals[name]["recognition"]),
            *figures(scores.resolution),
            bounds(*analysis.intervals[name]["resolution"]),
        ]
        for name, scores in analysis.overall.items()
    ]
    recognition, resolution = BRIDGING_COLUMNS[:3], BRIDGING_COLUMNS[3:]
    header = ["System", "Anaphors", "Links", *recognition, "Interval", *resolution, "Interval"]
    return Table(header, rows)


def _comparisons(analysis: Analysis) -> Table:
    rows = [
        [
            f"{a} minus {b}",
            task,
            f"{test.difference:+.1f}",
            bounds(test.low, test.high),
            f"{test.p_value:.4f}",
        ]
        for (a, b), tests in analysis.comparisons.items()
        for task, test in tests.items()
    ]
    return Table(["Systems", "F1 of", "Difference", "Interval", "p, two-sided"], rows, labels=2)


def _grouped(breakdown: Breakdown, labels: Sequence[str], size: Callable[[str, int], str]) -> Table:
    """One row for each group and system; the group is named in its first."""
    cells = _recall_cells if breakdown.gold_only else _cells
    rows = []
    for group, systems in breakdown.groups.items():
        for at, (name, scores) in enumerate(systems.items()):
            opening = ["", ""] if at else [group, size(group, scores.recognition.gold)]
            rows.append([*opening, name, *cells(scores)])
    columns = _RECALL_COLUMNS if breakdown.gold_only else ("Links", *BRIDGING_COLUMNS)
    return Table([*labels, "System", *columns], rows, labels=3)


def _overlaps(analysis: Analysis) -> Table:
    def shares(overlap: Overlap) -> list[str]:
        counts = (overlap.both, overlap.rules_only, overlap.model_only)
        return [figure(percent(count, overlap.total)) for count in counts]

    rows = [
        [category, tasks["recognition"].total, *(x for task in TASKS for x in shares(tasks[task]))]
        for category, tasks in analysis.overlaps.items()
    ]
    alone = ("rules", "model")
    return Table(["Category", "Anaphors", "Recog. both", *alone, "Resol. both", *alone], rows)


def _errors(classes: Sequence[ErrorClass]) -> Iterator[Block]:
    rows = [
        [one.kind, CLASSES[one.kind][one.name], one.count, figure(one.share, one.count)]
        for one in classes
    ]
    yield Table(["Kind", "Class", "Errors", "% of kind"], rows, labels=2)
    for one in classes:
        if one.examples:
            yield f"{one.kind.capitalize()}, {CLASSES[one.kind][one.name]}:"
            yield Bullets([_example(example) for example in one.examples])


def _example(example: Example) -> str:
    sides = [f'predicted "{example.predicted}"'] if example.predicted else []
    sides += [f'gold "{antecedent}"' for antecedent in example.gold]
    context = f"{example.before}[{example.anaphor}]{example.after}"
    return f"{example.document}: {context} ({'; '.join(sides)})"
