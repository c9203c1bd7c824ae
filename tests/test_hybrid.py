import numpy as np
import pytest

from spanbridge.document import Link
from spanbridge.hybrid import RuleLink, boost_entities, boost_pairs, sieve
from spanbridge.runtime.pair_scores import ScoredPairs
from spanbridge.runtime.ranking import rank_entities
from tests.tiny import story

# Mentions 0 and 2 corefer. The last row's candidates are mentions 2, 1 and 0.
ENTITIES = np.array([0, 1, 0, 2])
CANDIDATES = np.array([[-1, -1, -1], [0, -1, -1], [1, 0, -1], [2, 1, 0]])
PAIRS = ScoredPairs(None, CANDIDATES, np.zeros((4, 3)), np.zeros(4), ENTITIES)


def ranking(row=3):
    return rank_entities(PAIRS, np.array([row]), np.zeros(1), np.log([[0.25, 0.4, 0.35]]))


def test_an_entity_sums_its_mentions_and_is_named_by_the_best():
    assert ranking().antecedents.tolist() == [[0, 1, -1]]
    assert np.exp(ranking().scores[0, :2]) == pytest.approx([0.6, 0.4])


def test_an_entity_is_not_bridged_to_itself():
    assert ranking(row=2).antecedents.tolist() == [[1, -1, -1]]


def test_the_sieve_lets_rules_go_first():
    mentions = story(0).mentions
    by_rule = Link(mentions[3], mentions[1], source="rule:x")
    by_network = [Link(mentions[2], mentions[1]), Link(mentions[3], mentions[2])]
    assert sieve([by_rule], by_network) == [by_network[0], by_rule]


def test_equation_3_adds_alpha_times_precision_to_the_proposed_pair():
    boosted = boost_pairs(PAIRS, [RuleLink(3, 1, "x", 0.5)], alpha=100)
    assert boosted.bridging.tolist() == [[0, 0, 0]] * 3 + [[0, 50, 0]]
    assert not PAIRS.bridging.any()


@pytest.mark.parametrize(("alpha", "winner"), [(0, 0), (0.8, 0), (0.9, 1)])
def test_a_rule_wins_once_it_outweighs_the_margin(alpha, winner):
    # The margin is log(0.6 / 0.4) = 0.405.
    boosted = boost_entities(ranking(), ENTITIES, [RuleLink(3, 1, "x", 0.5)], alpha)
    assert boosted.antecedents[0, 0] == winner
