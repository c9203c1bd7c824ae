"""Which named places and organisations are parts of which, from WordNet's part-holonyms."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from spanbridge.lexicon.tables import PACKAGED, read_rows

PLACES_FILE = "places.tsv"


def wholes_of(name: str, folder: Path = PACKAGED) -> list[str]:
    """The lower-case names of all that holds this one: "lyon" gives "france" and "europe"."""
    return _table(folder).get(name, [])


@cache
def _table(folder: Path) -> dict[str, list[str]]:
    return {row[0]: row[1:] for row in read_rows(folder / PLACES_FILE)}
