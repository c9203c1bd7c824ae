"""WebAnno's backslash escapes, and its offsets, which count UTF-16 units."""

from __future__ import annotations

import re

_LETTERS = {"\t": "t", "\n": "n", "\r": "r", "\f": "f"}
_SIGNS = {letter: sign for sign, letter in _LETTERS.items()}
_RESERVED_IN_VALUE = re.compile(r"[\\\[\]|_;*\t\n\r]|->")
_RESERVED_IN_TEXT = re.compile(r"[\\\t\r\f]")
_ESCAPE = re.compile(r"\\([\\\[\]|_;*tnrf]|->)")
_STACKED = re.compile(r"(?:\\.?|[^\\|])+")


def escape_value(value: str) -> str:
    return _RESERVED_IN_VALUE.sub(_escaped, value)


def escape_text(text: str) -> str:
    return _RESERVED_IN_TEXT.sub(_escaped, text)


def unescape(value: str) -> str:
    return _ESCAPE.sub(lambda match: _SIGNS.get(match[1], match[1]), value)


def stacked(cell: str) -> list[str]:
    """The still escaped entries of a cell, one for each annotation on the token."""
    return [] if cell == "_" else _STACKED.findall(cell)


def units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def code_points(text: str, unit_count: int) -> int:
    """How many code points the first so many units of the text make."""
    if text.isascii():
        return unit_count
    encoded = text.encode("utf-16-le", "surrogatepass")
    return len(encoded[: 2 * unit_count].decode("utf-16-le", "surrogatepass"))


def between_sentences(length: int) -> str:
    """The format keeps only the length of the gap. Two or more most often is a paragraph's end."""
    return "\n\n"[:length].ljust(length)


def _escaped(match: re.Match[str]) -> str:
    return "\\" + _LETTERS.get(match[0], match[0])
