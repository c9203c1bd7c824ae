"""Inline notation: one text a line, as in `[A bicycle|o1] fell. [The chain|o>1mer] came off.`"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from spanbridge.document import Document, Link, Mention
from spanbridge.errors import InputError, located

_SIGNATURE = "# spanbridge inline"
_VERSION = "1"
_TYPES = {
    "p": "person",
    "l": "place",
    "g": "organization",
    "o": "object",
    "e": "event",
    "t": "time",
    "a": "abstract",
    "s": "substance",
    "n": "animal",
    "f": "plant",
}
_SUBTYPES = {
    "ass": "entity-associative",
    "mer": "entity-meronomy",
    "pro": "entity-property",
    "res": "entity-resultative",
    "rel": "comparison-relative",
    "sen": "comparison-sense",
    "tim": "comparison-time",
    "mem": "set-member",
    "sub": "set-subset",
    "int": "set-span-interval",
    "oth": "other",
}
_ESCAPES = {"\\n": "\n\n", "\\[": "[", "\\]": "]", "\\|": "|", "\\\\": "\\"}
_PIECE = re.compile(r"\|[^\[\]|]*\]|\\.?|[\[\]|]|[^\[\]|\\]+")
_LABEL = re.compile(r"([a-z])([0-9]{1,6})?(?:>([0-9]{1,6})([a-z+]+))?")


class _NotationError(Exception):
    """A fault in one text; `read` adds the file and the line."""


@dataclass(frozen=True, slots=True)
class _Bracket:
    start: int
    end: int
    type: str
    number: int | None
    antecedent: int | None
    subtypes: tuple[str, ...]


def looks_like(text: str) -> bool:
    return text.startswith(_SIGNATURE)


def read(text: str, source: str) -> Iterator[Document]:
    """One document a line, named `<file stem>-<line number>`, without tokens or sentences."""
    header, *lines = (line.strip() for line in text.split("\n"))
    if not looks_like(header):
        raise InputError(located(source, 1, f"no header; begin with '{_SIGNATURE} {_VERSION}'"))
    version = header.removeprefix(_SIGNATURE).strip()
    if version != _VERSION:
        message = f"inline version '{version}' is unknown; write {_VERSION}, or upgrade spanbridge"
        raise InputError(located(source, 1, message))
    stem = PurePath(source).stem
    for number, line in enumerate(lines, start=2):
        if not line or line.startswith("#"):
            continue
        try:
            document = _document(f"{stem}-{number}", *_strip_brackets(line))
        except _NotationError as fault:
            raise InputError(located(source, number, str(fault))) from None
        yield document


def _strip_brackets(line: str) -> tuple[str, list[_Bracket]]:
    text = ""
    opened: list[tuple[int, int]] = []
    brackets: dict[tuple[int, int], _Bracket] = {}
    for match in _PIECE.finditer(line):
        piece, column = match[0], match.start() + 1
        if piece == "[":
            opened.append((len(text), column))
        elif piece[0] in "|]":
            if len(piece) == 1 or not opened:
                raise _NotationError(
                    f"stray '{piece}' at column {column}; write a mention as [text|label], "
                    "or put a backslash before a literal sign"
                )
            start, _ = opened.pop()
            words = text[start:]
            if not words or words != words.strip():
                raise _NotationError(
                    f"the mention closed at column {column} is empty or has a space at an edge; "
                    "put the brackets directly around its words"
                )
            if (start, len(text)) in brackets:
                raise _NotationError(f"'{_brief(words)}' is bracketed twice; remove one pair")
            brackets[start, len(text)] = _bracket(start, len(text), piece[1:-1])
        elif piece[0] == "\\":
            if piece not in _ESCAPES:
                known = " ".join(_ESCAPES)
                raise _NotationError(f"unknown escape at column {column}; use one of {known}")
            text += _ESCAPES[piece]
        else:
            text += piece
    if opened:
        raise _NotationError(f"'[' at column {opened[-1][1]} is never closed; end it with |label]")
    return text, [brackets[span] for span in sorted(brackets)]


def _bracket(start: int, end: int, label: str) -> _Bracket:
    match = _LABEL.fullmatch(label)
    if match is None:
        raise _NotationError(f"bad label '{label}'; write it like o, o1, o>1mer or o2>1mem+sen")
    letter, number, antecedent, codes = match.groups()
    if letter not in _TYPES:
        raise _NotationError(f"unknown entity type in '{label}'; use one of {' '.join(_TYPES)}")
    subtypes = codes.split("+") if codes else []
    if not all(code in _SUBTYPES for code in subtypes):
        raise _NotationError(f"unknown subtype in '{label}'; use one of {' '.join(_SUBTYPES)}")
    return _Bracket(
        start,
        end,
        _TYPES[letter],
        int(number) if number else None,
        int(antecedent) if antecedent else None,
        tuple(_SUBTYPES[code] for code in subtypes),
    )


def _document(name: str, text: str, brackets: list[_Bracket]) -> Document:
    mentions: list[Mention] = []
    links: list[Link] = []
    entities: dict[int, int] = {}
    latest: dict[int, Mention] = {}
    for at, bracket in enumerate(brackets):
        # Negative keys give each unnumbered mention an entity of its own.
        key = -1 - at if bracket.number is None else bracket.number
        entity = entities.setdefault(key, len(entities))
        words = text[bracket.start : bracket.end]
        mention = Mention(bracket.start, bracket.end, words, entity, bracket.type)
        if bracket.antecedent is not None:
            if bracket.antecedent == key or bracket.antecedent not in latest:
                raise _NotationError(
                    f"'{_brief(words)}' cannot link to entity {bracket.antecedent}; "
                    "give the number of another entity, mentioned earlier on the line"
                )
            links.append(Link(mention, latest[bracket.antecedent], types=bracket.subtypes))
        latest[key] = mention
        mentions.append(mention)
    return Document(name, text, mentions=tuple(mentions), links=tuple(links))


def _brief(words: str) -> str:
    return " ".join(words.split())[:60]
