"""Fits the link probability and chooses the threshold, on dev."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spanbridge.document import Document
from spanbridge.encoding.arrays import Array, Flags
from spanbridge.linking import LOW, Linker
from spanbridge.runtime.manifest import Decision
from spanbridge.runtime.ranking import Ranking, probabilities
from spanbridge.scoring import judge_links

# F1 is averaged over this share of the anaphors on either side, so that no lucky spike is chosen.
SMOOTHING = 0.03
LEAST_FOR_FITTING = 20


@dataclass(frozen=True)
class Outcomes:
    """The best link of every ranked row of a corpus, judged."""

    evidence: Array
    """[row, 3]"""
    recognised: Flags
    resolved: Flags
    anaphors: int

    def at(self, decision: Decision) -> dict[str, float]:
        """Recognition and resolution F1."""
        linked = probabilities(self.evidence, decision).round(4) >= decision.threshold
        scale = 200 / max(1, int(linked.sum()) + self.anaphors)
        return {
            "recognition": round(scale * int(self.recognised[linked].sum()), 2),
            "resolution": round(scale * int(self.resolved[linked].sum()), 2),
        }


def judge(
    gold: Sequence[Document], linkers: Sequence[Linker | None], rankings: Sequence[Ranking | None]
) -> Outcomes:
    evidence, verdicts = [np.zeros((0, 3))], []
    for document, linker, ranking in zip(gold, linkers, rankings, strict=True):
        if linker and ranking:
            links = linker.decide(ranking, Decision(threshold=0))
            verdicts += judge_links(document, replace(linker.document, links=tuple(links)))
            evidence.append(ranking.evidence(linker.reading.values["logit"])[:, 0])
    return Outcomes(
        evidence=np.concatenate(evidence),
        recognised=np.array([verdict.recognised for verdict in verdicts], dtype=bool),
        resolved=np.array([verdict.resolved for verdict in verdicts], dtype=bool),
        anaphors=sum(len({link.anaphor.span for link in document.links}) for document in gold),
    )


def fit_decision(outcomes: Outcomes) -> Decision:
    """Weigh the evidence so that it orders links well for both scores, scale that order to the
    chance of being fully right, and cut it where recognition F1 plus resolution F1 is highest."""
    decision = Decision()
    if min(outcomes.resolved.sum(), (~outcomes.recognised).sum()) >= LEAST_FOR_FITTING:
        both = np.concatenate([outcomes.recognised, outcomes.resolved])
        weights = np.maximum(_logistic(np.tile(outcomes.evidence, (2, 1)), both)[0], 0.05)
        [scale], bias = _logistic((outcomes.evidence @ weights)[:, None], outcomes.resolved)
        decision = Decision(weights=tuple((scale * weights).round(4).tolist()), bias=round(bias, 4))
    if not outcomes.recognised.any():
        return decision
    scores = probabilities(outcomes.evidence, decision)
    order = np.argsort(-scores, kind="stable")
    right = np.cumsum(outcomes.recognised[order]) + np.cumsum(outcomes.resolved[order])
    quality = right / (np.arange(1, len(order) + 1) + outcomes.anaphors)
    reach = int(SMOOTHING * outcomes.anaphors)
    smooth = np.convolve(np.pad(quality, reach, "edge"), np.ones(2 * reach + 1), "valid")
    cut, ranked = int(smooth.argmax()), np.append(scores[order], 0.0)
    return replace(decision, threshold=round(max(float(ranked[cut : cut + 2].mean()), LOW), 3))


def _logistic(evidence: Array, right: Flags) -> tuple[Array, float]:
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(max_iter=1000).fit(evidence, right)
    return fitted.coef_[0], float(fitted.intercept_[0])
