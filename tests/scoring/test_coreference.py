from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanbridge.scoring import score
from spanbridge.scoring.coreference import score_chains
from tests.scoring.notation import document


def test_a_case_worked_by_hand_with_mentions_missing_on_both_sides():
    report = score_chains(["abc", "defg"], ["ab", "cd", "fghi"])
    assert (report.muc.precision, report.muc.recall) == (40, 40)
    assert report.b_cubed.precision == pytest.approx(100 * (4 / 2 + 1 / 2 + 1 / 2 + 4 / 4) / 8)
    assert report.b_cubed.recall == pytest.approx(100 * (4 / 3 + 1 / 3 + 1 / 4 + 4 / 4) / 7)
    assert report.ceaf_e.precision == pytest.approx(100 * (4 / 5 + 1 / 2) / 3)
    assert report.ceaf_e.recall == pytest.approx(100 * (4 / 5 + 1 / 2) / 2)
    assert report.conll_f1 == pytest.approx((40 + 500 / 11 + 52) / 3)


def test_singletons_are_scored_both_ways():
    gold = document("[Ann|1] said [she|1] saw [a fox|2].")
    predicted = document("[Ann|1] said [she|1] saw a fox.")
    report = score([gold], [predicted])
    assert report.conll_f1 == 100
    assert report.coreference_with_singletons.conll_f1 == pytest.approx((100 + 80 + 200 / 3) / 3)


def test_nothing_in_common_is_zero():
    assert score_chains(["ab"], []).conll_f1 == score_chains(["ab"], ["cd"]).conll_f1 == 0


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=12))
def test_ceaf_finds_the_best_of_all_matchings(labels):
    gold, predicted = (
        [{at for at, pair in enumerate(labels) if pair[side] == chain} for chain in range(4)]
        for side in (0, 1)
    )
    best = max(
        sum(2 * len(a & b) / (len(a) + len(b)) for a, b in zip(gold, order, strict=True) if a)
        for order in permutations(predicted)
    )
    report = score_chains(list(filter(None, gold)), list(filter(None, predicted)))
    assert report.ceaf_e.recall_sum == pytest.approx(best)
