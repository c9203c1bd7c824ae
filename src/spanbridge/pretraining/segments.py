"""Cuts articles into segments of word pieces, keeping the links that fall inside one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from spanbridge.pretraining.corpus import Article, Integers, id_hash

CACHED_WORDS = 1 << 18


@dataclass(frozen=True)
class Vocabulary:
    """The special pieces, and the ordinary ones from which replacements are drawn."""

    start: int
    end: int
    mask: int
    padding: int
    ordinary: Integers

    @classmethod
    def of(cls, tokenizer: Any) -> Vocabulary:
        return cls(
            tokenizer.cls_token_id,
            tokenizer.sep_token_id,
            tokenizer.mask_token_id,
            tokenizer.pad_token_id,
            np.setdiff1d(np.arange(len(tokenizer)), tokenizer.all_special_ids),
        )


@dataclass(frozen=True)
class Segment:
    """Word `i` is `pieces[edges[i]:edges[i + 1]]`; the first and last piece are special.

    `links` has a row (anaphor, anchor) of word indices for each link. `key` names the segment
    wherever it is in the stream: its article's hash and its first word.
    """

    key: tuple[int, int]
    pieces: NDArray[np.int32]
    edges: NDArray[np.int16]
    links: NDArray[np.int16]

    @property
    def size(self) -> int:
        """The number of pieces that are text."""
        return len(self.pieces) - 2


class Segmenter:
    def __init__(self, tokenizer: Any, length: int, whole_sentences: bool) -> None:
        self.vocabulary = Vocabulary.of(tokenizer)
        self._room = length - 2
        self._whole_sentences = whole_sentences
        self._unknown = tokenizer.unk_token_id or self.vocabulary.padding
        # A copy, so that the tokenizer is saved as it came.
        self._backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._backend.no_padding()
        self._backend.no_truncation()
        self._backend.encode_special_tokens = True  # "[MASK]" in an article is text
        self._pieces = lru_cache(CACHED_WORDS)(self._encode)

    def _encode(self, word: str, after_space: bool) -> list[int]:
        text = f" {word}" if after_space else word
        pieces: list[int] = self._backend.encode(text, add_special_tokens=False).ids
        return pieces[: self._room] or [self._unknown]

    def cut(self, article: Article) -> Iterator[Segment]:
        """Every word goes into exactly one segment."""
        words = list(map(self._pieces, article.words, [False, *article.spaces]))
        edges = np.cumsum([0, *map(len, words)])
        pieces = np.fromiter(chain.from_iterable(words), np.int32, edges[-1])
        links = np.stack([article.anaphors, article.anchors], axis=1)
        links = links[article.anaphors != article.anchors]
        links = links[np.argsort(links[:, 1], kind="stable")]
        anchors = links[:, 1].copy()
        start, end = np.array([[self.vocabulary.start], [self.vocabulary.end]], np.int32)
        article_hash, first = id_hash(article.id), 0
        while first < len(words):
            stop = self._stop(first, edges, article.sentence_starts)
            near = links[slice(*np.searchsorted(anchors, [first, stop]))]
            inside = near[(near[:, 0] >= first) & (near[:, 0] < stop)]
            yield Segment(
                (article_hash, first),
                np.concatenate([start, pieces[edges[first] : edges[stop]], end]),
                (edges[first : stop + 1] - edges[first] + 1).astype(np.int16),
                (inside - first).astype(np.int16),
            )
            first = stop

    def _stop(self, first: int, edges: Integers, sentence_starts: Integers) -> int:
        stop = int(np.searchsorted(edges, edges[first] + self._room, side="right")) - 1
        if self._whole_sentences and stop < len(edges) - 1:
            begun = np.searchsorted(sentence_starts, stop, side="right")
            if begun and sentence_starts[begun - 1] > first:
                return int(sentence_starts[begun - 1])
        return stop
