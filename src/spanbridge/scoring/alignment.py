"""Common coordinates for two copies of a text that differ in spacing or typography."""

from __future__ import annotations

import re
import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from spanbridge.document import Document, Span
from spanbridge.errors import InputError

# A double quote is two single ones, so that `` and '' match it however they were tokenised.
_QUOTES = dict.fromkeys("`´‘’‚‛", "'") | dict.fromkeys('"“”„‟', "''")
_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"\\/": "/", "\\*": "*"},
}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_SHOWN_CHARACTERS = 25


@dataclass(frozen=True)
class Ruler:
    """Measures spans of a text along its `content`: the text without its whitespace."""

    content: str
    positions: Sequence[int]

    @classmethod
    def of(cls, text: str, *, fold: bool = False) -> Ruler:
        """With `fold`, quote styles, Penn Treebank escapes and Unicode forms are levelled too."""
        if fold:
            folded = {character: _fold(character) for character in set(text)}
            pieces = [folded[character] for character in text]
            for match in _ESCAPE.finditer(text):
                padding = [""] * (len(match[0]) - 1)
                pieces[match.start() : match.end()] = [_ESCAPES[match[0]], *padding]
        else:
            pieces = ["" if character.isspace() else character for character in text]
        return cls("".join(pieces), array("q", accumulate(map(len, pieces), initial=0)))

    def measure(self, span: Span) -> Span:
        return (self.positions[span[0]], self.positions[span[1]])

    def offset(self, position: int) -> int:
        """The offset in the text of the character at this position of the content."""
        return bisect_right(self.positions, position) - 1

    def string(self, span: Span) -> str:
        """The content of a measured span."""
        return self.content[span[0] : span[1]]


@dataclass(frozen=True)
class Alignment:
    """A gold and a predicted span are the same if their rulers measure them the same."""

    gold: Ruler
    predicted: Ruler


def align(gold: Document, predicted: Document) -> Alignment:
    """Align two copies of a text. Nothing is guessed: any other difference is an InputError."""
    if gold.text == predicted.text:
        ruler = Ruler.of(gold.text)
        return Alignment(ruler, ruler)
    for fold in (False, True):
        alignment = Alignment(Ruler.of(gold.text, fold=fold), Ruler.of(predicted.text, fold=fold))
        if alignment.gold.content == alignment.predicted.content:
            return alignment
    wanted, found = alignment.gold.content, alignment.predicted.content
    position = next(
        (at for at, (a, b) in enumerate(zip(wanted, found, strict=False)) if a != b),
        min(len(wanted), len(found)),
    )
    raise InputError(
        f"document {gold.id}: the texts differ: "
        f"the gold {_describe(gold.text, alignment.gold.offset(position))}, "
        f"the prediction {_describe(predicted.text, alignment.predicted.offset(position))}; "
        "resolve the gold's own text"
    )


def _fold(character: str) -> str:
    plain = unicodedata.normalize("NFKD", _QUOTES.get(character, character))
    return "".join(c for c in plain if not c.isspace() and unicodedata.category(c) != "Cf")


def _describe(text: str, offset: int) -> str:
    rest = text[offset : offset + _SHOWN_CHARACTERS]
    return f"has {rest!r} at character {offset}" if rest else f"ends at character {offset}"
