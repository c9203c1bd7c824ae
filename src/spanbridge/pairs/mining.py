"""Mines noun pairs from a corpus into a folder of shards, and resumes where a run stopped.

A stored row carries a fingerprint of its document. A run skips the documents whose fingerprints
are stored, so resuming, extending and replacing a damaged shard are one and the same thing.
"""

from __future__ import annotations

import hashlib
import os
import sqlite3
import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from spanbridge.document import Document, Passage
from spanbridge.engines import Engine, map_ordered
from spanbridge.errors import InputError, SpanbridgeError, SpanbridgeWarning
from spanbridge.formats import Limits, list_inputs
from spanbridge.pairs import store
from spanbridge.pairs.counts import MinedCounts, aggregate
from spanbridge.pairs.pieces import read_pieces
from spanbridge.pairs.shards import MINED_SCHEMA, mined_row
from spanbridge.progress import progress_bar

Parser = Callable[[Passage], Document]
ErrorHandler = Callable[[SpanbridgeError], None]
_Batch = list[tuple[int, Document]]

SHARD_WORDS = 20_000
_SHARD_PATTERN = "shard-[0-9]*.parquet"


@dataclass(frozen=True)
class ModelParser:
    """A picklable recipe for a parser: `make` is called once a process, if raw text turns up."""

    name: str
    """Recorded in the folder, which then refuses a parser of another name."""
    make: Callable[[], Parser]


def mine(
    inputs: Iterable[str | os.PathLike[str]],
    folder: Path,
    parser: ModelParser | None = None,
    *,
    max_words: int | None = None,
    shard_words: int = SHARD_WORDS,
    limits: Limits = Limits(),  # noqa: B008 (it is frozen)
    engine: Engine = "local",
    workers: int = 1,
    on_error: ErrorHandler | None = None,
    need_pairs: bool = True,
) -> MinedCounts:
    """Add the first `max_words` words of the inputs to the folder, and count all that it holds.

    Without a parser every input needs syntax. With `on_error`, a bad input file is reported to it
    and the others go on. A corpus without pairs is an error, unless `need_pairs` is off.
    """
    inside = folder.resolve()
    files = [path for path in list_inputs(inputs) if inside not in path.resolve().parents]
    settings = {"model": parser.name if parser else None}
    # SQLite keeps an unnamed database on disk, so the set of fingerprints takes no memory.
    with store.claim(folder, "mined", settings), closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE seen (fingerprint INTEGER PRIMARY KEY)")
        shards = _recall(folder, seen)
        number = _number(shards[-1]) if shards else 0
        pieces = read_pieces(files, need_syntax=parser is None, limits=limits, on_error=on_error)
        batches = _batches(pieces, seen, max_words, shard_words)
        mined = map_ordered(partial(_Miner, parser), batches, engine=engine, workers=workers)
        with closing(batches), closing(mined):
            for content in mined:
                number += 1
                shards.append(folder / f"shard-{number:06}.parquet")
                store.write_bytes(shards[-1], content)
        counts = aggregate(shards, folder, need_pairs)
        manifest = {"shards": [path.name for path in shards], **settings, **vars(counts)}
        store.write_json(folder / store.MANIFEST, "mined", manifest)
    return counts


def _number(shard: Path) -> int:
    return int("".join(filter(str.isdecimal, shard.stem)))


def _recall(folder: Path, seen: sqlite3.Connection) -> list[Path]:
    """The sound shards, whose fingerprints go to `seen`. The others are set aside."""
    sound = []
    for path in sorted(folder.glob(_SHARD_PATTERN), key=_number):
        try:
            fingerprints = store.read_shard(path, MINED_SCHEMA)["fingerprint"].to_pylist()
        except InputError as error:
            aside = path.replace(path.with_suffix(".damaged"))
            warnings.warn(
                f"{error}; it is now {aside.name}, and its documents are mined again "
                "if they are among the inputs",
                SpanbridgeWarning,
                stacklevel=3,
            )
            continue
        seen.executemany("INSERT OR IGNORE INTO seen VALUES (?)", zip(fingerprints))
        sound.append(path)
    return sound


def _batches(
    pieces: Iterable[Document], seen: sqlite3.Connection, max_words: int | None, shard_words: int
) -> Generator[_Batch, None, None]:
    batch: _Batch = []
    read = batched = 0
    with progress_bar("words", max_words) as advance:
        for piece in pieces:
            # Counted before parsing, so that every run stops at the same document.
            words = len(piece.text.split())
            read += words
            advance(words)
            digest = hashlib.blake2b(f"{piece.id}\0{piece.text}".encode(), digest_size=8).digest()
            fingerprint = int.from_bytes(digest, signed=True)
            if seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", [fingerprint]).rowcount:
                batch.append((fingerprint, piece))
                # Text without spaces must fill a shard too.
                batched += max(words, len(piece.text) // 10)
            if batched >= shard_words:
                yield batch
                batch, batched = [], 0
            if max_words is not None and read >= max_words:
                break
    if batch:
        yield batch


class _Miner:
    """Turns a batch of documents into the content of a shard."""

    def __init__(self, parser: ModelParser | None) -> None:
        self._recipe = parser
        self._parser: Parser | None = None

    def __call__(self, batch: _Batch) -> bytes:
        rows = [mined_row(self._parsed(piece), fingerprint) for fingerprint, piece in batch]
        return store.encode(pa.Table.from_pylist(rows, MINED_SCHEMA))

    def _parsed(self, piece: Document) -> Document:
        if piece.syntax is not None or self._recipe is None:
            return piece
        self._parser = self._parser or self._recipe.make()
        return replace(self._parser(piece.passage()), id=piece.id)
