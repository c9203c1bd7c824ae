"""Turns words into an encoder's word pieces."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tokenizers import Tokenizer

# A longer word is represented by its first pieces; its token and offsets stay whole.
MOST_PIECES = 8
_MOST_CHARACTERS = 80
_ATTACH_LEFT = frozenset(
    [*".,;:!?)]}%-/'", "...", "'s", "'re", "'ve", "'ll", "'d", "'m", "n't", "'S"]
)
_ATTACH_RIGHT = frozenset("([{$£€#-/")
_QUOTE_REACH = 120


@dataclass(frozen=True)
class SpecialPieces:
    opening: int
    closing: int
    unknown: int


class PieceEncoder:
    """Spacing is inferred from the words, so that tokenised and raw text give the same pieces."""

    def __init__(self, serialised: str, specials: SpecialPieces) -> None:
        self.serialised = serialised
        self.specials = specials
        self._tokenizer: Any = Tokenizer.from_str(serialised)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a text is only text
        self._pieces = lru_cache(maxsize=100_000)(self._split)

    def __call__(self, words: Sequence[str]) -> list[tuple[int, ...]]:
        pieces = []
        attached = False
        quote_until = -1
        for at, word in enumerate(words):
            closes = word == '"' and at <= quote_until
            if word == '"':
                quote_until = -1 if closes else at + _QUOTE_REACH
            space = "" if attached or closes or word in _ATTACH_LEFT else " "
            pieces.append(self._pieces(space + word[:_MOST_CHARACTERS]))
            attached = word in _ATTACH_RIGHT or (word == '"' and not closes)
        return pieces

    def _split(self, word: str) -> tuple[int, ...]:
        ids = self._tokenizer.encode(word, add_special_tokens=False).ids
        return tuple(ids[:MOST_PIECES]) or (self.specials.unknown,)
