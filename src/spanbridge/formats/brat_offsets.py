"""Checks brat's offsets against the words that they quote, and repairs those of a re-saved text."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, product
from unicodedata import combining, normalize

from spanbridge.document import Span
from spanbridge.errors import InputError, located
from spanbridge.formats.assembly import warn


@dataclass(frozen=True, slots=True)
class TextBound:
    id: str
    type: str
    fragments: tuple[Span, ...]
    quote: str
    line: int

    def covered(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.fragments)

    def in_range(self, text: str) -> bool:
        return all(0 <= start <= end <= len(text) for start, end in self.fragments)

    def fits(self, text: str) -> bool:
        quoted = _words(self.quote)
        return self.in_range(text) and (not quoted or quoted == _words(self.covered(text)))


@dataclass(frozen=True, slots=True)
class _Counting:
    """A way to count a text's characters that differs from one a code point."""

    line_end: int | None
    utf16: bool
    composed: bool
    byte_order_mark: bool

    def describe(self) -> str:
        ways = {
            "LF line ends": self.line_end == 1,
            "CRLF line ends": self.line_end == 2,
            "UTF-16 units": self.utf16,
            "composed accents": self.composed,
            "a byte-order mark": self.byte_order_mark,
        }
        return " and ".join(way for way, used in ways.items() if used)

    def move(self, bounds: Sequence[TextBound], text: str) -> list[TextBound]:
        widths = (self._width(character) for character in text)
        counted = list(accumulate(widths, initial=int(self.byte_order_mark)))

        def position(offset: int) -> int:
            at = bisect_left(counted, offset)
            while self.composed and at < len(text) and combining(text[at]):
                at += 1
            return at

        def moved(span: Span) -> Span:
            return (position(span[0]), position(span[1]))

        return [replace(each, fragments=tuple(map(moved, each.fragments))) for each in bounds]

    def _width(self, character: str) -> int:
        if self.line_end and character in "\r\n":
            return self.line_end if character == "\n" else 0
        if self.composed and combining(character):
            return 0
        return 2 if self.utf16 and character > "\uffff" else 1


def locate(bounds: Sequence[TextBound], text: str, source: str) -> Sequence[TextBound]:
    """The annotations with offsets into `text` as it is, under which every quote is right."""
    misfit = next((bound for bound in bounds if not bound.fits(text)), None)
    if misfit is None:
        return bounds
    for counting in _countings(text) if misfit.quote else ():
        moved = counting.move(bounds, text)
        if all(bound.fits(text) for bound in moved):
            warn(source, None, f"the offsets count {counting.describe()}; moved to fit the text")
            return moved
    if misfit.in_range(text):
        fault = (
            f"quotes {misfit.quote[:40]!r}, but the text has {misfit.covered(text)[:40]!r} there"
        )
    else:
        fault = f"is not a stretch of the text's {len(text)} characters"
    message = f"{misfit.id} {fault}; restore the .txt file that was annotated, or correct the span"
    raise InputError(located(source, misfit.line, message))


def _countings(text: str) -> Iterator[_Counting]:
    line_ends = [None, *([1 if "\r\n" in text else 2] if "\n" in text else [])]
    utf16 = [False, *([True] if max(text, default="") > "\uffff" else [])]
    composed = [False, *([True] if normalize("NFC", text) != text else [])]
    for mark, accents, units, line_end in product([False, True], composed, utf16, line_ends):
        if line_end or units or accents or mark:
            yield _Counting(line_end, units, accents, mark)


def _words(text: str) -> list[str]:
    return normalize("NFC", text).split()
