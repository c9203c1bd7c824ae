"""A rule: a test of the anaphor, and a search for its antecedent."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from spanbridge.errors import ConfigError
from spanbridge.rules.discourse import Discourse, Window
from spanbridge.rules.phrases import Phrase

AnaphorTest = Callable[[Phrase, Discourse], bool]
AntecedentSearch = Callable[[Phrase, Window], Phrase | None]


@dataclass(frozen=True, slots=True)
class Rule:
    """It fires when `anaphor` passes, nothing in `unless` does, and `antecedent` finds a phrase."""

    name: str
    anaphor: AnaphorTest
    antecedent: AntecedentSearch
    window: int | None = 2
    """How many sentences before the anaphor's are searched; None for all."""
    number: int | None = None
    """Its row in table 8 of Kobayashi and Ng (2021); None for an addition."""
    unless: tuple[AnaphorTest, ...] = ()

    def __post_init__(self) -> None:
        if self.name.split() != [self.name]:
            raise ConfigError(f"{self.name!r} cannot name a rule; use one word, such as my-rule")
        if self.window is not None and self.window < 0:
            raise ConfigError(f"rule {self.name}: the window is negative; give 0 or more, or None")

    def resolve(self, phrase: Phrase, discourse: Discourse) -> Phrase | None:
        """The antecedent of a phrase that has passed the anaphor test."""
        for excluded in self.unless:
            if excluded(phrase, discourse):
                return None
        found = self.antecedent(phrase, Window(discourse, phrase, self.window))
        if found is not None and found.position >= phrase.position:
            raise ConfigError(
                f"rule {self.name}: chose an antecedent that does not precede its anaphor; "
                "choose from the window"
            )
        return found
