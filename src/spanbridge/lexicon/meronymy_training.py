"""Trains the part-whole classifier on WordNet's meronyms, over an encoder's word embeddings."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import expit
from scipy.stats import rankdata

from spanbridge.errors import InputError
from spanbridge.lexicon.meronymy import Meronymy, Vectors, expand
from spanbridge.lexicon.wordnet import HYPONYM, MEMBER_OF, PART_OF, SUBSTANCE_OF, WordNet

Pairs = NDArray[np.int64]

DIMENSIONS = 128
SENSES = 3
KINDS_PER_WHOLE = 5
FEWEST_PAIRS = 20
HELD_OUT_SHARE = 0.2
PENALTY = 0.3
ITERATIONS = 60


@dataclass(frozen=True)
class HeldOut:
    """How well a classifier trained without some parts finds their wholes. Shares are 0-100."""

    positives: int
    negatives: int
    auc: float
    precision: float
    recall: float


def train_meronymy(
    wordnet: WordNet, words: list[str], embeddings: Vectors
) -> tuple[Meronymy, HeldOut]:
    """Fit on all pairs, after measuring a fit that never saw a fifth of the parts."""
    positives = meronym_pairs(wordnet, words)
    if len(np.unique(positives[:, 0])) < FEWEST_PAIRS:
        raise InputError(
            f"fewer than {FEWEST_PAIRS} of WordNet's parts have a word vector; "
            "give an English encoder with a word-piece vocabulary"
        )
    codes = _reduce(embeddings)
    vectors = expand(codes)
    random = np.random.default_rng(0)
    pairs, labels = _with_negatives(positives, len(words), random)
    parts = random.permutation(np.unique(positives[:, 0]))
    held = np.isin(pairs[:, 0], parts[: round(HELD_OUT_SHARE * len(parts))])
    weights = _fit(vectors, pairs[~held], labels[~held])
    report = _measure(_scores(vectors, weights, pairs[held]), labels[held])
    index = {word: row for row, word in enumerate(words)}
    return Meronymy(index, codes, _fit(vectors, pairs, labels)), report


def meronym_pairs(wordnet: WordNet, words: list[str]) -> Pairs:
    """(part, whole) rows of `words`. A house inherits the parts of a building."""
    named: dict[int, list[int]] = {}
    for row, word in enumerate(words):
        for offset in wordnet.common_senses(word)[:SENSES]:
            named.setdefault(offset, []).append(row)
    pairs: set[tuple[int, int]] = set()
    for offset, parts in named.items():
        for whole in wordnet.synsets[offset].related(PART_OF, MEMBER_OF, SUBSTANCE_OF):
            kinds = wordnet.synsets[whole].related(HYPONYM)
            heirs = sorted(row for kind in kinds for row in named.get(kind, ()))
            wholes = named.get(whole, []) + heirs[:KINDS_PER_WHOLE]
            pairs.update((part, row) for part in parts for row in wholes if part != row)
    return np.array(sorted(pairs), dtype=np.int64).reshape(-1, 2)


def _reduce(embeddings: Vectors) -> NDArray[np.int8]:
    """The leading principal components, one byte each."""
    centred = embeddings - embeddings.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, ::-1][:, :DIMENSIONS]
    scaled = 127 * reduced / np.abs(reduced).max(axis=1, keepdims=True)
    codes: NDArray[np.int8] = np.round(scaled).astype(np.int8)
    return codes


def _with_negatives(
    positives: Pairs, vocabulary: int, random: np.random.Generator
) -> tuple[Pairs, NDArray[np.bool_]]:
    """Reversed pairs teach direction; shuffled ones, that a typical part is not of everything."""
    parts, wholes = positives.T
    anything = random.integers(vocabulary, size=(2, len(parts)))
    sides = [
        (wholes, parts),
        (parts, random.permutation(wholes)),
        (parts, anything[0]),
        (anything[1], wholes),
    ]
    negatives = np.concatenate([np.stack(side, axis=1) for side in sides])
    negatives = negatives[~np.isin(negatives @ [vocabulary, 1], positives @ [vocabulary, 1])]
    pairs = np.concatenate([positives, negatives])
    return pairs, np.arange(len(pairs)) < len(positives)


def _scores(vectors: Vectors, weights: Vectors, pairs: Pairs) -> Vectors:
    scores: Vectors = ((vectors @ weights)[pairs[:, 0]] * vectors[pairs[:, 1]]).sum(axis=1)
    return scores


def _fit(vectors: Vectors, pairs: Pairs, labels: NDArray[np.bool_]) -> Vectors:
    """Logistic regression on part' W whole, W being a free matrix plus a scaled identity."""
    size = vectors.shape[1]
    identity = np.eye(size)

    def weights_of(flat: NDArray[np.float64]) -> Vectors:
        weights: Vectors = (flat[1:].reshape(size, size) + flat[0] * identity).astype(np.float32)
        return weights

    def objective(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = _scores(vectors, weights_of(flat), pairs).astype(np.float64)
        loss = np.logaddexp(0, np.where(labels, -scores, scores)).sum()
        errors = (expit(scores) - labels).astype(np.float32)
        slope = vectors.T @ (csr_matrix((errors, pairs.T), shape=(len(vectors),) * 2) @ vectors)
        gradient = np.concatenate([[np.trace(slope)], slope.ravel() + PENALTY * flat[1:]])
        return loss + PENALTY / 2 * flat[1:] @ flat[1:], gradient

    start = np.zeros(size * size + 1)
    options = {"maxiter": ITERATIONS}
    return weights_of(minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x)


def _measure(scores: Vectors, labels: NDArray[np.bool_]) -> HeldOut:
    positives, negatives = int(labels.sum()), int((~labels).sum())
    wins = rankdata(scores)[labels].sum() - positives * (positives + 1) / 2
    found = int((labels & (scores > 0)).sum())
    return HeldOut(
        positives=positives,
        negatives=negatives,
        auc=100 * float(wins) / max(1, positives * negatives),
        precision=100 * found / max(1, int((scores > 0).sum())),
        recall=100 * found / positives,
    )
