"""Masked segments as tensors. Axes: segment, piece, word, anchor (of a segment), target."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from spanbridge.pretraining.masking import MaskedSegment


@dataclass(frozen=True)
class Targets:
    """The pieces to predict, all [target]. Positions count through the whole padded batch."""

    pieces: Tensor
    positions: Tensor
    before: Tensor
    after: Tensor


@dataclass(frozen=True)
class Links:
    """Padded: a padding word lies at position 0, and a padding anchor has no anaphor."""

    word_bounds: Tensor  # [segment, word, 2]: first and last piece
    anchors: Tensor  # [segment, anchor]: word indices
    anaphors: Tensor  # [segment, anchor, word]: whether the word is an anaphor of the anchor


@dataclass(frozen=True)
class Batch:
    inputs: Tensor  # [segment, piece]
    present: Tensor  # [segment, piece]: false at padding
    targets: Targets
    links: Links


def collate(masked: Sequence[MaskedSegment], padding: int, device: torch.device) -> Batch:
    length = max(len(item.inputs) for item in masked)
    inputs = np.full((len(masked), length), padding, np.int64)
    present = np.zeros(inputs.shape, bool)
    targets = []
    for row, item in enumerate(masked):
        inputs[row, : len(item.inputs)] = item.inputs
        present[row, : len(item.inputs)] = True
        offset = row * length
        targets += [
            (item.segment.pieces[position], offset + position, offset + start - 1, offset + stop)
            for start, stop in item.stretches().tolist()
            for position in range(start, stop)
        ]
    columns = torch.as_tensor(np.array(targets, np.int64).reshape(-1, 4), device=device).unbind(1)
    return Batch(
        torch.as_tensor(inputs, device=device),
        torch.as_tensor(present, device=device),
        Targets(*columns),
        _links(masked, device),
    )


def _links(masked: Sequence[MaskedSegment], device: torch.device) -> Links:
    most_words = max(len(item.anchors) for item in masked)
    most_anchors = max(int(item.anchors.sum()) for item in masked)
    bounds = np.zeros((len(masked), most_words, 2), np.int64)
    anchors = np.zeros((len(masked), most_anchors), np.int64)
    anaphors = np.zeros((len(masked), most_anchors, most_words), bool)
    for row, item in enumerate(masked):
        edges, links = item.segment.edges, item.segment.links
        bounds[row, : len(edges) - 1] = np.stack([edges[:-1], edges[1:] - 1], axis=1)
        chosen = np.flatnonzero(item.anchors)
        anchors[row, : len(chosen)] = chosen
        links = links[item.anchors[links[:, 1]]]
        anaphors[row, np.searchsorted(chosen, links[:, 1]), links[:, 0]] = True
    return Links(*(torch.as_tensor(array, device=device) for array in (bounds, anchors, anaphors)))
