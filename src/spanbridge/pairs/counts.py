"""Counts over mined shards, in DuckDB, which spills to disk past its memory limit."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from spanbridge.errors import InputError, OutputError
from spanbridge.files import atomic_file
from spanbridge.pairs import store
from spanbridge.pairs.shards import MINED_SCHEMA, flat

PAIRS_FILE = "pairs.parquet"
NOUNS_FILE = "nouns.parquet"
_MEMORY_LIMIT = "500MB"
_ROWS_AN_INSERT = 200_000

# Dunning's signed root log-likelihood ratio of a cell, from its count, its margins and the total.
_ASSOCIATION = """
CREATE MACRO xlogx(x) AS CASE WHEN x > 0 THEN x::DOUBLE * ln(x::DOUBLE) ELSE 0 END;
CREATE MACRO association(k, r, c, n) AS
    sign(k::DOUBLE * n::DOUBLE - r::DOUBLE * c::DOUBLE) * sqrt(greatest(0, 2 * (
        xlogx(k) + xlogx(r - k) + xlogx(c - k) + xlogx(n - r - c + k) + xlogx(n)
        - xlogx(r) - xlogx(n - r) - xlogx(c) - xlogx(n - c))));
"""
_TOTALS = {
    PAIRS_FILE: """
        SELECT anaphor, anaphor_key, preposition, antecedent, antecedent_key, count(*) AS count
        FROM pairs GROUP BY ALL ORDER BY count DESC, 1, 2, 3, 4, 5""",
    NOUNS_FILE: """
        SELECT key, count(*) AS uses, count(*) FILTER (has_argument) AS with_argument
        FROM nouns GROUP BY ALL ORDER BY uses DESC, key""",
}


@dataclass(frozen=True)
class MinedCounts:
    """The size of a mined folder."""

    documents: int
    words: int
    pair_uses: int
    pairs: int
    """Distinct (anaphor, antecedent) lemmas."""


@contextmanager
def database(near: Path | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
    """A scratch database with the macro `association(count, row_total, column_total, total)`."""
    with tempfile.TemporaryDirectory(prefix=".counting-", dir=near) as scratch:
        config: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": _MEMORY_LIMIT,
            "threads": 1,
            "autoinstall_known_extensions": False,
        }
        try:
            with closing(duckdb.connect(Path(scratch, "counts.db"), config=config)) as connection:
                connection.execute("SET enable_progress_bar = false;" + _ASSOCIATION)
                yield connection
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            cause = str(error).splitlines()[0]
            raise OutputError(f"counting failed ({cause}); check the disk, and run again") from None
        except (duckdb.InterruptException, RuntimeError) as error:
            if "interrupted" not in str(error).lower():
                raise
            raise KeyboardInterrupt from None


def aggregate(shards: Sequence[Path], folder: Path, need_pairs: bool = True) -> MinedCounts:
    """Write the folder's totals of pairs and of nouns."""
    documents = words = 0
    with database(folder) as connection:
        for name in ("pairs", "nouns"):
            connection.from_arrow(_items([MINED_SCHEMA.empty_table()], name)).create(name)
        waiting: list[pa.Table] = []
        rows = 0
        for path in shards:
            table = store.read_shard(path, MINED_SCHEMA)
            documents += len(table)
            words += len(flat(table, "words"))
            rows += len(flat(table, "nouns"))
            waiting.append(table.select(["pairs", "nouns"]))
            if rows >= _ROWS_AN_INSERT or path is shards[-1]:
                for name in ("pairs", "nouns"):
                    connection.from_arrow(_items(waiting, name)).insert_into(name)
                waiting, rows = [], 0
        [(uses, distinct)] = connection.sql(
            "SELECT sum(n), count(*) "
            "FROM (SELECT count(*) n FROM pairs GROUP BY anaphor, antecedent)"
        ).fetchall()
        if need_pairs and not uses:
            raise InputError(
                f"no noun pairs in {words:,} words, so no counts were written; "
                'give more English text, with phrases such as "the door of the house"'
            )
        for name, query in _TOTALS.items():
            with atomic_file(folder / name) as partial:
                connection.execute(
                    f"COPY ({query}) TO ? (FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false, "
                    f"KV_METADATA {{format: '{store.FORMAT}'}})",
                    [str(partial)],
                )
    return MinedCounts(documents, words, uses or 0, distinct)


def _items(tables: Sequence[pa.Table], column: str) -> pa.Table:
    return pa.Table.from_struct_array(flat(pa.concat_tables(tables), column))


def load_totals(connection: duckdb.DuckDBPyConnection, folders: Sequence[Path], name: str) -> None:
    """Pool one file of totals from each mined folder in a table, `pairs` or `nouns`."""
    table = Path(name).stem
    for number, folder in enumerate(dict.fromkeys(map(Path.resolve, folders))):
        store.read_manifest(folder, "mined")
        try:
            with pq.ParquetFile(folder / name) as file:
                if not number:
                    connection.from_arrow(file.schema_arrow.empty_table()).create(table)
                for batch in file.iter_batches(_ROWS_AN_INSERT, use_threads=False):
                    connection.from_arrow(pa.Table.from_batches([batch])).insert_into(table)
        except (pa.ArrowException, OSError):
            raise InputError(
                f"{folder / name}: missing or damaged; run `spanbridge mine` again to rebuild it"
            ) from None


def scored(counts: str) -> str:
    """SQL that adds the column `score`, their association, to a query of `x`, `y` and count `k`."""
    return f"""
        WITH cells AS MATERIALIZED ({counts})
        SELECT x, y, k, association(k, r, c, n) AS score FROM cells
        JOIN (SELECT x, sum(k)::BIGINT r FROM cells GROUP BY x) USING (x)
        JOIN (SELECT y, sum(k)::BIGINT c FROM cells GROUP BY y) USING (y)
        CROSS JOIN (SELECT sum(k)::BIGINT n FROM cells)"""
