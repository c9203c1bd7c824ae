"""The endless, shuffled, resumable stream of training segments, and the held-out ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from spanbridge.errors import InputError
from spanbridge.pretraining.config import DataConfig
from spanbridge.pretraining.corpus import Corpus, Integers, id_hash
from spanbridge.pretraining.randomness import Draw, generator
from spanbridge.pretraining.segments import Segment, Segmenter

HELD_OUT_PER_ARTICLE = 8


@dataclass(frozen=True)
class Position:
    """The pool that starts after `row` rows of this epoch has given `taken` segments."""

    epoch: int = 0
    row: int = 0
    taken: int = 0


def is_held_out(article_id: str, share: float) -> bool:
    return id_hash(article_id) < share * 2**64


class SegmentStream:
    """Reads the shards in a new order each epoch, and shuffles one pool of segments at a time."""

    def __init__(
        self, corpus: Corpus, segmenter: Segmenter, config: DataConfig, seed: int, start: Position
    ) -> None:
        self._corpus, self._segmenter, self._config, self._seed = corpus, segmenter, config, seed
        self._pools = self._read_pools(start.epoch, start.row)
        _, self._pool = next(self._pools)
        self.position = start

    def take(self, count: int) -> list[tuple[int, Segment]]:
        """The next segments, each with its epoch."""
        taken: list[tuple[int, Segment]] = []
        while len(taken) < count:
            if self.position.taken >= len(self._pool):
                self._pool.clear()  # or two pools would be held at once
                self.position, self._pool = next(self._pools)
            first = self.position.taken
            part = self._pool[first : first + count - len(taken)]
            taken += [(self.position.epoch, segment) for segment in part]
            self.position = replace(self.position, taken=first + len(part))
        return taken

    def has_links(self) -> bool:
        """Whether any link of the present pool lies inside a segment."""
        return any(len(segment.links) for segment in self._pool)

    def piece_counts(self, vocabulary_size: int) -> Integers:
        """How often each piece occurs in the present pool."""
        pieces = np.concatenate([segment.pieces[1:-1] for segment in self._pool])
        return np.bincount(pieces, minlength=vocabulary_size)

    def _read_pools(self, epoch: int, row: int) -> Iterator[tuple[Position, list[Segment]]]:
        share = self._config.held_out_share
        while True:
            shards = len(self._corpus.shards)
            order = generator(self._seed, Draw.SHARD_ORDER, epoch).permutation(shards).tolist()
            pool: list[Segment] = []
            for passed, article in self._corpus.articles(
                order, lambda article_id: not is_held_out(article_id, share), row
            ):
                pool += self._segmenter.cut(article)
                if len(pool) >= self._config.shuffle_segments:
                    yield self._shuffled(pool, epoch, row)
                    pool, row = [], passed
            if pool:
                yield self._shuffled(pool, epoch, row)
            elif row == 0:
                raise InputError(
                    f"{self._corpus.folder}: every article is held out; "
                    "lower data.held_out_share or label more text"
                )
            epoch, row = epoch + 1, 0

    def _shuffled(
        self, pool: list[Segment], epoch: int, row: int
    ) -> tuple[Position, list[Segment]]:
        generator(self._seed, Draw.POOL_ORDER, epoch, row).shuffle(pool)
        return Position(epoch, row), pool


def held_out_segments(corpus: Corpus, segmenter: Segmenter, config: DataConfig) -> list[Segment]:
    """A few segments of each held-out article, the same whatever the run's seed."""
    chosen: list[Segment] = []
    if config.held_out_share == 0:
        return chosen
    for _, article in corpus.articles(
        range(len(corpus.shards)), lambda article_id: is_held_out(article_id, config.held_out_share)
    ):
        segments = list(segmenter.cut(article))
        generator(0, Draw.HELD_OUT, id_hash(article.id)).shuffle(segments)
        chosen += segments[:HELD_OUT_PER_ARTICLE]
        if len(chosen) >= config.held_out_segments:
            break
    return chosen[: config.held_out_segments]
