"""Small layers that several stages share."""

from __future__ import annotations

from functools import cache

import torch
from torch import Tensor, nn

REACH = 32
MASK_POOL = 1 << 21


class Dropout(nn.Module):
    """On a CPU, drawing a mask costs more than the layer that it is for. So a mask is a random
    stretch of a long one that is drawn once."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return values
        size = values.numel()
        if values.device.type != "cpu" or size > MASK_POOL // 2:
            return nn.functional.dropout(values, self.rate)
        start = int(torch.randint(MASK_POOL - size, ()))
        return values * _mask_pool(self.rate, values.dtype)[start : start + size].view(values.shape)


@cache
def _mask_pool(rate: float, dtype: torch.dtype) -> Tensor:
    draws = torch.rand(MASK_POOL, generator=torch.Generator().manual_seed(0))
    return draws.ge_(rate).div_(1 - rate).to(dtype)


def classifier(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    """One hidden layer. A label set that the corpus lacks still gets one output."""
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, max(outputs, 1)))


class WordPairScorer(nn.Module):
    """Scores every ordered pair of words from their vectors and the distance between them."""

    def __init__(self, inputs: int, hidden: int, prior: float = 0.0) -> None:
        super().__init__()
        self.source = classifier(inputs, hidden, hidden)
        self.target = nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU())
        self.by_distance = nn.Linear(hidden, 2 * REACH + 1)
        self.scale = hidden**-0.5
        nn.init.constant_(self.by_distance.bias, prior)

    def forward(self, words: Tensor) -> Tensor:
        """[word, width] to [word, word]."""
        source = self.source(words)
        places = torch.arange(words.shape[0], device=words.device)
        distances = (places[None] - places[:, None]).clamp(-REACH, REACH) + REACH
        affinity: Tensor = (source * self.scale) @ self.target(words).transpose(0, 1)
        by_distance: Tensor = self.by_distance(source)
        return affinity + by_distance.gather(1, distances)
