"""Every draw is seeded by what it is for, so there is no generator state to save or to share."""

from __future__ import annotations

from enum import IntEnum

import numpy as np


class Draw(IntEnum):
    SHARD_ORDER = 1
    POOL_ORDER = 2
    MASKS = 3
    HELD_OUT = 4
    VOCABULARY = 5
    DROPOUT = 6


def generator(seed: int, draw: Draw, *place: int) -> np.random.Generator:
    return np.random.default_rng([seed, int(draw), *place])
