import numpy as np

from spanbridge.runtime.ranking import probabilities, shared_out
from spanbridge.training.calibration import Outcomes, fit_decision


def test_an_overconfident_network_is_calibrated_over_the_whole_range():
    chance = np.random.default_rng(0)
    logits = chance.normal(-1, 2, 4000)
    truth = 1 / (1 + np.exp(-logits))
    right = chance.random(4000) < truth
    evidence = np.column_stack([-np.logaddexp(0, -1.5 * logits - 1), np.zeros((4000, 2))])
    margins = np.tile([0.0, 1.0], (4000, 1))
    outcomes = Outcomes(evidence, right, right, int(right.sum()), margins, np.zeros(4000, bool))
    decision = fit_decision(outcomes)
    scores = probabilities(evidence, decision)
    assert np.abs(scores - truth).max() < 0.05
    assert scores.max() > 0.95
    assert 0.25 < decision.threshold < 0.5


def test_runners_up_share_what_the_best_leaves():
    margins = np.log([[1, 2, 4], [1, 2, 4]])
    found = shared_out(np.array([0.2, 0.7]), margins, falloff=1)
    np.testing.assert_allclose(found, [[0.2, 0.1, 0.05], [0.7, 0.2, 0.1]])
