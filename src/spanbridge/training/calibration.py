"""Fits the link probability and chooses the threshold, on dev."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spanbridge.document import Document, Link
from spanbridge.encoding.arrays import IMPOSSIBLE, Array, Flags
from spanbridge.linking import LOW, Linker
from spanbridge.runtime.manifest import Decision
from spanbridge.runtime.ranking import Ranking, log_odds, probabilities, shared_out
from spanbridge.scoring import Verdict, judge_links

# F1 is averaged over this share of the anaphors on either side, so that no lucky spike is chosen.
SMOOTHING = 0.03
LEAST_FOR_FITTING = 20
FALLOFFS = [step / 10 for step in range(1, 21)]


@dataclass(frozen=True)
class Outcomes:
    """The best link of every ranked row of a corpus, judged."""

    evidence: Array
    """[row, 3]"""
    recognised: Flags
    resolved: Flags
    anaphors: int
    margins: Array
    """[row, 2]: of the best entity and of the runner-up."""
    runner_up_resolved: Flags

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
    evidence, margins = [np.zeros((0, 3))], [np.zeros((0, 2))]
    verdicts: list[Verdict] = []
    runners_up: list[Verdict] = []
    for document, linker, ranking in zip(gold, linkers, rankings, strict=True):
        if linker and ranking:
            mentions, both = linker.document.mentions, [0, min(1, ranking.scores.shape[1] - 1)]
            rows = list(
                zip(ranking.rows.tolist(), ranking.antecedents[:, both].tolist(), strict=True)
            )
            # A row without a runner-up has an endless margin, and is left out of the fit.
            for place, judged in enumerate((verdicts, runners_up)):
                links = tuple(Link(mentions[row], mentions[ranked[place]]) for row, ranked in rows)
                judged += judge_links(document, replace(linker.document, links=links))
            evidence.append(ranking.evidence(linker.reading.values["logit"]))
            margins.append(ranking.margins()[:, both])
    return Outcomes(
        evidence=np.concatenate(evidence),
        margins=np.concatenate(margins),
        runner_up_resolved=np.array([verdict.resolved for verdict in runners_up], dtype=bool),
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
        fitted = np.maximum(_logistic(np.tile(outcomes.evidence, (2, 1)), both)[0], 0.05)
        weights = tuple((fitted / fitted[0]).round(4).tolist())
        [scale], bias = _logistic(log_odds(outcomes.evidence, weights)[:, None], outcomes.resolved)
        decision = Decision(weights=weights, scale=round(float(scale), 4), bias=round(bias, 4))
        decision = replace(decision, falloff=_falloff(outcomes, decision))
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


def _falloff(outcomes: Outcomes, decision: Decision) -> float:
    """The one under which as many runners-up are expected to be right as are."""
    real = outcomes.margins[:, 1] < -IMPOSSIBLE / 2
    best = probabilities(outcomes.evidence, decision)
    right = outcomes.runner_up_resolved[real].sum()
    return min(
        FALLOFFS, key=lambda f: abs(shared_out(best, outcomes.margins, f)[:, 1].sum() - right)
    )


def _logistic(evidence: Array, right: Flags) -> tuple[Array, float]:
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(max_iter=1000).fit(evidence, right)
    return fitted.coef_[0], float(fitted.intercept_[0])
