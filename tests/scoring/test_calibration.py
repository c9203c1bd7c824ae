import pytest

from spanbridge.errors import InputError
from spanbridge.scoring import Counts, judge_links
from spanbridge.scoring.calibration import expected_calibration_error, threshold_table
from tests.scoring.notation import document


def test_a_case_worked_by_hand():
    scores, correct = [0.2, 0.2, 0.9, 1.0], [True, False, True, False]
    assert expected_calibration_error(scores, correct) == pytest.approx(0.5 * 0.3 + 0.5 * 0.45)
    assert expected_calibration_error(scores, correct, bins=1) == pytest.approx(0.075)


def test_calibrated_scores_have_no_error():
    assert expected_calibration_error([0.25] * 4, [True, False, False, False]) == 0
    assert expected_calibration_error([], []) == 0


@pytest.mark.parametrize("scores", [[1.5], [float("nan")], [0.5, 0.5]])
def test_what_is_not_one_probability_an_outcome_is_refused(scores):
    with pytest.raises(InputError):
        expected_calibration_error(scores, [True])


def test_a_threshold_keeps_the_links_at_or_above_it():
    gold = document("[A bus|1], [a hut|2], [the roof|3>2], [the horn|4>1], [the sky|5]")
    predicted = document(
        "[A bus|1], [a hut|2], [the roof|3>2@0.9], [the horn|4>2@0.5], [the sky|5>1@0.1]"
    )
    rows = threshold_table(judge_links(gold, predicted), 2, [0, 0.5, 0.6])
    assert [(row.recognition, row.resolution) for row in rows] == [
        (Counts(2, 3, 2), Counts(1, 3, 2)),
        (Counts(2, 2, 2), Counts(1, 2, 2)),
        (Counts(1, 1, 2), Counts(1, 1, 2)),
    ]
