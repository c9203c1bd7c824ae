"""The document model: frozen values, with half-open spans of code points."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Any

Span = tuple[int, int]

ROOT = -1
GOLD = "gold"
MODEL = "model"


@dataclass(frozen=True, slots=True)
class Mention:
    """A span of the text that refers to something. Mentions with one `entity` corefer."""

    start: int
    end: int
    text: str
    entity: int
    type: str | None = None
    clausal: bool = False
    """A markable that its corpus does not count as a mention (ISNotes' `mention="no"`)."""
    parts: tuple[Span, ...] = ()
    """The pieces of a discontinuous mention, which `start` and `end` enclose; else empty."""

    @property
    def span(self) -> Span:
        return (self.start, self.end)


@dataclass(frozen=True, slots=True)
class Alternative:
    """A runner-up antecedent, with the probability that it would be the right link."""

    antecedent: Mention
    score: float


@dataclass(frozen=True, slots=True)
class Link:
    """A bridging link. `source` is `model`, `rule:<name>` or `gold`."""

    anaphor: Mention
    antecedent: Mention
    score: float = 1.0
    types: tuple[str, ...] = ()
    source: str = GOLD
    alternatives: tuple[Alternative, ...] = ()


@dataclass(frozen=True, slots=True)
class Syntax:
    """Universal Dependencies, one entry a token. A head is a token of the document, or ROOT."""

    upos: tuple[str, ...]
    xpos: tuple[str, ...]
    heads: tuple[int, ...]
    relations: tuple[str, ...]

    def head_of(self, first: int, stop: int) -> int:
        """The head token of the token range `first:stop`: its first word governed from outside."""
        outward = [at for at in range(first, stop) if not first <= self.heads[at] < stop]
        for at in outward:
            if self.upos[at] in ("NOUN", "PROPN", "PRON", "NUM"):
                return at
        content = [at for at in outward if self.upos[at] not in ("PUNCT", "DET", "ADP", "PART")]
        return (content or outward or [stop - 1])[0]


@dataclass(frozen=True, slots=True)
class Passage:
    """What a resolver is given. It has no place for entities, types or links, so none can leak.

    Empty `tokens` or `sentences` are found by the resolver; so are `spans` and `syntax` if None.
    """

    text: str
    id: str = "document"
    tokens: tuple[Span, ...] = ()
    sentences: tuple[Span, ...] = ()
    spans: tuple[Span, ...] | None = None
    syntax: Syntax | None = None


@dataclass(frozen=True)
class Document:
    """A text with its annotation, gold or predicted.

    `tokens` are offsets into `text` and `sentences` are ranges of tokens; raw text has neither.
    `mentions` are in (start, end) order and `links` in the order of their anaphors.
    """

    id: str
    text: str
    tokens: tuple[Span, ...] = ()
    sentences: tuple[Span, ...] = ()
    mentions: tuple[Mention, ...] = ()
    links: tuple[Link, ...] = ()
    syntax: Syntax | None = None
    speakers: tuple[str, ...] = ()
    """One name a token, or empty."""
    origin: Any = field(default=None, compare=False, repr=False)
    """What a reader kept so that its format's writer can restore the other columns and comments."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(self.text[start:end] for start, end in self.tokens)

    @cached_property
    def entities(self) -> dict[int, tuple[Mention, ...]]:
        """The mentions of each entity, in text order."""
        chains: dict[int, list[Mention]] = {}
        for mention in self.mentions:
            chains.setdefault(mention.entity, []).append(mention)
        return {entity: tuple(chain) for entity, chain in chains.items()}

    @cached_property
    def sentence_of_token(self) -> tuple[int, ...]:
        return tuple(
            number
            for number, (first, stop) in enumerate(self.sentences)
            for _ in range(first, stop)
        )

    @cached_property
    def mention_tokens(self) -> tuple[Span, ...]:
        """The token range of each mention."""
        return tuple(token_ranges(self.tokens, (mention.span for mention in self.mentions)))

    def passage(self, *, mentions: bool = False, syntax: bool = False) -> Passage:
        """The text, tokens and sentences; on request the mentions' bare spans, or the syntax."""
        spans = sorted({mention.span for mention in self.mentions if not mention.clausal})
        return Passage(
            text=self.text,
            id=self.id,
            tokens=self.tokens,
            sentences=self.sentences,
            spans=tuple(spans) if mentions else None,
            syntax=self.syntax if syntax else None,
        )

    def _repr_html_(self) -> str:
        """Jupyter's hook. The viewer is a layer above this module, so it is found by name."""
        html: str = import_module("spanbridge.view").notebook_html(self)
        return html


def token_ranges(tokens: Sequence[Span], spans: Iterable[Span]) -> list[Span]:
    """For each character span, the range of the tokens that it touches."""
    starts = [start for start, _ in tokens]
    ends = [end for _, end in tokens]
    return [(bisect_right(ends, start), bisect_left(starts, end)) for start, end in spans]
