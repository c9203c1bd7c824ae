"""The associative noun objective: from a masked anchor, point at one of its anaphors."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from spanbridge.pretraining.batches import Links


class AnoSums(NamedTuple):
    """Sums over the masked anchors."""

    loss: Tensor
    correct: Tensor
    chance: Tensor


class AnoHead(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        # Mixed signs: were all positive, each anchor would be most similar to itself.
        self.weight = nn.Parameter(torch.randn(width) * width**-0.5)

    def log_probabilities(self, states: Tensor, present: Tensor, links: Links) -> Tensor:
        """log P(word | anchor) by equations 4 and 5, as [segment, anchor, word]."""
        rows = torch.arange(len(states), device=states.device)[:, None]
        factors = []
        for bounds in links.word_bounds.unbind(-1):
            anchors = states[rows, bounds[rows, links.anchors]]
            scores = (self.weight * anchors) @ states.transpose(1, 2)
            pieces = scores.masked_fill(~present[:, None], -torch.inf).log_softmax(-1)
            factors.append(pieces.gather(2, bounds[:, None].expand_as(links.anaphors)))
        return factors[0] + factors[1]

    def forward(self, states: Tensor, present: Tensor, links: Links) -> AnoSums:
        """Equation 6 over `states` [segment, piece, width], and the accuracy of the best word."""
        real = links.anaphors.any(-1)
        words = self.log_probabilities(states, present, links)[real]
        anaphors = links.anaphors[real]
        loss = -words.masked_fill(~anaphors, -torch.inf).logsumexp(-1).sum()

        indices = torch.arange(words.shape[1], device=words.device)
        is_word = links.word_bounds[:, None, :, 0] > 0
        candidates = (is_word & (indices != links.anchors[..., None]))[real]
        best = words.detach().masked_fill(~candidates, -torch.inf).argmax(-1, keepdim=True)
        chance = anaphors.sum(-1) / candidates.sum(-1)
        return AnoSums(loss, anaphors.gather(1, best).sum(), chance.sum())
