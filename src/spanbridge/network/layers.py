"""Small layers that several stages share."""

from __future__ import annotations

import torch
from torch import Tensor, nn

REACH = 32


class Dropout(nn.Module):
    """`nn.Dropout`, with a uniform draw: on a CPU that is several times faster than Bernoulli's."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return values
        return values * torch.rand_like(values).ge_(self.rate).div_(1 - self.rate)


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
        return affinity + self.by_distance(source).gather(1, distances)
