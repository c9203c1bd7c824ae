"""Bridging rules over UD syntax: the 17 of Kobayashi and Ng (2021), and some additions."""

from spanbridge.rules.discourse import Discourse, Window
from spanbridge.rules.phrases import Phrase
from spanbridge.rules.rule import Rule
from spanbridge.rules.ruleset import RULESETS, Proposal, RuleSet

__all__ = ["RULESETS", "Discourse", "Phrase", "Proposal", "Rule", "RuleSet", "Window"]
