"""Noun lemmas: suffix rules, and a table of the WordNet nouns that those rules get wrong."""

from __future__ import annotations

from functools import cache, lru_cache
from pathlib import Path

from spanbridge.lexicon.tables import PACKAGED, read_rows

PLURALS_FILE = "plurals.tsv"


@lru_cache(maxsize=1 << 16)
def noun_lemma(word: str) -> str:
    """The lower-case singular of a word that is used as a noun."""
    lower = word.lower()
    compound, hyphen, last = lower.rpartition("-")
    exceptions = _exceptions(PACKAGED)
    if lower in exceptions:
        return exceptions[lower]
    return compound + hyphen + (exceptions.get(last) or strip_plural(last))


def strip_plural(word: str) -> str:
    """The singular of a lower-case word, if its plural is regular."""
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "is", "'s", "’s")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "ches", "xes", "zzes")):
        return word[:-2]
    return word[:-1]


@cache
def _exceptions(folder: Path) -> dict[str, str]:
    return {row[0]: row[1] for row in read_rows(folder / PLURALS_FILE)}
