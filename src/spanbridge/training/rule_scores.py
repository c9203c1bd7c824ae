"""The rule score of equation 3 during training, before the network can parse for itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from spanbridge.document import Document
from spanbridge.errors import ConfigError
from spanbridge.rules import RuleSet
from spanbridge.runtime.manifest import Hybrid
from spanbridge.runtime.model import open_model
from spanbridge.training import tuning
from spanbridge.training.config import TrainingConfig
from spanbridge.training.examples import Example


def add_rule_scores(
    config: TrainingConfig, train: Sequence[Document], examples: Sequence[Example]
) -> Hybrid:
    """Fill in the `rule_scores` of the examples of `train`, and return the rules' precisions.

    The rules read another model's syntax, types and coreference for the gold spans. Gold
    coreference would make them look more precise in training than they are in use.
    """
    parser = open_model(config.hybrid.parser)
    if not parser.manifest.labels.relations:
        raise ConfigError(f"'hybrid.parser' must be a model with syntax, not {config.hybrid.parser}")
    found = tuning.linkers(parser, train, "gold")
    parsed = [tuning.unlinked([gold], [linker])[0] for gold, linker in zip(train, found, strict=True)]
    hybrid = tuning.measure_rules(config.hybrid.ruleset, train, parsed)
    ruleset, alpha = RuleSet.of(list(hybrid.rules)), config.hybrid.training_alpha
    for document, example in zip(parsed, examples, strict=False):
        for proposal in ruleset.propose(document) if document.mentions else ():
            score = alpha * hybrid.rules[proposal.rule]
            example.rule_scores[proposal.anaphor] = (proposal.antecedent, score)
    return replace(hybrid, training_alpha=alpha)
