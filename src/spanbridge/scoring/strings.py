"""The GUMBridge authors' protocol: a document's anaphors as a multiset of strings."""

from __future__ import annotations

from collections.abc import Iterable

from spanbridge.scoring.counts import Counts


def match_strings(gold: Iterable[str], predicted: Iterable[str]) -> Counts:
    """Compare one document's anaphors. Spacing is ignored, so tokenisation makes no difference."""
    return Counts.of(map(_normalised, gold), map(_normalised, predicted))


def _normalised(anaphor: str) -> str:
    return "".join(anaphor.split())
