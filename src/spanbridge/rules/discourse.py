"""A document as the rules see it, and the stretch of it in which they look for an antecedent."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property

from spanbridge.document import Document
from spanbridge.errors import InputError
from spanbridge.rules.knowledge import Knowledge
from spanbridge.rules.phrases import Phrase, list_dependents, read_phrases

REACH = 150
"""The most mentions that one search looks at. It keeps the cost linear in any text."""

Key = Callable[[Phrase, "Discourse"], Hashable]


class Discourse:
    """A document's phrases, with indexes that are built when a rule first asks for them."""

    def __init__(self, document: Document, knowledge: Knowledge) -> None:
        if document.syntax is None:
            raise InputError(
                f"{document.id}: the rules need syntax; parse it with a model, or give CoNLL-U"
            )
        self.document = document
        self.knowledge = knowledge
        self.syntax = document.syntax
        self.words = [word.lower() for word in document.words]
        self.dependents = list_dependents(self.syntax)
        self.phrases = read_phrases(document, self.syntax, self.words, self.dependents)
        self._indexes: dict[Key, dict[Hashable, list[Phrase]]] = {}
        self._leaders: dict[Key, list[Phrase | None]] = {}

    def text(self, phrase: Phrase) -> str:
        """Its lower-case words, one space apart."""
        return " ".join(self.words[phrase.first : phrase.stop])

    def children(self, token: int, relation: str) -> list[int]:
        """The token's dependents with exactly this relation."""
        return [at for at in self.dependents[token] if self.syntax.relations[at] == relation]

    def preposition(self, phrase: Phrase) -> str:
        """The preposition whose object the phrase is, if any."""
        markers = self.children(phrase.head, "case")
        return self.words[markers[0]] if markers and markers[0] < phrase.head else ""

    def index(self, key: Key) -> dict[Hashable, list[Phrase]]:
        """The phrases in order, grouped by a module-level function."""
        if key not in self._indexes:
            groups: dict[Hashable, list[Phrase]] = {}
            for phrase in self.phrases:
                groups.setdefault(key(phrase, self), []).append(phrase)
            self._indexes[key] = groups
        return self._indexes[key]

    def leaders(self, test: Key) -> list[Phrase | None]:
        """For each phrase, the earlier one that passes the test and is the most salient."""
        if test not in self._leaders:
            leaders: list[Phrase | None] = []
            best: Phrase | None = None
            for phrase in self.phrases:
                leaders.append(best)
                if test(phrase, self) and (
                    best is None or self.salience[phrase.entity] >= self.salience[best.entity]
                ):
                    best = phrase
            self._leaders[test] = leaders
        return self._leaders[test]

    @cached_property
    def salience(self) -> Counter[int]:
        """How often the document mentions each entity."""
        return Counter(phrase.entity for phrase in self.phrases)


def head_lemma(phrase: Phrase, discourse: Discourse) -> str:
    return phrase.lemma


def position_of(phrase: Phrase) -> int:
    return phrase.position


class Window:
    """The possible antecedents of one anaphor. Iterating gives them nearest first.

    They precede it in mention order, lie in its sentence or the `sentences` before it (None for
    no limit), and neither overlap it nor belong to its entity.
    """

    __slots__ = ("_earliest", "_rank", "anaphor", "discourse")

    def __init__(self, discourse: Discourse, anaphor: Phrase, sentences: int | None) -> None:
        self.discourse = discourse
        self.anaphor = anaphor
        self._earliest = 0 if sentences is None else anaphor.sentence - sentences
        self._rank = bisect_left(discourse.phrases, anaphor.position, key=position_of)

    def __iter__(self) -> Iterator[Phrase]:
        return self._before(self.discourse.phrases, self._rank)

    def having(self, key: Key, value: Hashable) -> Iterator[Phrase]:
        """Those for which `key` gives `value`, through an index and so from any distance."""
        group = self.discourse.index(key).get(value, [])
        return self._before(group, bisect_left(group, self.anaphor.position, key=position_of))

    def with_head(self, lemma: str) -> Iterator[Phrase]:
        return self.having(head_lemma, lemma)

    def most_salient(self, test: Key) -> Phrase | None:
        """Of those that pass the test, the most often mentioned; ties go to the nearer one."""
        if self._earliest <= 0:
            leader = self.discourse.leaders(test)[self._rank]
            if leader is None or leader.stop <= self.anaphor.first:
                return leader
        return max(
            (phrase for phrase in self if test(phrase, self.discourse)),
            key=lambda phrase: self.discourse.salience[phrase.entity],
            default=None,
        )

    def _before(self, phrases: list[Phrase], stop: int) -> Iterator[Phrase]:
        start, entity = self.anaphor.first, self.anaphor.entity
        for at in range(stop - 1, max(stop - REACH, 0) - 1, -1):
            phrase = phrases[at]
            if phrase.sentence < self._earliest:
                return
            if phrase.stop <= start and phrase.entity != entity:
                yield phrase


def first(phrases: Iterable[Phrase]) -> Phrase | None:
    return next(iter(phrases), None)
