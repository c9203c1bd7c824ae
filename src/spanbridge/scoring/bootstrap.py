"""Seeded bootstrap over documents: 95% intervals for F1, and a paired test of two systems."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spanbridge.errors import InputError
from spanbridge.scoring.counts import Counts

SAMPLES = 10_000
_BOUNDS = (2.5, 97.5)


@dataclass(frozen=True, slots=True)
class Comparison:
    """The first system's F1 less the second's, with its 95% interval and two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float


def settings(seed: int) -> dict[str, object]:
    """The method, as a report in JSON states it."""
    return {"unit": "document", "level": 95, "samples": SAMPLES, "seed": seed}


def interval(
    per_document: Sequence[Counts], *, samples: int = SAMPLES, seed: int = 0
) -> tuple[float, float]:
    """The 95% percentile interval of the pooled F1."""
    low, high = np.percentile(_resampled_f1(per_document, samples, seed), _BOUNDS)
    return float(low), float(high)


def paired(
    a: Sequence[Counts], b: Sequence[Counts], *, samples: int = SAMPLES, seed: int = 0
) -> Comparison:
    """Compare two systems' counts, which are for the same documents in the same order."""
    if len(a) != len(b):
        raise InputError(f"a paired test needs the same documents, not {len(a)} and {len(b)}")
    # One seed draws the same documents for both.
    differences = _resampled_f1(a, samples, seed) - _resampled_f1(b, samples, seed)
    low, high = np.percentile(differences, _BOUNDS)
    tail = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return Comparison(
        difference=sum(a, Counts()).f1 - sum(b, Counts()).f1,
        low=float(low),
        high=float(high),
        p_value=min(1.0, 2 * (tail + 1) / (samples + 1)),
    )


def _resampled_f1(per_document: Sequence[Counts], samples: int, seed: int) -> NDArray[np.float64]:
    size = len(per_document)
    if not size:
        raise InputError("a bootstrap needs at least one document")
    correct = np.array([counts.correct for counts in per_document])
    total = np.array([counts.predicted + counts.gold for counts in per_document])
    generator = np.random.default_rng(seed)
    block = max(1, 1_000_000 // size)  # bounds the memory on a large corpus
    scores = []
    for done in range(0, samples, block):
        drawn = generator.integers(size, size=(min(block, samples - done), size))
        scores.append(200 * correct[drawn].sum(axis=1) / np.maximum(total[drawn].sum(axis=1), 1))
    return np.concatenate(scores)
