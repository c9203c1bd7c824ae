"""Array types and small numerical helpers."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

# Finite, so that a row with nothing allowed still has a softmax.
IMPOSSIBLE = -1e4


def log_softmax(scores: Array) -> Array:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    result: Array = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result


def log_sum_exp(scores: Array) -> Array:
    peak = scores.max(axis=-1)
    result: Array = peak + np.log(np.exp(scores - peak[..., None]).sum(axis=-1))
    return result


def sigmoid(logits: Array) -> Array:
    result: Array = 0.5 * (1 + np.tanh(0.5 * logits))
    return result


def numbered(keys: Iterable[Hashable]) -> Ints:
    """Equal keys get equal numbers, counted from 0 in order of first appearance."""
    listed = list(keys)
    numbers = dict(zip(dict.fromkeys(listed), count()))
    return np.fromiter(map(numbers.__getitem__, listed), np.int64, len(listed))


def occurrences(values: Ints) -> Ints:
    """How often each value has occurred before its place."""
    order = np.argsort(values, kind="stable")
    earlier = np.empty_like(values)
    earlier[order] = np.arange(len(order)) - np.searchsorted(values[order], values[order])
    return earlier


def bucket(values: Array, lower_edges: tuple[int, ...]) -> Ints:
    """The bucket of each whole number; there are `len(lower_edges) + 1`."""
    result: Ints = _bucket_table(lower_edges).take(values, mode="clip")
    return result


@cache
def _bucket_table(lower_edges: tuple[int, ...]) -> Ints:
    return np.searchsorted(lower_edges, np.arange(lower_edges[-1] + 1), side="right")


def multi_hot(choices: Sequence[tuple[Array, int]], values: Sequence[Array] = ()) -> Floats:
    """Features on a new last axis: each (index, size) as a one-hot block, then the plain values."""
    shape = np.broadcast_shapes(*(index.shape for index, _ in choices), *(v.shape for v in values))
    width = sum(size for _, size in choices) + len(values)
    features = np.zeros((*shape, width), dtype=np.float32)
    flat = features.reshape(-1)
    starts = np.arange(0, flat.size, width).reshape(shape)
    offset = 0
    for index, size in choices:
        flat[starts + (index + offset)] = 1
        offset += size
    for column, value in enumerate(values, offset):
        features[..., column] = value
    return features
