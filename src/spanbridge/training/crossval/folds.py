"""Fixed splits of a corpus. They depend on the documents' ids alone."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from spanbridge.errors import InputError

Scheme = Literal["k21", "k23"]
PARTS = 10
TEST_PARTS: dict[Scheme, int] = {"k21": 1, "k23": 2}


class Fold(NamedTuple):
    train: list[str]
    dev: list[str]
    test: list[str]


def make_folds(ids: Iterable[str], scheme: Scheme, source: str) -> list[Fold]:
    """k21 is ten folds at 80/10/10 and k23 five at 70/10/20. Each document is tested once."""
    counts = Counter(ids)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise InputError(f"{source}: two documents have the id {repeated[0]}; give each its own")
    if len(counts) < PARTS:
        raise InputError(f"{source}: {len(counts)} documents are too few; give {PARTS} or more")
    order = sorted(counts, key=lambda name: hashlib.sha256(ascii(name).encode()).digest())
    width = TEST_PARTS[scheme]

    def parts(first: int, count: int) -> list[str]:
        return sorted(name for n, name in enumerate(order) if (n - first) % PARTS < count)

    return [
        Fold(
            train=parts(first + width + 1, PARTS - width - 1),
            dev=parts(first + width, 1),
            test=parts(first, width),
        )
        for first in range(0, PARTS, width)
    ]
