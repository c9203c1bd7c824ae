"""The heads that predict masked pieces: MLM from the piece's own state, SBO from its boundaries."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from spanbridge.pretraining.batches import Targets

POSITION_WIDTH = 200
FREQUENCY_POWER = 0.75


@dataclass(frozen=True)
class VocabularySample:
    """Some pieces [sample], and the log of the chance that each had of being drawn."""

    pieces: Tensor
    log_chances: Tensor


class VocabularySampler:
    """Draws each piece independently, frequent ones always, about `size` in all."""

    def __init__(self, counts: NDArray[np.int64], size: int) -> None:
        weights = (counts + 1.0) ** FREQUENCY_POWER
        low, high = 0.0, 1.0
        for _ in range(50):
            middle = (low + high) / 2
            too_few = np.minimum(1, middle * weights).sum() < size
            low, high = (middle, high) if too_few else (low, middle)
        self.chances = np.minimum(1, high * weights)

    def draw(self, random: np.random.Generator, device: torch.device) -> VocabularySample:
        pieces = np.flatnonzero(random.random(len(self.chances)) < self.chances)
        return VocabularySample(
            torch.as_tensor(pieces, device=device),
            torch.as_tensor(np.log(self.chances[pieces]), dtype=torch.float32, device=device),
        )


class PieceHead(nn.Module):
    """Linear, GELU and LayerNorm, then a softmax tied to the input embeddings."""

    def __init__(self, width: int, embedding_width: int, vocabulary_size: int) -> None:
        super().__init__()
        self.dense = nn.Linear(width, embedding_width)
        self.norm = nn.LayerNorm(embedding_width)
        self.bias = nn.Parameter(torch.zeros(vocabulary_size))

    def transform(self, states: Tensor) -> Tensor:
        features: Tensor = self.norm(functional.gelu(self.dense(states)))
        return features

    def logits(self, states: Tensor, embeddings: Tensor) -> Tensor:
        """[target, width] -> [target, vocabulary]"""
        return functional.linear(self.transform(states), embeddings, self.bias)

    def forward(
        self, states: Tensor, embeddings: Tensor, pieces: Tensor, sample: VocabularySample | None
    ) -> Tensor:
        """The cross-entropy of `pieces` [target] given `states` [target, width], summed."""
        if sample is None:
            logits = self.logits(states, embeddings).float()
            return functional.cross_entropy(logits, pieces, reduction="sum")
        features = self.transform(states)
        right = (features * embeddings[pieces]).sum(-1).float() + self.bias[pieces]
        # Dividing each term by its chance makes the softmax's denominator unbiased.
        bias = self.bias[sample.pieces] - sample.log_chances
        others = functional.linear(features, embeddings[sample.pieces], bias).float()
        others = others.masked_fill(sample.pieces == pieces[:, None], -torch.inf)
        return (torch.cat([right[:, None], others], dim=1).logsumexp(1) - right).sum()


class SpanBoundary(nn.Module):
    """SBO's first layer; a PieceHead is its second."""

    def __init__(self, width: int, longest: int) -> None:
        super().__init__()
        self.positions = nn.Embedding(longest, POSITION_WIDTH)
        self.dense = nn.Linear(2 * width + POSITION_WIDTH, width)
        self.norm = nn.LayerNorm(width)
        nn.init.normal_(self.positions.weight, std=0.02)

    def forward(self, states: Tensor, targets: Targets) -> Tensor:
        """[segment * piece, width] -> [target, width]"""
        places = self.positions(targets.positions - targets.before - 1)
        joined = torch.cat([states[targets.before], states[targets.after], places], dim=1)
        features: Tensor = self.norm(functional.gelu(self.dense(joined)))
        return features
