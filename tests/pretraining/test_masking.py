import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanbridge.pretraining.config import MaskingConfig
from spanbridge.pretraining.masking import mask_segment, runs, span_lengths
from spanbridge.pretraining.segments import Segment, Vocabulary

MASK, FIRST_TEXT_PIECE = 2, 1000
# Replacements and text come from different ranges, so each treatment can be told apart.
VOCABULARY = Vocabulary(0, 1, MASK, 3, np.arange(10, 20))


def segment_of(widths, links):
    pieces = np.array([0, *range(FIRST_TEXT_PIECE, FIRST_TEXT_PIECE + sum(widths)), 1], np.int32)
    edges = np.cumsum([1, *widths]).astype(np.int16)
    return Segment((0, 0), pieces, edges, np.array(links, np.int16).reshape(-1, 2))


@st.composite
def maskings(draw):
    words = draw(st.integers(1, 200))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    widths = random.integers(1, draw(st.integers(2, 6)), words).tolist()
    links = random.integers(0, words, (draw(st.integers(0, 60)), 2))
    config = MaskingConfig(draw(st.sampled_from([0.15, 0.5])), draw(st.sampled_from([0.2, 0, 1])))
    return config, mask_segment(segment_of(widths, links), config, VOCABULARY, random)


@given(maskings())
def test_the_budget_is_kept_and_spent(case):
    config, masked = case
    widths = np.diff(masked.segment.edges)
    left = config.rate * masked.segment.size - masked.target_count
    assert left >= -1e-6
    assert (widths[~(masked.anchors | masked.spans)] > left).all()


@given(maskings())
def test_anchors_take_their_share_and_no_more(case):
    config, masked = case
    widths, linked = np.diff(masked.segment.edges), set(masked.segment.links[:, 1].tolist())
    share = config.anchor_share * int(config.rate * masked.segment.size + 1e-9)
    chosen, spent = set(np.flatnonzero(masked.anchors).tolist()), widths[masked.anchors].sum()
    assert chosen <= linked
    assert spent < share + 1
    assert all(spent + widths[word] > int(share) for word in linked - chosen)


@given(maskings())
def test_whole_words_are_masked_and_schemes_do_not_overlap(case):
    _, masked = case
    edges, pieces = masked.segment.edges, masked.segment.pieces
    assert not (masked.anchors & masked.spans).any()
    assert masked.inputs[[0, -1]].tolist() == [0, 1]
    for word in range(len(edges) - 1):
        here = slice(edges[word], edges[word + 1])
        if masked.anchors[word]:
            assert (masked.inputs[here] == MASK).all()
        elif not masked.spans[word]:
            assert (masked.inputs[here] == pieces[here]).all()
    assert set(masked.stretches().ravel()) <= set(edges)
    assert np.diff(masked.stretches()).sum() == masked.target_count
    for start, stop in edges[runs(masked.spans)]:
        assert len({treatment(piece) for piece in masked.inputs[start:stop]}) == 1


def treatment(piece):
    return "masked" if piece == MASK else "kept" if piece >= FIRST_TEXT_PIECE else "replaced"


def test_long_run_shares_are_the_papers():
    segment = segment_of([1] * 120, [(word + 1, word) for word in range(0, 118, 4)])
    random = np.random.default_rng(0)
    draws = [mask_segment(segment, MaskingConfig(), VOCABULARY, random) for _ in range(500)]
    assert {masked.target_count for masked in draws} == {18}
    assert np.mean([masked.anchors.sum() / 18 for masked in draws]) == pytest.approx(0.2, abs=0.005)
    treatments = [
        treatment(masked.inputs[start + 1]) for masked in draws for start, _ in runs(masked.spans)
    ]
    shares = [treatments.count(name) / len(treatments) for name in ("masked", "replaced", "kept")]
    assert shares == pytest.approx([0.8, 0.1, 0.1], abs=0.025)


def test_span_lengths_are_spanberts():
    lengths = span_lengths(MaskingConfig(), 20000, np.random.default_rng(0))
    assert (lengths.min(), lengths.max()) == (1, 10)
    assert lengths.mean() == pytest.approx(3.8, abs=0.05)
