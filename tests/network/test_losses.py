"""Odds are whole numbers, so each loss can be worked by hand. The dummy's odds are 1."""

from math import log

import pytest
import torch

from spanbridge.network import losses

BRIDGING = torch.tensor([[2.0, 3.0, 50.0]]).log()
COREFERENCE = torch.tensor([[4.0, 10.0, 50.0]]).log()


def targets(bridged=(), coreferent=(), share=1.0, sampled=True):
    def mask(chosen):
        return torch.tensor([[place in chosen for place in range(3)]])

    shares = torch.tensor([[share if bridged else 0.0]])
    valid = mask([0, 1])
    return losses.RankingTargets(
        valid, mask(coreferent), mask(bridged)[None], shares, torch.tensor([sampled])
    )


@pytest.mark.parametrize(
    ("gold", "expected"),
    [
        (targets(), -log(1 / 20)),
        (targets(bridged=[1]), -3 * log(3 / 20)),
        (targets(bridged=[0, 1]), -3 * log(5 / 20)),
        (targets(coreferent=[0]), -log(4 / 20)),
        (targets(bridged=[1], coreferent=[0]), -3 * log(7 / 20)),
        (targets(bridged=[1], share=0.25), -0.75 * log(3 / 20) - 0.75 * log(1 / 20)),
        (targets(coreferent=[0], sampled=False), 0),
        (targets(bridged=[1], sampled=False), -3 * log(3 / 20)),
    ],
)
def test_one_softmax(gold, expected):
    assert losses.joint_loss(BRIDGING, COREFERENCE, gold, 3).item() == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize(
    ("gold", "bridging", "coreference"),
    [
        (targets(), 1 / 6, 1 / 15),
        (targets(bridged=[1], coreferent=[0]), 3 / 6, 4 / 15),
        (targets(coreferent=[0, 1], sampled=False), 1, 14 / 15),
    ],
)
def test_two_softmaxes(gold, bridging, coreference):
    found = losses.bridging_loss(BRIDGING, gold), losses.coreference_loss(COREFERENCE, gold)
    expected = [-log(bridging), -log(coreference)]
    assert [loss.item() for loss in found] == pytest.approx(expected, abs=1e-5)
