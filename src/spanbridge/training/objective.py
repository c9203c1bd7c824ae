"""The summed losses of every task on one window."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, nll_loss

from spanbridge.encoding.arrays import IMPOSSIBLE, Ints
from spanbridge.encoding.candidates import NONE, compact
from spanbridge.encoding.decoding import same_sentence
from spanbridge.encoding.windows import Window
from spanbridge.network import losses
from spanbridge.network.devices import Precision
from spanbridge.network.mentions import STATUSES, MentionScores
from spanbridge.network.resolver import Network
from spanbridge.network.words import WordScores
from spanbridge.runtime.manifest import NetworkConfig
from spanbridge.runtime.pair_scores import BRIDGING, GIVEN, NEW
from spanbridge.training.config import LossConfig
from spanbridge.training.examples import UNKNOWN, Example, answer_masks

TYPE_WEIGHT = 0.3
HEAD_WEIGHT = 0.1
SUBTYPE_WEIGHT = 0.5


class Objective:
    """Only the large products, in the encoder and the pair scorer, are run under `precision`."""

    def __init__(
        self, network: Network, shape: NetworkConfig, config: LossConfig, precision: Precision
    ) -> None:
        self.network, self.shape, self.config, self.precision = network, shape, config, precision
        self.device = next(network.parameters()).device

    def __call__(
        self, example: Example, window: Window, states: Tensor, earlier: list[Tensor]
    ) -> dict[str, Tensor]:
        """`earlier` holds the detached mentions of the document so far, and is extended."""
        prepared, here = example.prepared, slice(window.first, window.stop)
        scores = self.network.words(
            states, self.tensor(window.edges), self.tensor(prepared.features[here])
        )
        rows, spans = prepared.mentions_in(window)
        together = self.tensor(same_sentence(prepared.likely_starts[here]))
        parts = {"spans": self.span_loss(scores.spans, spans, together)}
        if prepared.passage.sentences:
            starts = self.tensor(prepared.known_starts[here]).float()
            parts["sentences"] = _binary(scores.starts[1:], starts[1:])
        if example.parse is not None:
            parts["syntax"] = self.syntax_loss(scores, example.parse[:, here], window, together)
        if len(spans):
            mentions = self.network.mentions(scores.words, self.tensor(spans))
            parts |= self.mention_losses(example, rows, mentions, window)
            known = torch.cat([*earlier, mentions.mentions])
            parts |= self.ranking_losses(example, np.arange(rows.start, rows.stop), known)
            earlier[:] = [known.detach()]
        return parts

    def tensor(self, array: Any) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def span_loss(self, scores: Tensor, spans: Ints, together: Tensor) -> Tensor:
        gold = torch.zeros_like(scores)
        gold[spans[:, 0], spans[:, 1] - 1] = 1
        possible = together.triu()
        return _binary(scores[possible], gold[possible])

    def syntax_loss(
        self, scores: WordScores, parse: Ints, window: Window, together: Tensor
    ) -> Tensor:
        upos, xpos, heads, relations = self.tensor(parse)
        heads = heads - window.first
        inside = heads.clamp(0, len(heads) - 1)
        reachable = (inside == heads) & together.gather(1, inside[:, None])[:, 0]
        arcs = scores.arcs.masked_fill(~together, IMPOSSIBLE)
        labelled = self.network.relations(scores.words, inside).relations
        tags = _classes(scores.upos, upos) + _classes(scores.xpos, xpos)
        labels = _classes(labelled, relations.where(reachable, UNKNOWN))
        attachment = _classes(arcs, heads.where(reachable, UNKNOWN))
        return self.config.syntax * (attachment + 0.5 * (tags + labels))

    def mention_losses(
        self, example: Example, rows: slice, scores: MentionScores, window: Window
    ) -> dict[str, Tensor]:
        heads = np.minimum(example.head_words[rows], window.stop - 1) - window.first
        head_loss = nll_loss(scores.attention, self.tensor(heads), reduction="sum")
        answers = [example.answers.get(row, []) for row in range(rows.start, rows.stop)]
        bridging = np.minimum([sum(answer.share for answer in found) for found in answers], 1)
        status = np.zeros((len(answers), STATUSES), dtype=np.float32)
        status[:, BRIDGING] = bridging
        status[:, GIVEN] = (1 - bridging) * example.given[rows]
        status[:, NEW] = (1 - bridging) * ~example.given[rows]
        types = _classes(scores.types, self.tensor(example.types[rows]))
        return {
            "types": TYPE_WEIGHT * types + HEAD_WEIGHT * head_loss,
            "status": self.config.status * _classes(scores.status, self.tensor(status)),
        }

    def ranking_losses(self, example: Example, rows: Ints, known: Tensor) -> dict[str, Tensor]:
        candidates = example.inputs.candidates[rows]
        used, places = compact(candidates)
        features = self.tensor(example.inputs.features(rows))
        with self.precision():
            bridging, coreference = self.network.pairs(
                known[rows], known[used], self.tensor(places), features
            )
        if example.rule_scores:
            fired = np.array([example.rule_scores.get(row, (NONE, 0.0)) for row in rows.tolist()])
            bridging = bridging + self.tensor((candidates == fired[:, :1]) * fired[:, 1:]).float()
        entities = np.where(candidates == NONE, NONE, example.entities[candidates])
        bridged, shares = answer_masks(example.answers, rows.tolist(), entities)
        targets = losses.RankingTargets(
            valid=self.tensor(candidates != NONE),
            coreferent=self.tensor(entities == example.entities[rows, None]),
            bridged=self.tensor(bridged),
            shares=self.tensor(shares),
            sampled=(torch.rand(len(rows)) < self.config.keep_rate).to(self.device),
        )
        parts = self.subtype_loss(example, rows, known)
        if self.shape.softmax == "joint":
            joint = losses.joint_loss(bridging, coreference, targets, self.config.bridging)
            return parts | {"ranking": joint}
        return parts | {
            "bridging": self.config.bridging * losses.bridging_loss(bridging, targets),
            "coreference": self.config.coreference * losses.coreference_loss(coreference, targets),
        }

    def subtype_loss(self, example: Example, rows: Ints, known: Tensor) -> dict[str, Tensor]:
        best = [(row, example.answers[row][0]) for row in rows.tolist() if row in example.answers]
        best = [(row, a) for row, a in best if a.subtypes and 0 <= a.antecedent < len(known)]
        if not best:
            return {}
        stage = self.network.mentions
        scores = stage.anaphor_subtypes(known[[row for row, _ in best]])
        scores = scores + stage.antecedent_subtypes(known[[a.antecedent for _, a in best]])
        gold = torch.zeros_like(scores)
        for place, (_, answer) in enumerate(best):
            gold[place, list(answer.subtypes)] = 1
        shares = self.tensor([[answer.share] for _, answer in best])
        return {"subtypes": SUBTYPE_WEIGHT * _binary(scores, gold, shares)}


def _classes(scores: Tensor, gold: Tensor) -> Tensor:
    return cross_entropy(scores.float(), gold, reduction="sum")


def _binary(scores: Tensor, gold: Tensor, weight: Tensor | None = None) -> Tensor:
    return binary_cross_entropy_with_logits(scores.float(), gold.float(), weight, reduction="sum")
