"""Splits raw text into tokens, blind to how it was wrapped, quoted or saved."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from spanbridge.document import Span

_QUOTES = dict.fromkeys("‘’‚‛ʼ´", "'") | dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("‐‑", "-")
_PLAIN = str.maketrans(_QUOTES)
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\u2060\ufeff\ud800-\udfff]")
# spaCy's affix patterns take quadratic time on very long runs, so those become one token.
_LONG_RUN = re.compile(r"(?<![^ ])[^ ]{200,}")
_BLOCK = 50_000
_MOST_LEXEMES = 300_000


def plain_word(word: str) -> str:
    """The form that the network sees: composed accents, straight quotes, no invisible marks."""
    if word.isascii():
        return word
    composed = unicodedata.normalize("NFKC", word.translate(_PLAIN))
    return "".join(char for char in composed if unicodedata.category(char) not in ("Cf", "Cs"))


def tokenise(text: str) -> list[Span]:
    """The offsets of the tokens of `text`; white space is in none."""
    # Same length as the text, so that offsets carry over.
    plain = _BLANK.sub(" ", text.translate(_PLAIN))
    tokens: list[Span] = []
    position = 0
    for run in _LONG_RUN.finditer(plain):
        _add_tokens(plain, position, run.start(), tokens)
        tokens.append(run.span())
        position = run.end()
    _add_tokens(plain, position, len(plain), tokens)
    return tokens


def split_at(tokens: Sequence[Span], spans: Iterable[Span]) -> list[Span]:
    """Split the tokens inside which a span starts or ends."""
    edges = sorted({edge for span in spans for edge in span})
    return [
        part
        for start, end in tokens
        for part in pairwise(
            [start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]
        )
    ]


def _add_tokens(plain: str, start: int, stop: int, tokens: list[Span]) -> None:
    while start < stop:
        space = plain.find(" ", start + _BLOCK, stop)
        end = stop if space < 0 else space
        if len(_tokenizer().vocab) > _MOST_LEXEMES:
            _tokenizer.cache_clear()  # its vocabulary would grow with the corpus
        columns = _tokenizer()(plain[start:end]).to_array(["IDX", "LENGTH"]).tolist()
        tokens += [(start + at, start + at + n) for at, n in columns if plain[start + at] != " "]
        start = end


@cache
def _tokenizer() -> Any:
    from spacy.lang.en import English
    from spacy.tokenizer import Tokenizer
    from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
    from spacy.vocab import Vocab

    defaults = English.Defaults
    # A line may wrap after a hyphen, and a letter may end in a combining accent.
    suffixes = [*(defaults.suffixes or ()), r"(?<=\w)-", r"(?<=[\u0300-\u036f])[.-]"]
    infixes = [*(defaults.infixes or ()), r"(?<=[\u0300-\u036f])-(?=\w)"]
    return Tokenizer(
        Vocab(),
        rules=defaults.tokenizer_exceptions,
        prefix_search=compile_prefix_regex(defaults.prefixes or ()).search,
        suffix_search=compile_suffix_regex(suffixes).search,
        infix_finditer=compile_infix_regex(infixes).finditer,
        # No affix applies to plain letters, and trying them all is most of the cost.
        token_match=re.compile(r"[A-Za-z]+\Z").match,
        max_cache_size=100_000,
        url_match=defaults.url_match,
    )
