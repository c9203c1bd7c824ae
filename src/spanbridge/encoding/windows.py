"""Prepares a passage for the network: tokens, word features and encoder windows."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

import numpy as np

from spanbridge.document import Passage, Span, token_ranges
from spanbridge.encoding import layout
from spanbridge.encoding.arrays import Flags, Floats, Ints, numbered, occurrences
from spanbridge.encoding.pieces import PieceEncoder
from spanbridge.encoding.tokens import plain_word, split_at, tokenise

WORD_FEATURES = 6


@dataclass(frozen=True)
class Window:
    """The words `first:stop`, and the pieces that the encoder reads for them."""

    first: int
    stop: int
    pieces: Ints
    """[1, piece], with special pieces and any context to the left."""
    edges: Ints
    """[word, 2]: where each word's first and last pieces are."""


@dataclass(frozen=True)
class Prepared:
    passage: Passage
    """Always with tokens."""
    words: list[str]
    features: Floats
    """[word, feature]"""
    known_starts: Flags
    """[word]: sentence starts that are given or that the layout forces."""
    likely_starts: Flags
    """[word]: those, and where sentences are not given, a guess from punctuation."""
    spans: Ints | None
    """[mention, 2]: the token ranges of given mentions."""
    windows: list[Window]

    def mentions_in(self, window: Window) -> tuple[slice, Ints]:
        """The given mentions that start in a window, and their ranges clipped to it."""
        assert self.spans is not None
        low, high = np.searchsorted(self.spans[:, 0], [window.first, window.stop]).tolist()
        return slice(low, high), np.minimum(self.spans[low:high], window.stop) - window.first


def prepare(passage: Passage, encode: PieceEncoder, size: int, context: int = 0) -> Prepared:
    """Cut a passage into windows of at most `size` pieces, `context` of them repeated."""
    if not passage.tokens:
        found = tokenise(passage.text)
        found = split_at(found, passage.spans) if passage.spans else found
        passage = replace(passage, tokens=tuple(found), sentences=(), syntax=None)
    text, tokens = passage.text, passage.tokens
    words = [plain_word(text[start:end]) for start, end in tokens]
    known = laid_out = layout.layout_starts(text, tokens)
    if passage.sentences:
        likely = known = np.zeros(len(words), dtype=bool)
        known[[first for first, _ in passage.sentences]] = True
    else:
        likely = known | layout.likely_starts(words, tokens)
    # The encoder cannot see a blank line, so a separator stands in where no full stop does.
    separated = (laid_out if layout.has_paragraphs(text) else known) & ~layout.after_stop(words)
    separated[:1] = False
    spans = None if passage.spans is None else _token_spans(tokens, passage.spans)
    windows = list(_windows(encode(words), separated, likely, encode, size, context))
    return Prepared(passage, words, _features(words, separated), known, likely, spans, windows)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """A crude key that a noun's singular and plural share."""
    word = word.lower()
    if len(word) <= 3:
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    return word[:-1] if word[-1] == "s" and word[-2] not in "su" else word


def _token_spans(tokens: Sequence[Span], spans: Sequence[Span]) -> Ints:
    ranges = np.array(token_ranges(tokens, spans) if tokens else [], dtype=np.int64).reshape(-1, 2)
    # A span of white space alone borrows a neighbouring token.
    ranges[:, 0] = np.minimum(ranges[:, 0], len(tokens) - 1)
    ranges[:, 1] = np.maximum(ranges[:, 1], ranges[:, 0] + 1)
    return ranges


def _features(words: Sequence[str], separated: Flags) -> Floats:
    forms = list(dict.fromkeys(words))
    numbers = numbered(words)
    shapes = np.array([(w[:1].isupper(), w.isupper(), w[:1].isdigit()) for w in forms])
    earlier = occurrences(numbered(map(stem, forms))[numbers])
    columns = [shapes.reshape(-1, 3)[numbers], earlier >= 1, earlier >= 3, separated]
    return np.column_stack(columns).astype(np.float32)


def _windows(
    pieces: list[tuple[int, ...]],
    separated: Flags,
    starts: Flags,
    encode: PieceEncoder,
    size: int,
    context: int,
) -> Iterator[Window]:
    specials = encode.specials
    for at in np.flatnonzero(separated).tolist():
        pieces[at] = (specials.closing, *pieces[at])
    flat = np.fromiter(chain.from_iterable(pieces), dtype=np.int64)
    offsets = np.cumsum([0, *map(len, pieces)])
    edges = np.column_stack([offsets[:-1] + separated, offsets[1:] - 1])
    cuts = np.flatnonzero(starts)
    first = 0
    while first < len(pieces):
        left = int(offsets[np.searchsorted(offsets, offsets[first] - context)])
        stop = _cut(offsets, cuts, first, size - 2 - (int(offsets[first]) - left))
        ids = np.concatenate([[specials.opening], flat[left : offsets[stop]], [specials.closing]])
        yield Window(first, stop, ids[None], edges[first:stop] - left + 1)
        first = stop


def _cut(offsets: Ints, cuts: Ints, first: int, room: int) -> int:
    """End a window at the sentence start that shares the remaining pieces out most evenly."""
    remaining = int(offsets[-1] - offsets[first])
    if remaining <= room:
        return len(offsets) - 1
    furthest = max(first + 1, int(np.searchsorted(offsets, offsets[first] + room, "right")) - 1)
    options = cuts[np.searchsorted(cuts, first, "right") : np.searchsorted(cuts, furthest, "right")]
    if not len(options):
        return furthest
    even = offsets[first] + remaining / math.ceil(remaining / room)
    return int(options[np.abs(offsets[options] - even).argmin()])
