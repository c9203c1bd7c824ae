"""Scores every mention against its candidates, in chunks, and decodes coreference."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from spanbridge.encoding.arrays import IMPOSSIBLE, Floats, Ints, log_softmax, log_sum_exp, numbered
from spanbridge.encoding.candidates import (
    NONE,
    MentionTable,
    compact,
    describe_mentions,
    find_candidates,
    pair_features,
)
from spanbridge.runtime.manifest import NetworkConfig
from spanbridge.runtime.model import Model
from spanbridge.runtime.reading import Reading

# Small enough for a chunk's activations to stay in the processor's cache.
CHUNK = 32
NEW, GIVEN, BRIDGING = range(3)
SURELY_NEW = 0.9

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


class PairInputs:
    """A document's candidates and pair features, for training and inference alike."""

    def __init__(self, config: NetworkConfig, words: Sequence[str], table: MentionTable) -> None:
        self.table = table
        self.candidates = find_candidates(table, config.candidates, config.distant_candidates)
        self._similarity: Callable[[Ints, Ints], Any] = lambda rows, candidates: None
        if config.similarity_features:
            from spanbridge.lexicon.associations import head_key, load_associations

            known = load_associations()
            ids = known.ids([head_key(words[head], "NOUN", None) for head in table.heads.tolist()])
            self._similarity = lambda rows, candidates: (
                known.pair_table(ids[rows, None], ids[candidates]).similarity
            )

    def features(self, rows: Ints) -> Floats:
        candidates = self.candidates[rows]
        return pair_features(self.table, rows, candidates, self._similarity(rows, candidates))


@dataclass(frozen=True)
class ScoredPairs:
    table: MentionTable
    candidates: Ints
    """[mention, candidate]"""
    bridging: Floats
    """[mention, candidate]"""
    coreference: Floats
    """[mention]: the log of the summed odds of all coreference candidates."""
    entities: Ints
    """[mention], numbered in order of appearance."""


def score_pairs(model: Model, reading: Reading, mapper: Mapper, *, prune: bool) -> ScoredPairs:
    """With `prune`, a mention that is surely new gets no antecedent of either kind."""
    config, words = model.manifest.network, reading.prepared.words
    inputs = PairInputs(config, words, describe_mentions(words, reading.starts, reading.spans))
    vectors = reading.values["mentions"]

    def score(rows: Ints) -> tuple[Floats, Floats, Ints]:
        candidates = inputs.candidates[rows]
        used, places = compact(candidates)
        scores = model.graphs["pairs"](
            anaphors=vectors[rows],
            antecedents=vectors[used],
            candidates=places,
            features=inputs.features(rows),
        )
        bridging, coreference = (
            np.where(candidates == NONE, np.float32(IMPOSSIBLE), scores[task])
            for task in ("bridging", "coreference")
        )
        best = candidates[np.arange(len(rows)), coreference.argmax(axis=1)]
        return bridging, log_sum_exp(coreference), best

    bridging = np.full(inputs.candidates.shape, IMPOSSIBLE, dtype=np.float32)
    coreference, best = bridging[:, 0].copy(), np.full(len(vectors), NONE)
    newness = np.exp(log_softmax(reading.values["status"])[:, NEW])
    parts = chunks(np.flatnonzero(newness <= (SURELY_NEW if prune else np.inf)))
    for rows, scored in zip(parts, mapper(score, parts), strict=True):
        bridging[rows], coreference[rows], best[rows] = scored
    rival = np.logaddexp(0, log_sum_exp(bridging)) if config.softmax == "joint" else 0
    entities = _chains(np.where(coreference > rival, best, NONE))
    return ScoredPairs(inputs.table, inputs.candidates, bridging, coreference, entities)


def chunks(rows: Ints, size: int = CHUNK) -> list[Ints]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _chains(antecedents: Ints) -> Ints:
    firsts: list[int] = []
    for mention, antecedent in enumerate(antecedents.tolist()):
        firsts.append(mention if antecedent == NONE else firsts[antecedent])
    return numbered(firsts)
