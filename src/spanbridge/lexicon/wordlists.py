"""The word lists that the rules consult, as lower-case lemmas."""

from __future__ import annotations


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
