"""The columns of Universal Anaphora, and how values are spelled inside a cell."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote, unquote

COLUMNS = (
    *("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"),
    *("IDENTITY", "BRIDGING", "DISCOURSE_DEIXIS", "REFERENCE", "NOM_SEM"),
)

_RESERVED = re.compile(r"[\s()|=;%]")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: Mapping[str, str]
    speaker: str

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "_")


def attributes(piece: str) -> dict[str, str]:
    """`A=1|B=2` as a dict, with the values still escaped."""
    pairs = (pair.partition("=") for pair in piece.split("|"))
    return {key: value for key, sign, value in pairs if sign}


def bracketed_attributes(cell: str) -> list[dict[str, str]]:
    """The attributes of each annotation in a cell, however its brackets are closed."""
    return [attributes(piece) for piece in re.split(r"[()]", cell) if "=" in piece]


def escape_label(label: str) -> str:
    return _RESERVED.sub(lambda match: quote(match[0]), label)


def unescape_label(value: str) -> str:
    return unquote(value)


def usual_gap(*, ends_sentence: bool, ends_document: bool) -> str:
    """What follows a token whose MISC column does not say."""
    return "" if ends_document else "\n" if ends_sentence else " "
