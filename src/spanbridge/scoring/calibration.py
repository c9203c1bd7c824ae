"""How far link scores can be read as probabilities, and what each threshold gives."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from spanbridge.errors import ConfigError, InputError
from spanbridge.scoring.bridging import Verdict
from spanbridge.scoring.counts import Counts

THRESHOLDS = tuple(tenths / 10 for tenths in range(10))


@dataclass(frozen=True, slots=True)
class ThresholdRow:
    """The scores of the links whose score is `threshold` or more."""

    threshold: float
    recognition: Counts
    resolution: Counts

    def to_dict(self) -> dict[str, Any]:
        return {
            "threshold": self.threshold,
            "recognition": self.recognition.to_dict(),
            "resolution": self.resolution.to_dict(),
        }


def expected_calibration_error(
    scores: Iterable[float], correct: Iterable[bool], bins: int = 10
) -> float:
    """The gap, from 0 to 1, between mean score and accuracy, averaged over equal-width bins.

    Each bin weighs as much as it has scores. No scores at all give 0.
    """
    if bins < 1:
        raise ConfigError(f"bins must be 1 or more, not {bins}")
    values, outcomes = list(scores), list(correct)
    if len(values) != len(outcomes):
        raise InputError(f"{len(values)} scores but {len(outcomes)} outcomes; give one a score")
    gaps = [0.0] * bins
    for value, right in zip(values, outcomes, strict=True):
        if not 0 <= value <= 1:
            raise InputError(f"the score {value} is not a probability; give scores from 0 to 1")
        gaps[min(int(value * bins), bins - 1)] += float(value) - bool(right)
    return sum(map(abs, gaps)) / len(values) if values else 0.0


def threshold_table(
    verdicts: Sequence[Verdict], gold_anaphors: int, thresholds: Iterable[float] = THRESHOLDS
) -> list[ThresholdRow]:
    """Precision and recall at each threshold, from one verdict for each predicted anaphor."""
    rows = []
    for threshold in thresholds:
        kept = [verdict for verdict in verdicts if verdict.link.score >= threshold]
        rows.append(
            ThresholdRow(
                threshold,
                Counts(sum(verdict.recognised for verdict in kept), len(kept), gold_anaphors),
                Counts(sum(verdict.resolved for verdict in kept), len(kept), gold_anaphors),
            )
        )
    return rows
