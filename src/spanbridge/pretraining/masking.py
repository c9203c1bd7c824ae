"""Anchor masking and span masking (section 4.2 of the paper)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spanbridge.pretraining.config import MaskingConfig
from spanbridge.pretraining.corpus import Integers
from spanbridge.pretraining.segments import Segment, Vocabulary

MASKED_SHARE = 0.8
REPLACED_SHARE = 0.1

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class MaskedSegment:
    """`inputs` is what the encoder sees; `anchors` and `spans` flag the words to be predicted."""

    segment: Segment
    inputs: NDArray[np.int32]
    anchors: Flags
    spans: Flags

    def stretches(self) -> Integers:
        """Half-open piece ranges [stretch, 2] of the targets, merged where they touch."""
        return self.segment.edges[runs(self.anchors | self.spans)].astype(np.int64)

    @property
    def target_count(self) -> int:
        return int(np.diff(self.segment.edges)[self.anchors | self.spans].sum())


def runs(flags: Flags) -> Integers:
    """The half-open ranges [run, 2] in which the flags are set."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def mask_segment(
    segment: Segment, config: MaskingConfig, vocabulary: Vocabulary, random: np.random.Generator
) -> MaskedSegment:
    """Choose anchors first; spans take the rest of the budget, and what anchors could not use."""
    widths = np.diff(segment.edges).astype(np.int64)
    budget = int(config.rate * segment.size + 1e-9)
    # Rounding at random keeps the mean share right in short segments.
    anchor_budget = min(budget, int(config.anchor_share * budget + random.random()))
    anchors = _choose_anchors(segment, widths, anchor_budget, random)
    spans = _choose_spans(anchors, widths, budget - int(widths[anchors].sum()), config, random)

    inputs = segment.pieces.copy()
    for start, stop in segment.edges[runs(anchors)]:
        inputs[start:stop] = vocabulary.mask
    for start, stop in segment.edges[runs(spans)]:
        treatment = random.random()
        if treatment < MASKED_SHARE:
            inputs[start:stop] = vocabulary.mask
        elif treatment < MASKED_SHARE + REPLACED_SHARE:
            inputs[start:stop] = random.choice(vocabulary.ordinary, stop - start)
    return MaskedSegment(segment, inputs, anchors, spans)


def span_lengths(config: MaskingConfig, count: int, random: np.random.Generator) -> Integers:
    """Lengths in words: geometric, renormalised over 1 to the longest."""
    weights = (1 - config.geometric_p) ** np.arange(config.longest_span)
    return 1 + random.choice(config.longest_span, count, p=weights / weights.sum())


def _choose_anchors(
    segment: Segment, widths: Integers, budget: int, random: np.random.Generator
) -> Flags:
    chosen = np.zeros(len(widths), bool)
    for word in random.permutation(np.unique(segment.links[:, 1])):
        if budget == 0:
            break
        if widths[word] <= budget:
            chosen[word] = True
            budget -= int(widths[word])
    return chosen


def _choose_spans(
    anchors: Flags,
    widths: Integers,
    budget: int,
    config: MaskingConfig,
    random: np.random.Generator,
) -> Flags:
    """A span ends early at a word that is taken or that the budget cannot pay for."""
    taken, words = anchors.copy(), len(widths)
    lengths = span_lengths(config, words, random)
    for start, length in zip(random.permutation(words), lengths, strict=True):
        if budget == 0:
            break
        for word in range(start, min(start + length, words)):
            if taken[word] or widths[word] > budget:
                break
            taken[word] = True
            budget -= int(widths[word])
    return taken & ~anchors
