"""Lays out a summary of scores for people to read."""

from __future__ import annotations

from collections.abc import Iterator

from spanbridge.scoring.bootstrap import SAMPLES
from spanbridge.scoring.layout import UNDEFINED, Block, Table, bounds, figure, figures
from spanbridge.scoring.report import Protocol, Report
from spanbridge.scoring.summary import Calibration, Summary

BRIDGING_COLUMNS = ("Recog. P", "R", "F1", "Resol. P", "R", "F1")
_COUNT_COLUMNS = ("P", "R", "F1", "Correct", "Predicted", "Gold")
_ROWS = {
    "recognition": "Recognition",
    "recognition_strings": "Recognition, by string",
    "resolution": "Resolution",
    "resolution_mention": "Resolution, mention level",
    "subtypes": "Subtypes of recognised anaphors",
    "mentions": "Mentions",
}


def describe_protocol(protocol: Protocol, documents: int) -> str:
    switch = {True: "on", False: "off"}
    return (
        f"Protocol: counts pooled over {documents} document{'' if documents == 1 else 's'}; "
        "spans must match exactly, whitespace aside; any mention of the gold antecedent's "
        f"gold entity is right. Harsh: {switch[protocol.harsh]}. "
        f"Gold-coreference filter: {switch[protocol.gold_coreference_filter]}."
    )


def describe_bootstrap(seed: int) -> str:
    return f"Intervals: 95%, from {SAMPLES:,} bootstrap samples of the documents, seed {seed}."


def summary_blocks(summary: Summary) -> Iterator[Block]:
    report = summary.report
    preamble = describe_protocol(report.protocol, report.documents)
    if report.protocol.gold_coreference_filter:
        preamble += f" Predicted anaphors that it removed: {report.filtered}."
    if summary.intervals:
        preamble += f" {describe_bootstrap(summary.seed)}"
    yield preamble
    yield _bridging(summary)
    yield _accuracy(summary)
    yield _coreference(report)
    if report.syntax.documents:
        yield _syntax(report)
    if summary.calibration:
        yield from _calibration(summary.calibration)


def _interval(summary: Summary, name: str) -> list[str]:
    """The cell of the intervals' column, if the table has one."""
    if name in summary.intervals:
        return [bounds(*summary.intervals[name])]
    return [UNDEFINED] if summary.intervals else []


def _bridging(summary: Summary) -> Table:
    rows = []
    for name, label in _ROWS.items():
        counts = getattr(summary.report, name)
        totals = (counts.correct, counts.predicted, counts.gold)
        rows.append([label, *figures(counts), *totals, *_interval(summary, name)])
    return Table(["", *_COUNT_COLUMNS, *(["F1 interval"] if summary.intervals else [])], rows)


def _accuracy(summary: Summary) -> Table:
    report = summary.report
    recognised, gold = report.recognition.correct, report.recognition.gold
    rows = [
        [
            label,
            figure(getattr(report, name), anaphors),
            report.resolution.correct,
            anaphors,
            *_interval(summary, name),
        ]
        for name, label, anaphors in (
            ("antecedent_accuracy", "On recognised anaphors", recognised),
            ("antecedent_accuracy_all", "On all gold anaphors", gold),
        )
    ]
    header = ["Antecedent accuracy", "%", "Resolved", "Anaphors"]
    return Table([*header, *(["Interval"] if summary.intervals else [])], rows)


def _coreference(report: Report) -> Block:
    if not report.coreference.muc.gold:
        return "Coreference is not scored: the gold has no entity with two mentions."
    rows = [
        [
            label,
            *map(figure, (scores.conll_f1, scores.muc.f1, scores.b_cubed.f1, scores.ceaf_e.f1)),
            scores.ceaf_e.predicted,
            scores.ceaf_e.gold,
        ]
        for label, scores in (
            ("Without singletons", report.coreference),
            ("With singletons", report.coreference_with_singletons),
        )
    ]
    header = ["Coreference F1", "CoNLL", "MUC", "B3", "CEAF-e", "Predicted entities", "Gold"]
    return Table(header, rows)


def _syntax(report: Report) -> Table:
    syntax = report.syntax
    rows = [
        [label, *figures(counts), counts.correct, counts.predicted, counts.gold]
        for label, counts in (
            ("Tokens", syntax.tokens),
            ("Sentences", syntax.sentences),
            ("UPOS", syntax.universal_tags),
            ("XPOS", syntax.treebank_tags),
            ("UAS", syntax.heads),
            ("LAS", syntax.labelled_heads),
        )
    ]
    return Table(
        [f"Syntax, {syntax.documents} of {report.documents} documents", *_COUNT_COLUMNS], rows
    )


def _calibration(calibration: Calibration) -> Iterator[Block]:
    if calibration.lowest_score is None:
        yield "There are no predicted links to set a threshold on."
        return
    rows = [
        [
            row.threshold,
            row.recognition.predicted,
            *figures(row.recognition),
            *figures(row.resolution),
        ]
        for row in calibration.thresholds
    ]
    yield Table(["Threshold", "Links", *BRIDGING_COLUMNS], rows)
    yield (
        f"Expected calibration error: {calibration.error:.3f} (10 bins). The lowest score is "
        f"{calibration.lowest_score:.3f}; for more, resolve with a lower --threshold."
    )
