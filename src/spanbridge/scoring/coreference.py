"""MUC, B-cubed and CEAF-e, which score mentions missing from one side as they stand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from spanbridge.scoring.counts import percent

Chains = Sequence[Collection[Hashable]]


@dataclass(frozen=True, slots=True)
class Fractions:
    """Precision and recall that have different numerators."""

    precision_sum: float = 0.0
    predicted: int = 0
    recall_sum: float = 0.0
    gold: int = 0

    def __add__(self, other: Fractions) -> Fractions:
        return Fractions(
            self.precision_sum + other.precision_sum,
            self.predicted + other.predicted,
            self.recall_sum + other.recall_sum,
            self.gold + other.gold,
        )

    @property
    def precision(self) -> float:
        return percent(self.precision_sum, self.predicted)

    @property
    def recall(self) -> float:
        return percent(self.recall_sum, self.gold)

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    def to_dict(self) -> dict[str, float]:
        return {
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            "predicted": self.predicted,
            "gold": self.gold,
        }


@dataclass(frozen=True, slots=True)
class CoreferenceReport:
    muc: Fractions = Fractions()
    b_cubed: Fractions = Fractions()
    ceaf_e: Fractions = Fractions()

    def __add__(self, other: CoreferenceReport) -> CoreferenceReport:
        return CoreferenceReport(
            self.muc + other.muc, self.b_cubed + other.b_cubed, self.ceaf_e + other.ceaf_e
        )

    @property
    def conll_f1(self) -> float:
        return (self.muc.f1 + self.b_cubed.f1 + self.ceaf_e.f1) / 3

    def to_dict(self) -> dict[str, Any]:
        return {
            "conll_f1": self.conll_f1,
            "muc": self.muc.to_dict(),
            "b_cubed": self.b_cubed.to_dict(),
            "ceaf_e": self.ceaf_e.to_dict(),
        }


def score_chains(gold: Chains, predicted: Chains) -> CoreferenceReport:
    """Score one document. On each side, a mention is in one chain only."""
    chain_of = {mention: number for number, chain in enumerate(predicted) for mention in chain}
    shared = Counter(
        (number, chain_of[mention])
        for number, chain in enumerate(gold)
        for mention in chain
        if mention in chain_of
    )
    gold_mentions, predicted_mentions = sum(map(len, gold)), len(chain_of)
    links = shared.total() - len(shared)
    similarity = _best_matching(
        {(g, p): 2 * n / (len(gold[g]) + len(predicted[p])) for (g, p), n in shared.items()},
        len(gold),
        len(predicted),
    )
    return CoreferenceReport(
        muc=Fractions(links, predicted_mentions - len(predicted), links, gold_mentions - len(gold)),
        b_cubed=Fractions(
            sum(n * n / len(predicted[p]) for (_, p), n in shared.items()),
            predicted_mentions,
            sum(n * n / len(gold[g]) for (g, _), n in shared.items()),
            gold_mentions,
        ),
        ceaf_e=Fractions(similarity, len(predicted), similarity, len(gold)),
    )


def _best_matching(similarity: dict[tuple[int, int], float], rows: int, columns: int) -> float:
    """The greatest total similarity of a one-to-one matching. Sparse, for long documents."""
    if not similarity:
        return 0.0
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # Each row gets a column of its own that stands for "unmatched"; a cost may not be 0.
    costs = {cell: 2 - value for cell, value in similarity.items()}
    costs |= {(row, columns + row): 2.0 for row in range(rows)}
    cells = tuple(zip(*costs, strict=True))
    matrix = csr_matrix((list(costs.values()), cells), shape=(rows, columns + rows))
    chosen = zip(*min_weight_full_bipartite_matching(matrix), strict=True)
    return sum(similarity.get((int(row), int(column)), 0.0) for row, column in chosen)
