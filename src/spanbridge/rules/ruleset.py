"""An ordered set of rules, of which the first to fire on a mention wins."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from spanbridge.document import Document
from spanbridge.errors import ConfigError
from spanbridge.lexicon.associations import Associations
from spanbridge.lexicon.tables import PACKAGED, read_rows
from spanbridge.rules.additions import ADDITIONS
from spanbridge.rules.discourse import Discourse
from spanbridge.rules.knowledge import Knowledge
from spanbridge.rules.published import ARRAU, BASHI, ISNOTES, PUBLISHED
from spanbridge.rules.rule import Rule

RULESETS = ("default", "isnotes", "bashi", "arrau", "all")
BUILT_IN: tuple[Rule, ...] = PUBLISHED + ADDITIONS
DEFAULT_FILE = "default-rules.tsv"


@dataclass(frozen=True, slots=True)
class Proposal:
    """A link that a rule proposes. Both ends index `document.mentions`."""

    anaphor: int
    antecedent: int
    rule: str


@dataclass(frozen=True)
class RuleSet:
    """It can be pickled if its rules' functions are defined at the top of a module."""

    rules: tuple[Rule, ...]
    knowledge: Knowledge = field(default_factory=Knowledge, compare=False, repr=False)

    def __post_init__(self) -> None:
        for name in self.names:
            if self.names.count(name) > 1:
                raise ConfigError(f"two rules are named {name}; give each its own name")

    @classmethod
    def named(cls, name: str) -> RuleSet:
        """One of RULESETS. `all` is the 17 published rules, in the order of their numbers."""
        if name == "default":
            return cls.of(row[0] for row in read_rows(PACKAGED / DEFAULT_FILE))
        published = {"isnotes": ISNOTES, "bashi": BASHI, "arrau": ARRAU, "all": PUBLISHED}
        if name not in published:
            raise _unknown("rule set", name, RULESETS)
        return cls(published[name])

    @classmethod
    def of(cls, rule_names: Iterable[str]) -> RuleSet:
        """These built-in rules in this order, without a published set's exclusions."""
        known = {rule.name: rule for rule in BUILT_IN}
        names = [rule_names] if isinstance(rule_names, str) else list(rule_names)
        for name in names:
            if name not in known:
                raise _unknown("rule", name, known)
        return cls(tuple(known[name] for name in names))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(rule.name for rule in self.rules)

    def with_rule(self, rule: Rule, *, position: int = 0) -> RuleSet:
        """A copy that tries this rule too: first, or after `position` others."""
        return replace(self, rules=(*self.rules[:position], rule, *self.rules[position:]))

    def with_associations(self, associations: Associations) -> RuleSet:
        """A copy that reads these mined counts in place of the packaged ones."""
        return replace(self, knowledge=Knowledge(associations))

    def propose(self, document: Document) -> list[Proposal]:
        """At most one link for each mention that opens its entity. Links are never read."""
        if not document.mentions:
            return []
        discourse = Discourse(document, self.knowledge)
        tests = [(rule.anaphor, rule) for rule in self.rules]
        proposals = []
        for phrase in discourse.phrases:
            if not phrase.is_new:
                continue
            for test, rule in tests:
                if test(phrase, discourse) and (antecedent := rule.resolve(phrase, discourse)):
                    proposals.append(Proposal(phrase.position, antecedent.position, rule.name))
                    break
        return proposals

    def categories(self, document: Document) -> list[str | None]:
        """For each mention, the first rule whose anaphor test it passes; None is "Other"."""
        categories: list[str | None] = [None] * len(document.mentions)
        if document.mentions:
            discourse = Discourse(document, self.knowledge)
            for phrase in discourse.phrases:
                passed = (rule.name for rule in self.rules if rule.anaphor(phrase, discourse))
                categories[phrase.position] = next(passed, None)
        return categories


def _unknown(kind: str, name: str, known: Collection[str]) -> ConfigError:
    close = difflib.get_close_matches(name, known, n=1)
    remedy = f"did you mean '{close[0]}'?" if close else f"use {', '.join(known)}"
    return ConfigError(f"unknown {kind} '{name}'; {remedy}")
