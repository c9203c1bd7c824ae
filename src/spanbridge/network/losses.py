"""The ranking losses of both papers: marginal likelihood under one softmax, or under two."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor

from spanbridge.encoding.arrays import IMPOSSIBLE


class RankingTargets(NamedTuple):
    valid: Tensor
    """[row, candidate]"""
    coreferent: Tensor
    """[row, candidate]"""
    bridged: Tensor
    """[row, answer, candidate]: the mentions of each right antecedent."""
    shares: Tensor
    """[row, answer]: 1 for a gold link; a teacher's probabilities for distilled ones. Else 0."""
    sampled: Tensor
    """[row]: the rows that negative down-sampling keeps."""


def joint_loss(
    bridging: Tensor, coreference: Tensor, targets: RankingTargets, bridging_weight: float
) -> Tensor:
    """One softmax over the dummy, the bridging columns and the coreference columns."""
    total = _mass(torch.cat([bridging, coreference], 1), targets.valid.repeat(1, 2), dummy=True)
    given = _mass(coreference, targets.coreferent)
    right = torch.logaddexp(_mass(bridging[:, None], targets.bridged), given[:, None])
    otherwise = torch.where(targets.coreferent.any(dim=1), given, 0.0)
    linked = (targets.shares * (total[:, None] - right)).sum()
    return bridging_weight * linked + (_unlinked(targets) * (total - otherwise)).sum()


def bridging_loss(bridging: Tensor, targets: RankingTargets) -> Tensor:
    total = _mass(bridging, targets.valid, dummy=True)
    right = _mass(bridging[:, None], targets.bridged)
    return (targets.shares * (total[:, None] - right)).sum() + (_unlinked(targets) * total).sum()


def coreference_loss(coreference: Tensor, targets: RankingTargets) -> Tensor:
    right = torch.where(targets.coreferent.any(dim=1), _mass(coreference, targets.coreferent), 0.0)
    return (_mass(coreference, targets.valid, dummy=True) - right).sum()


def _unlinked(targets: RankingTargets) -> Tensor:
    return (1 - targets.shares.sum(dim=1)).clamp(min=0) * targets.sampled


def _mass(scores: Tensor, chosen: Tensor, *, dummy: bool = False) -> Tensor:
    """The log of the summed odds of the chosen columns."""
    mass = torch.where(chosen, scores.float(), IMPOSSIBLE).logsumexp(dim=-1)
    return torch.nn.functional.softplus(mass) if dummy else mass
