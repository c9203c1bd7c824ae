"""The three losses against values worked by hand."""

from math import exp, log

import numpy as np
import pytest
import torch

from spanbridge.pretraining.ano import AnoHead
from spanbridge.pretraining.batches import collate
from spanbridge.pretraining.masking import MaskedSegment
from spanbridge.pretraining.piece_prediction import PieceHead, SpanBoundary, VocabularySampler
from spanbridge.pretraining.segments import Segment

CPU = torch.device("cpu")
EMBEDDINGS = torch.tensor([[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]])
# Over two dimensions LayerNorm gives (1, -1) or (-1, 1), by which is larger. With the biases
# (0, 0, log 2), the logits are then (1, -1, log 2) or (-1, 1, log 2).
DENOMINATOR = exp(1) + exp(-1) + 2


def masked(pieces, widths, anchors=(), spans=(), links=()):
    edges = np.cumsum([1, *widths]).astype(np.int16)
    pieces = np.array([0, *pieces, 0], np.int32)
    segment = Segment((0, 0), pieces, edges, np.array(links, np.int16).reshape(-1, 2))
    words = np.arange(len(widths))
    return MaskedSegment(segment, pieces, np.isin(words, anchors), np.isin(words, spans))


@torch.no_grad()
def plain_head():
    head = PieceHead(2, 2, 3)
    head.dense.weight.copy_(3 * torch.eye(2))
    head.dense.bias.zero_()
    head.bias.copy_(torch.tensor([0, 0, log(2)]))
    return head


@torch.no_grad()
def ano_sums(states, weight, *segments):
    head = AnoHead(len(weight))
    head.weight.copy_(torch.tensor(weight))
    batch = collate(segments, 0, CPU)
    return [float(value) for value in head(torch.tensor(states), batch.present, batch.links)]


def test_mlm_by_hand():
    targets = collate([masked([1, 0, 2, 1], [1, 2, 1], spans=[1])], 0, CPU).targets
    states = torch.tensor([[0.0, 5], [0, 5], [2, 0], [0, 1], [0, 5], [0, 5]])
    loss = plain_head()(states[targets.positions], EMBEDDINGS, targets.pieces, None)
    expected = -log(exp(1) / DENOMINATOR) - log(2 / DENOMINATOR)
    assert loss.item() == pytest.approx(expected, abs=1e-4)


@torch.no_grad()
def test_sbo_by_hand_reads_the_boundaries_and_the_position_only():
    targets = collate([masked([1, 0, 0, 1], [1, 2, 1], spans=[1])], 0, CPU).targets
    boundary = SpanBoundary(2, 4)
    for parameter in (boundary.dense.weight, boundary.dense.bias, boundary.positions.weight):
        parameter.zero_()
    # The hidden layer is (left[0], right[0] + position[0]): (3, 1) and then (3, 5).
    boundary.dense.weight[0, 0] = boundary.dense.weight[1, 2] = boundary.dense.weight[1, 4] = 1
    boundary.positions.weight[1, 0] = 4
    states = torch.full((6, 2), torch.nan)
    states[1], states[4] = torch.tensor([3.0, 0]), torch.tensor([1.0, 0])
    loss = plain_head()(boundary(states, targets), EMBEDDINGS, targets.pieces, None)
    expected = -log(exp(1) / DENOMINATOR) - log(exp(-1) / DENOMINATOR)
    assert loss.item() == pytest.approx(expected, abs=1e-4)


def test_an_anchor_that_touches_a_span_shares_its_boundaries():
    first = masked([1] * 5, [1] * 5, spans=[4])
    second = masked([1] * 4, [1] * 4, anchors=[1], spans=[2], links=[(3, 1)])
    targets = collate([first, second], 0, CPU).targets
    assert targets.positions.tolist() == [5, 9, 10]
    assert targets.before.tolist() == [4, 8, 8]
    assert targets.after.tolist() == [6, 11, 11]


def test_ano_by_hand_with_two_anaphors_and_words_of_two_pieces():
    # start, anchor (2 pieces), anaphor (1 piece), other word, anaphor (2 pieces), end
    segment = masked([1] * 6, [2, 1, 1, 2], anchors=[0], links=[(1, 0), (3, 0), (3, 0), (3, 2)])
    states = [[0.0, 0], [1, 0], [0, 1], [2, 1], [0, 0], [3, 0], [0, 2], [0, 0]]
    # With w = (log 2, log 3), the anchor's start weighs a piece (x, y) by 2^x and its end by 3^y:
    # starts 1 2 1 4 1 8 1 1, which sum to 19; ends 1 1 3 3 1 1 9 1, which sum to 20.
    loss, correct, chance = ano_sums([states], [log(2), log(3)], segment)
    assert loss == pytest.approx(-log(4 / 19 * 3 / 20 + 8 / 19 * 9 / 20))
    assert (correct, chance) == (1, pytest.approx(2 / 3))


def test_ano_sums_over_anchors_and_ignores_padding():
    long = masked([1] * 3, [1] * 3, anchors=[0, 1], links=[(2, 0), (0, 1)])
    short = masked([1] * 2, [1] * 2, anchors=[0], links=[(1, 0)])
    states = [[[0.0], [1], [0], [-1], [0]], [[0], [1], [0], [0], [99]]]
    loss, correct, chance = ano_sums(states, [log(2)], long, short)
    # The weights are 1 2 1 ½ 1, then 1 1 1 1 1, then 1 2 1 1 without the padding.
    assert loss == pytest.approx(-2 * (log(0.5 / 5.5) + log(1 / 5) + log(1 / 5)))
    assert correct == 2  # the first anchor prefers a word that is not its anaphor
    assert chance == pytest.approx(1 / 2 + 1 / 2 + 1)


def test_ano_without_anchors_is_zero():
    assert ano_sums([[[1.0]] * 4], [1.0], masked([1, 1], [1, 1], spans=[0])) == [0, 0, 0]


@torch.no_grad()
def test_sampled_vocabulary_estimates_the_full_loss():
    torch.manual_seed(0)
    head, embeddings = PieceHead(8, 8, 500), torch.randn(500, 8) * 0.1
    states, pieces = torch.randn(20, 8), torch.arange(20)
    counts = 5000 // np.arange(1, 501)
    head.bias.copy_(torch.tensor(np.log(counts)))
    full, random = head(states, embeddings, pieces, None).item(), np.random.default_rng(0)

    everything = VocabularySampler(counts, 500).draw(random, CPU)
    assert head(states, embeddings, pieces, everything).item() == pytest.approx(full)

    sampler = VocabularySampler(counts, 100)
    assert sampler.chances.sum() == pytest.approx(100)
    losses = [head(states, embeddings, pieces, sampler.draw(random, CPU)) for _ in range(50)]
    assert np.mean(losses) == pytest.approx(full, rel=0.005)
