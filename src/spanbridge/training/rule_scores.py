"""The rule score of equation 3 during training, before the network can parse for itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from spanbridge.document import Document
from spanbridge.linking import own_rules
from spanbridge.runtime.manifest import Hybrid
from spanbridge.training import tuning
from spanbridge.training.config import TrainingConfig
from spanbridge.training.examples import Example
from spanbridge.training.silver import open_parser


def add_rule_scores(
    config: TrainingConfig, train: Sequence[Document], examples: Sequence[Example]
) -> Hybrid:
    """Fill in the `rule_scores` of the examples of `train`, and return the rules' precisions.

    The rules read another model's syntax, types and coreference for the gold spans. Gold
    coreference would make them look more precise in training than they are in use.
    """
    parser = open_parser(config.hybrid.parser, "hybrid.parser")
    parsed = tuning.unlinked(train, tuning.linkers(parser, train, "gold"))
    hybrid = tuning.measure_rules(config.hybrid.ruleset, train, parsed)
    ruleset, alpha = own_rules(hybrid), config.hybrid.training_alpha
    for document, example in zip(parsed, examples, strict=False):
        for proposal in ruleset.propose(document) if document.mentions else ():
            score = alpha * hybrid.rules[proposal.rule]
            example.rule_scores[proposal.anaphor] = (proposal.antecedent, score)
    return replace(hybrid, training_alpha=alpha)
