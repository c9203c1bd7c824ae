"""What `spanbridge score` computes: the report and, on request, intervals and thresholds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from spanbridge.document import Document
from spanbridge.scoring import bootstrap
from spanbridge.scoring.bridging import judge_anaphors
from spanbridge.scoring.calibration import ThresholdRow, expected_calibration_error, threshold_table
from spanbridge.scoring.counts import Counts
from spanbridge.scoring.report import Protocol, Report, score_document

_F1_SCORES = (
    "recognition",
    "recognition_strings",
    "resolution",
    "resolution_mention",
    "subtypes",
    "mentions",
)


@dataclass(frozen=True, slots=True)
class Calibration:
    error: float
    lowest_score: float | None
    thresholds: list[ThresholdRow]


@dataclass(frozen=True, slots=True)
class Summary:
    report: Report
    seed: int
    intervals: dict[str, tuple[float, float]]
    """By the score's name in the report; empty unless asked for."""
    calibration: Calibration | None

    def to_dict(self) -> dict[str, Any]:
        record = self.report.to_dict()
        if self.intervals:
            record["protocol"]["bootstrap"] = bootstrap.settings(self.seed)
            record["intervals"] = {name: list(bounds) for name, bounds in self.intervals.items()}
        if self.calibration:
            record["expected_calibration_error"] = self.calibration.error
            record["thresholds"] = [row.to_dict() for row in self.calibration.thresholds]
        return record


def summarise(
    pairs: Sequence[tuple[Document, Document]],
    protocol: Protocol,
    *,
    intervals: bool = False,
    thresholds: bool = False,
    seed: int = 0,
) -> Summary:
    reports = [score_document(*pair, **asdict(protocol)) for pair in pairs]
    total = sum(reports, Report())
    return Summary(
        total,
        seed,
        _intervals(reports, seed) if intervals else {},
        _calibration(pairs, protocol, total.recognition.gold) if thresholds else None,
    )


def _intervals(reports: Sequence[Report], seed: int) -> dict[str, tuple[float, float]]:
    series = {name: [getattr(report, name) for report in reports] for name in _F1_SCORES}
    series["antecedent_accuracy"] = [
        _share(report.resolution.correct, report.recognition.correct) for report in reports
    ]
    series["antecedent_accuracy_all"] = [
        _share(report.resolution.correct, report.resolution.gold) for report in reports
    ]
    return {
        name: bootstrap.interval(counts, seed=seed)
        for name, counts in series.items()
        if any(one.gold for one in counts)
    }


def _share(part: int, whole: int) -> Counts:
    """Counts whose F1 is this share."""
    return Counts(part, whole, whole)


def _calibration(
    pairs: Sequence[tuple[Document, Document]], protocol: Protocol, gold_anaphors: int
) -> Calibration:
    verdicts = [
        verdict
        for pair in pairs
        for verdict in judge_anaphors(*pair, **asdict(protocol)).verdicts.values()
    ]
    scores = [verdict.link.score for verdict in verdicts]
    return Calibration(
        expected_calibration_error(scores, [verdict.resolved for verdict in verdicts]),
        min(scores, default=None),
        threshold_table(verdicts, gold_anaphors),
    )
