"""Decodes a window's scores into sentences, dependency trees and nested mentions."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from spanbridge.encoding.arrays import IMPOSSIBLE, Array, Flags, Floats, Ints, log_softmax

# Slightly below even odds: a missed mention can never be linked, and a doubtful one is discounted.
MENTION_LOGIT = -0.5


def same_sentence(starts: Flags) -> Flags:
    """[word, word]"""
    numbers = np.cumsum(starts)
    result: Flags = numbers[:, None] == numbers
    return result


def decode_trees(scores: Floats, starts: Flags) -> Ints:
    """[word]: each word's head, one tree a sentence. A root is its own head.

    `scores` is [word, word], dependent by head, and `starts[0]` is set.
    """
    heads = np.empty(len(starts), dtype=np.int64)
    edges = [*np.flatnonzero(starts).tolist(), len(starts)]
    for first, stop in pairwise(edges):
        heads[first:stop] = _tree(scores[first:stop, first:stop]) + first
    return heads


def decode_mentions(scores: Floats, starts: Flags) -> tuple[Ints, Floats]:
    """Token ranges [mention, 2] in (start, end) order, with their logits [mention].

    `scores` is [word, word], first word by last. Mentions nest, and never cross.
    """
    firsts, lasts = np.divmod(np.flatnonzero(scores > MENTION_LOGIT), len(starts))
    sentence = np.cumsum(starts)
    valid = (firsts <= lasts) & (sentence[firsts] == sentence[lasts])
    firsts, lasts = firsts[valid], lasts[valid]
    # A poorly trained model may accept every span; no text has two mentions a word.
    order = np.argsort(-scores[firsts, lasts], kind="stable")[: 2 * len(starts)]
    sentences = sentence.tolist()
    kept: dict[int, list[tuple[int, int]]] = {}
    for first, last in zip(firsts[order].tolist(), lasts[order].tolist(), strict=True):
        others = kept.setdefault(sentences[first], [])
        for a, b in others:
            if a < first <= b < last or first < a <= last < b:
                break
        else:
            others.append((first, last))
    spans = np.array(sorted(span for group in kept.values() for span in group), dtype=np.int64)
    spans = spans.reshape(-1, 2)
    return spans + np.array([0, 1]), scores[spans[:, 0], spans[:, 1]]


def _tree(scores: Array) -> Ints:
    """The best heads; where they form no tree, the cheapest arcs are moved until they do."""
    heads: Ints = scores.argmax(axis=1)
    words = np.arange(len(heads))
    roots = np.flatnonzero(heads == words)
    if len(roots) == 1 and _reaches(heads, roots[0]).all():
        return heads
    scores = log_softmax(scores)
    root = int(scores.diagonal().argmax())
    np.fill_diagonal(scores, IMPOSSIBLE)
    heads[:] = scores.argmax(axis=1)
    heads[root] = root
    while not (attached := _reaches(heads, root)).all():
        gain = scores - scores[words, heads][:, None]
        gain[attached] = gain[:, ~attached] = -np.inf
        word, head = np.unravel_index(gain.argmax(), gain.shape)
        heads[word] = head
    return heads


def _reaches(heads: Ints, root: int) -> Flags:
    for _ in range(len(heads).bit_length()):
        heads = heads[heads]
    result: Flags = heads == root
    return result
