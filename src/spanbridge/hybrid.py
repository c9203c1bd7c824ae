"""The two ways of joining rules to the network: the sieve, and the rule score."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from spanbridge.document import Link
from spanbridge.encoding.arrays import Ints
from spanbridge.encoding.candidates import NONE
from spanbridge.runtime.pair_scores import ScoredPairs
from spanbridge.runtime.ranking import Ranking


@dataclass(frozen=True)
class RuleLink:
    """A rule's proposal between two mentions, with that rule's precision on the training data."""

    anaphor: int
    antecedent: int
    rule: str
    precision: float


def sieve(by_rules: Sequence[Link], by_network: Iterable[Link]) -> list[Link]:
    """Kobayashi and Ng 2021: the rules' links, then the network's for the mentions they leave."""
    taken = {link.anaphor for link in by_rules}
    links = [*by_rules, *(link for link in by_network if link.anaphor not in taken)]
    return sorted(links, key=lambda link: link.anaphor.span)


def boost_pairs(pairs: ScoredPairs, links: Iterable[RuleLink], alpha: float) -> ScoredPairs:
    """Equation 3 of PairSpanBERT on mention pairs, as a network trained with `alpha` expects."""
    bridging = pairs.bridging.copy()
    for link in links:
        proposed = pairs.candidates[link.anaphor] == link.antecedent
        bridging[link.anaphor, proposed] += alpha * link.precision
    return replace(pairs, bridging=bridging)


def boost_entities(
    ranking: Ranking, entities: Ints, links: Iterable[RuleLink], alpha: float
) -> Ranking:
    """Equation 3 at prediction: a rule raises the whole entity that it proposes."""
    scores = ranking.scores.copy()
    places = {row: place for place, row in enumerate(ranking.rows.tolist())}
    for link in links:
        if (place := places.get(link.anaphor)) is not None:
            ranked = ranking.antecedents[place]
            proposed = (entities[ranked] == entities[link.antecedent]) & (ranked != NONE)
            scores[place, proposed] += alpha * link.precision
    order = np.argsort(-scores, axis=1, kind="stable")
    antecedents = np.take_along_axis(ranking.antecedents, order, axis=1)
    return Ranking(ranking.rows, antecedents, np.take_along_axis(scores, order, axis=1))
