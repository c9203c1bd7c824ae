"""From pair scores to a ranking of entities for each possible anaphor, and from there to links."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from spanbridge.encoding.arrays import (
    IMPOSSIBLE,
    Array,
    Ints,
    log_softmax,
    log_sum_exp,
    sigmoid,
)
from spanbridge.encoding.candidates import NONE
from spanbridge.runtime.manifest import Decision, NetworkConfig
from spanbridge.runtime.pair_scores import BRIDGING, GIVEN, NEW, ScoredPairs, chunks
from spanbridge.runtime.reading import Reading

KEPT_ENTITIES = 12


@dataclass(frozen=True)
class Ranking:
    """Scores are log-odds against the dummy antecedent, best first."""

    rows: Ints
    """[row]: the mentions that may be anaphors."""
    antecedents: Ints
    """[row, entity]: each entity's best mention; NONE pads."""
    scores: Array
    """[row, entity]"""

    def evidence(self, mention_logits: Array) -> Array:
        """[row, 3]: the log-probabilities that the row is an anaphor, that the best entity is its
        antecedent, and that both spans are mentions."""
        total = log_sum_exp(self.scores)
        is_mention = -np.logaddexp(0, -mention_logits)
        spans = is_mention[self.rows] + is_mention[self.antecedents[:, 0]]
        return np.stack([-np.logaddexp(0, -total), self.scores[:, 0] - total, spans], axis=-1)

    def margins(self) -> Array:
        """[row, entity]: how far each entity is behind the best."""
        result: Array = self.scores[:, :1] - self.scores
        return result


def probabilities(evidence: Array, decision: Decision) -> Array:
    """[row]: the probability that the best link is fully right."""
    return sigmoid(decision.scale * log_odds(evidence, decision.weights) + decision.bias)


def log_odds(evidence: Array, weights: tuple[float, ...]) -> Array:
    """[row]: of the weighted product of the three probabilities."""
    product = np.minimum(evidence @ np.array(weights), -1e-4)
    result: Array = product - np.log(-np.expm1(product))
    return result


def shared_out(best: Array, margins: Array, falloff: float) -> Array:
    """[row, entity]: `best`, then the runners-up's probabilities, which keep the sum within 1."""
    others = best[:, None] * np.exp(-falloff * margins[:, 1:])
    room = (1 - best[:, None]) / np.maximum(others.sum(axis=1, keepdims=True), 1e-9)
    return np.column_stack([best, others * np.minimum(room, 1)])


def anaphor_logits(config: NetworkConfig, reading: Reading, pairs: ScoredPairs) -> Array:
    """[mention]: the mean of the pair scorer's and the status head's log-odds of bridging."""
    rival = np.logaddexp(0, pairs.coreference) if config.softmax == "joint" else 0
    status = reading.values["status"]
    by_status = status[:, BRIDGING] - np.logaddexp(status[:, NEW], status[:, GIVEN])
    result: Array = 0.5 * (log_sum_exp(pairs.bridging) - rival + by_status)
    return result


def allowed_candidates(pairs: ScoredPairs, rows: Ints) -> Ints:
    """[row, candidate]: an entity is never bridged to itself."""
    candidates = pairs.candidates[rows]
    return np.where(pairs.entities[candidates] == pairs.entities[rows, None], NONE, candidates)


def rank_entities(
    pairs: ScoredPairs, rows: Ints, anaphoricity: Array, candidate_scores: Array
) -> Ranking:
    """Sum each row's `candidate_scores` [row, candidate] over the mentions of each entity."""
    kept = min(KEPT_ENTITIES, pairs.candidates.shape[1])
    antecedents = np.full((len(rows), kept), NONE, dtype=np.int64)
    scores = np.full((len(rows), kept), IMPOSSIBLE)
    for part in chunks(np.arange(len(rows)), 256):
        candidates = allowed_candidates(pairs, rows[part])
        masked = np.where(candidates == NONE, IMPOSSIBLE, candidate_scores[part])
        order = np.argsort(-masked, axis=1, kind="stable")
        candidates = np.take_along_axis(candidates, order, axis=1)
        shares = np.exp(np.take_along_axis(log_softmax(masked), order, axis=1))
        entities = np.where(candidates == NONE, NONE, pairs.entities[candidates]).astype(np.int32)
        leaders = (entities[:, :, None] == entities[:, None, :]).argmax(axis=2)
        places = leaders + np.arange(len(part))[:, None] * leaders.shape[1]
        totals = np.bincount(places.ravel(), shares.ravel(), places.size).reshape(places.shape)
        usable = (leaders == np.arange(leaders.shape[1])) & (candidates != NONE)
        odds = np.log(np.maximum(totals, 1e-30)) + anaphoricity[part, None]
        odds = np.where(usable, odds, IMPOSSIBLE)
        best = np.argsort(-odds, axis=1, kind="stable")[:, :kept]
        antecedents[part] = np.take_along_axis(np.where(usable, candidates, NONE), best, axis=1)
        scores[part] = np.take_along_axis(odds, best, axis=1)
    linkable = antecedents[:, 0] != NONE
    return Ranking(rows[linkable], antecedents[linkable], scores[linkable])
