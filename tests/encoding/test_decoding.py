from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spanbridge.encoding.candidates import NONE, describe_mentions, find_candidates
from spanbridge.encoding.decoding import decode_mentions, decode_trees


@st.composite
def windows(draw):
    starts = np.array([True, *draw(st.lists(st.sampled_from([False] * 4 + [True]), max_size=25))])
    scores = np.random.default_rng(draw(st.integers(0, 999))).normal(size=(len(starts),) * 2)
    return scores.astype(np.float32), starts


@given(windows())
def test_any_scores_give_one_tree_a_sentence(window):
    scores, starts = window
    heads, sentence = decode_trees(scores, starts), np.cumsum(starts)
    roots = np.flatnonzero(heads == np.arange(len(heads)))
    assert sentence[roots].tolist() == list(range(1, sentence[-1] + 1))
    reached = np.arange(len(heads))
    for _ in heads:
        reached = heads[reached]
    assert (reached == roots[sentence - 1]).all()


@given(windows())
def test_mentions_are_ordered_nested_and_within_a_sentence(window):
    scores, starts = window
    spans = decode_mentions(scores, starts)[0].tolist()
    assert spans == sorted(spans)
    assert not any(starts[first + 1 : stop].any() for first, stop in spans)
    assert not any(a < c < b < d for (a, b), (c, d) in combinations(spans, 2))


def test_of_two_crossing_spans_the_better_is_kept():
    scores = np.full((4, 4), -9, dtype=np.float32)
    scores[0, 2], scores[1, 3], scores[1, 1] = 1, 2, 3
    spans, logits = decode_mentions(scores, np.array([True, False, False, False]))
    assert (spans.tolist(), logits.tolist()) == ([[1, 2], [1, 4]], [3, 2])


def test_candidates_are_the_nearest_and_then_distant_ones_with_the_same_head():
    words = ["doors", "cat", "door", "dog", "hen", "door"]
    spans = np.array([(at, at + 1) for at in range(6)])
    table = describe_mentions(words, np.arange(6) == 0, spans)
    candidates = find_candidates(table, nearest=2, distant=2).tolist()
    assert candidates[0] == [NONE] * 4
    assert candidates[2] == [1, 0, NONE, NONE]
    assert candidates[5] == [4, 3, 2, 0]
