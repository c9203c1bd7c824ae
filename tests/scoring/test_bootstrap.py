import pytest

from spanbridge.errors import InputError
from spanbridge.scoring import Counts
from spanbridge.scoring.bootstrap import Comparison, interval, paired

VARIED = [Counts(correct, 20, 20 + correct) for correct in range(20)]


def test_the_interval_is_the_binomial_one_for_all_or_nothing_documents():
    documents = [Counts(1, 1, 1), Counts(0, 1, 1)] * 50
    assert interval(documents) == pytest.approx((40, 60), abs=1)


def test_the_seed_fixes_the_interval():
    assert interval(VARIED) == interval(VARIED) != interval(VARIED, seed=1)


def test_documents_without_anaphors_divide_by_nothing():
    assert interval([Counts(), Counts()]) == (0, 0)


def test_a_system_does_not_differ_from_itself():
    assert paired(VARIED, VARIED) == Comparison(0, 0, 0, 1)


def test_pairing_finds_a_small_steady_gain_that_the_intervals_hide():
    better = [counts + Counts(1, 0, 0) for counts in VARIED]
    assert interval(better)[0] < interval(VARIED)[1]
    test = paired(better, VARIED)
    assert test.difference == pytest.approx(200 * 20 / 990)
    assert 0 < test.low < test.difference < test.high
    assert test.p_value < 0.001
    assert paired(VARIED, better).p_value == test.p_value


def test_gains_that_cancel_are_not_significant():
    assert paired(VARIED, VARIED[::-1]).p_value > 0.5


def test_bad_series_are_refused():
    with pytest.raises(InputError, match="same documents"):
        paired(VARIED, VARIED[1:])
    with pytest.raises(InputError, match="at least one"):
        interval([])
