"""The pair scorers of bridging and coreference, whose first layer is shared."""

from __future__ import annotations

from typing import NamedTuple

from torch import Tensor, nn

from spanbridge.encoding.candidates import PAIR_FEATURES, SIMILARITY_THRESHOLDS
from spanbridge.network.layers import classifier
from spanbridge.runtime.manifest import Manifest


class PairScores(NamedTuple):
    bridging: Tensor
    """[row, candidate]; the dummy antecedent scores 0."""
    coreference: Tensor
    """[row, candidate]"""


class PairStage(nn.Module):
    """A layer over [anaphor; antecedent; product; features], computed as a sum of its parts."""

    def __init__(self, manifest: Manifest) -> None:
        super().__init__()
        config = manifest.network
        features = PAIR_FEATURES + config.similarity_features * len(SIMILARITY_THRESHOLDS)
        self.anaphor = nn.Linear(config.mention_width, config.shared_width)
        self.antecedent = nn.Linear(config.mention_width, config.shared_width, bias=False)
        self.anaphor_factor = nn.Linear(config.mention_width, config.product_width)
        self.antecedent_factor = nn.Linear(config.mention_width, config.product_width)
        # Equal at first, so that the product starts as a likeness of the two mentions.
        self.antecedent_factor.load_state_dict(self.anaphor_factor.state_dict())
        self.product = nn.Linear(config.product_width, config.shared_width, bias=False)
        self.features = nn.Linear(features, config.shared_width, bias=False)
        nn.init.normal_(self.features.weight, std=0.3)
        self.bridging = classifier(config.shared_width, config.task_width, 1)
        self.coreference = classifier(config.shared_width, config.task_width, 1)

    def forward(
        self, anaphors: Tensor, antecedents: Tensor, candidates: Tensor, features: Tensor
    ) -> PairScores:
        """`candidates` [row, candidate] index `antecedents` [mention, width].

        `anaphors` is [row, width] and `features` [row, candidate, feature].
        """
        factors = nn.functional.embedding(candidates, self.antecedent_factor(antecedents))
        shared = (
            self.product(factors * self.anaphor_factor(anaphors)[:, None])
            + self.features(features)
            + nn.functional.embedding(candidates, self.antecedent(antecedents))
            + self.anaphor(anaphors)[:, None]
        ).relu()
        return PairScores(self.bridging(shared)[..., 0], self.coreference(shared)[..., 0])
