"""Streams the articles of a labelled corpus: a manifest and Parquet shards, one row an article."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from spanbridge.errors import InputError

FORMAT = 1
COLUMNS = ["id", "words", "spaces", "sentence_starts", "anaphors", "anchors"]
ROWS_AT_ONCE = 32
REMEDY = "write the corpus again with `spanbridge label`"

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Article:
    """`anaphors` and `anchors` are the parallel word indices of the links."""

    id: str
    words: Sequence[str]
    spaces: Sequence[bool]
    sentence_starts: Integers
    anaphors: Integers
    anchors: Integers


def id_hash(article_id: str) -> int:
    """A 64-bit number that is the same in every process and every run."""
    return int.from_bytes(hashlib.blake2b(article_id.encode(), digest_size=8).digest(), "big")


@dataclass(frozen=True)
class Corpus:
    folder: Path
    shards: tuple[Path, ...]
    rows: tuple[int, ...]
    fingerprint: str

    @classmethod
    def open(cls, folder: Path) -> Corpus:
        """Check the manifest and every shard's footer, and that there is a link to learn from."""
        shards = tuple(folder / name for name in _shard_names(folder / "manifest.json"))
        rows, digest = [], hashlib.sha256()
        for shard in shards:
            with _opened(shard) as file:
                rows.append(file.metadata.num_rows)
            digest.update(f"{shard.name} {rows[-1]} {shard.stat().st_size}\n".encode())
        if not any(map(_has_links, shards)):
            raise InputError(
                f"{folder}: the corpus has no links; label it again with more noun pairs "
                "or a lower threshold"
            )
        return cls(folder, shards, tuple(rows), digest.hexdigest()[:16])

    def articles(
        self, order: Sequence[int], wanted: Callable[[str], bool], skip: int = 0
    ) -> Iterator[tuple[int, Article]]:
        """The wanted articles after `skip` rows, each with the number of rows passed so far."""
        passed = 0
        for index in order:
            if passed + self.rows[index] <= skip:
                passed += self.rows[index]
                continue
            shard = self.shards[index]
            with _opened(shard) as file:
                for rows in file.iter_batches(ROWS_AT_ONCE, columns=COLUMNS, use_threads=False):
                    for row, article_id in enumerate(rows["id"].to_pylist()):
                        passed += 1
                        if passed > skip and wanted(str(article_id)):
                            yield passed, _article(rows, row, shard)


def _shard_names(path: Path) -> list[str]:
    if not path.is_file():
        raise InputError(
            f"{path}: not found; set data.corpus to a folder written by `spanbridge label`"
        )
    try:
        manifest = json.loads(path.read_text(encoding="utf-8"))
        version, kind = int(manifest["format"]), manifest["kind"]
        if version <= FORMAT and kind == "labels":
            return [str(name) for name in manifest["shards"]]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not a labelled corpus's manifest; {REMEDY}") from None
    if version > FORMAT:
        raise InputError(f"{path}: format {version} is newer than {FORMAT}; upgrade spanbridge")
    raise InputError(f"{path}: holds '{kind}', not labels; give the output of `spanbridge label`")


@contextmanager
def _opened(shard: Path) -> Iterator[Any]:
    try:
        # Without a buffer size, pyarrow reads a whole column of a row group at once.
        with pq.ParquetFile(shard, buffer_size=1 << 20, pre_buffer=False) as file:
            if missing := [name for name in COLUMNS if name not in file.schema_arrow.names]:
                raise InputError(f"{shard}: has no column '{missing[0]}'; {REMEDY}")
            yield file
    except (pa.ArrowException, OSError):
        raise InputError(f"{shard}: the shard is missing or damaged; {REMEDY}") from None


def _has_links(shard: Path) -> bool:
    with _opened(shard) as file:
        batches = file.iter_batches(ROWS_AT_ONCE, columns=["anchors"], use_threads=False)
        return any(len(rows["anchors"].flatten()) for rows in batches)


def _article(rows: Any, row: int, shard: Path) -> Article:
    article_id, *cells = (rows[name][row] for name in COLUMNS)
    place = f"{shard}: article '{article_id.as_py()}'"
    if any(not cell.is_valid or cell.values.null_count for cell in cells):
        raise InputError(f"{place} has an empty cell; {REMEDY}")
    words, spaces, *numbers = (cell.values.to_numpy(zero_copy_only=False) for cell in cells)
    starts, anaphors, anchors = (column.astype(np.int64) for column in numbers)
    if len(words) != len(spaces) or len(anaphors) != len(anchors):
        raise InputError(f"{place} has columns of unequal length; {REMEDY}")
    linked = np.concatenate([anaphors, anchors])
    if ((linked < 0) | (linked >= len(words))).any():
        raise InputError(f"{place} has a link outside its {len(words)} words; {REMEDY}")
    return Article(
        str(article_id.as_py()), words.tolist(), spaces.tolist(), np.sort(starts), anaphors, anchors
    )
