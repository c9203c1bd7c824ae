"""Turns what a reader finds (words, spans and keys of its own choosing) into a valid Document."""

from __future__ import annotations

import io
import warnings
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from spanbridge.document import GOLD, Document, Link, Mention, Span, Syntax
from spanbridge.errors import InputError, SpanbridgeWarning, located
from spanbridge.formats.tokens import merged

STANDARD_INPUT = "<stdin>"


def fallback_id(source: str, number: int = 1) -> str:
    """The id of a document that names none: `notes` for `a/notes.txt.gz`, then `notes-2`."""
    if number > 1:
        return f"{fallback_id(source)}-{number}"
    if source in ("", STANDARD_INPUT):
        return "stdin" if source else "document"
    return PurePath(source.removesuffix(".gz")).stem


def warn(source: str, line: int | None, message: str) -> None:
    warnings.warn(located(source, line, message), SpanbridgeWarning, stacklevel=2)


def is_redacted(words: Sequence[str]) -> bool:
    """Whether the words were replaced with underscores, as GUM does with texts from Reddit."""
    return len(words) >= 10 and sum(not word.strip("_") for word in words) > 0.9 * len(words)


def raising(results: Iterable[Document | InputError]) -> Iterator[Document]:
    """The documents of a reader that goes on after a bad one, stopping at the first instead."""
    for result in results:
        if isinstance(result, InputError):
            raise result
        yield result


def split_lines(text: str) -> Iterator[str]:
    """Lines with their ends. Unlike `str.splitlines`, only CR, LF and CRLF end one."""
    return iter(io.StringIO(text, newline=""))


@dataclass(frozen=True, slots=True)
class _Markable:
    parts: tuple[Span, ...]
    type: str | None
    clausal: bool


@dataclass(frozen=True, slots=True)
class _Edge:
    anaphor: Hashable
    antecedent: Hashable
    types: tuple[str, ...]
    score: float
    source: str
    line: int | None


class DocumentBuilder:
    """Collects a document piece by piece.

    Without `text`, `add_sentence` makes the text: a space between words, a newline between
    sentences. With it, set `tokens` and `sentences` directly, or leave them empty. Mentions and
    entities are known by any hashable keys, and a link may be added before its mentions.
    """

    def __init__(self, id: str, source: str, text: str = "") -> None:
        self.id = id
        self.source = source
        self.tokens: list[Span] = []
        self.sentences: list[Span] = []
        self.speakers: list[str] = []
        self._pieces = [text]
        self._length = len(text)
        self._markables: dict[Hashable, _Markable] = {}
        self._parents: dict[Hashable, Hashable] = {}
        self._edges: list[_Edge] = []
        self._dropped: dict[str, list[int | None]] = {}

    def __contains__(self, mention_key: Hashable) -> bool:
        return mention_key in self._markables

    def add_sentence(
        self,
        words: Sequence[str],
        *,
        gaps: Sequence[str] | None = None,
        speakers: Sequence[str] = (),
        line: int | None = None,
    ) -> int:
        """Append a sentence and return its first token's index. `gaps` precede each word."""
        first = len(self.tokens)
        place = f"sentence {len(self.sentences) + 1}"
        if speakers and len(speakers) != len(words):
            raise self.error(
                line,
                f"{place} has {len(words)} tokens and {len(speakers)} speakers; give one a token",
            )
        for at, word in enumerate(words):
            if not word:
                raise self.error(line, f"{place}, token {at + 1} is empty; remove it")
            gap = gaps[at] if gaps is not None else " " if at else "\n" if first else ""
            self.add_text(gap + word)
            self.tokens.append((self._length - len(word), self._length))
        if words:
            self.sentences.append((first, len(self.tokens)))
            self.speakers.extend(speakers or [""] * len(words))
        return first

    def add_text(self, text: str) -> None:
        """Append text that belongs to no token."""
        self._pieces.append(text)
        self._length += len(text)

    def add_mention(
        self,
        key: Hashable,
        ranges: Iterable[Span],
        *,
        entity: Hashable | None = None,
        type: str | None = None,
        clausal: bool = False,
        line: int | None = None,
    ) -> None:
        """Add a mention by its half-open token ranges: one, or several if it is discontinuous."""
        ranges = merged(ranges)
        for first, stop in ranges:
            if not 0 <= first < stop <= len(self.tokens):
                raise self.error(
                    line,
                    f"a mention covers tokens {first} to {stop - 1}, but the document has "
                    f"tokens 0 to {len(self.tokens) - 1}; correct its span",
                )
        spans = [(self.tokens[first][0], self.tokens[stop - 1][1]) for first, stop in ranges]
        self.add_span(key, spans, entity=entity, type=type, clausal=clausal, line=line)

    def add_span(
        self,
        key: Hashable,
        spans: Iterable[Span],
        *,
        entity: Hashable | None = None,
        type: str | None = None,
        clausal: bool = False,
        line: int | None = None,
    ) -> None:
        """Add a mention by its character spans. With no `entity` it corefers with nothing yet."""
        parts = tuple(merged(spans))
        if not parts:
            raise self.error(line, "a mention has no span; correct or remove it")
        for start, end in parts:
            if not 0 <= start < end <= self._length:
                raise self.error(
                    line,
                    f"a mention spans {start} to {end}, which is not a stretch of the text's "
                    f"{self._length} characters; correct its span",
                )
        if key in self._markables:
            raise self.error(line, f"two mentions have the id {key}; rename one")
        self._markables[key] = _Markable(parts, type or None, clausal)
        if entity is not None:
            self._parents[self._root(("mention", key))] = self._root(("entity", entity))

    def corefer(self, one: Hashable, other: Hashable) -> None:
        """Put two mentions, and all that corefer with either, into one entity."""
        self._parents[self._root(("mention", one))] = self._root(("mention", other))

    def add_link(
        self,
        anaphor: Hashable,
        antecedent: Hashable,
        types: Iterable[str] = (),
        *,
        score: float = 1.0,
        source: str = GOLD,
        line: int | None = None,
    ) -> None:
        """Add a link between two mention keys. One that cannot be used is dropped and counted."""
        self._edges.append(_Edge(anaphor, antecedent, tuple(types), score, source, line))

    def drop(self, what: str, line: int | None = None) -> None:
        """Count something left out, in the plural: "mentions without text". `build` warns once."""
        self._dropped.setdefault(what, []).append(line)

    def error(self, line: int | None, message: str) -> InputError:
        return InputError(located(self.source, line, message))

    def build(self, *, syntax: Syntax | None = None, origin: Any = None) -> Document:
        """The document, with its entities numbered from 0 in order of first mention."""
        text = "".join(self._pieces)
        mentions = self.mentions()
        links = self._links(mentions)
        for what, lines in self._dropped.items():
            warn(self.source, lines[0], f"left out of {self.id}: {what} ({len(lines)})")
        return Document(
            id=self.id,
            text=text,
            tokens=tuple(self.tokens),
            sentences=tuple(self.sentences),
            mentions=tuple(mentions.values()),
            links=links,
            syntax=syntax,
            speakers=tuple(self.speakers) if any(self.speakers) else (),
            origin=origin,
        )

    def mentions(self) -> dict[Hashable, Mention]:
        """The mention that each key stands for, in text order."""
        text = "".join(self._pieces)
        numbers: dict[Hashable, int] = {}
        mentions = {}
        for key, markable in sorted(
            self._markables.items(), key=lambda item: (item[1].parts[0][0], item[1].parts[-1][1])
        ):
            parts = markable.parts
            start, end = parts[0][0], parts[-1][1]
            mentions[key] = Mention(
                start,
                end,
                text[start:end],
                numbers.setdefault(self._root(("mention", key)), len(numbers)),
                markable.type,
                markable.clausal,
                parts if len(parts) > 1 else (),
            )
        return mentions

    def _links(self, mentions: dict[Hashable, Mention]) -> tuple[Link, ...]:
        order = {key: at for at, key in enumerate(mentions)}
        links: dict[tuple[int, int], Link] = {}
        for edge in self._edges:
            anaphor, antecedent = mentions.get(edge.anaphor), mentions.get(edge.antecedent)
            if anaphor is None or antecedent is None:
                self.drop("links to a mention that does not exist", edge.line)
            elif anaphor.entity == antecedent.entity:
                self.drop("links from an entity to itself", edge.line)
            else:
                pair = (order[edge.anaphor], order[edge.antecedent])
                earlier = links[pair].types if pair in links else ()
                types = tuple(dict.fromkeys(earlier + edge.types))
                links[pair] = Link(anaphor, antecedent, edge.score, types, edge.source)
        return tuple(links[pair] for pair in sorted(links, key=lambda pair: pair[0]))

    def _root(self, node: Hashable) -> Hashable:
        root = node
        while (parent := self._parents.get(root, root)) != root:
            root = parent
        while node != root:
            self._parents[node], node = root, self._parents[node]
        return root
