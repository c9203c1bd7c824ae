"""Builds the association tables from mined counts and ConceptNet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import svds

from spanbridge.errors import ConfigError
from spanbridge.lexicon.associations import CONCEPTNET, MINED, Associations
from spanbridge.pairs import store
from spanbridge.pairs.conceptnet import ConceptNet
from spanbridge.pairs.counts import NOUNS_FILE, PAIRS_FILE, database, load_totals, scored

MAX_BYTES = 4_500_000
_MAX_KEYS = 40_000
_DIMENSIONS = 64
_LEVELS = 31  # six bits a component keep a cosine within about 0.01
_MIN_USES = 5  # for a ratio
_MIN_CONTEXTS = 3  # for a vector
_PREPOSITIONS = 3
_SMOOTHING = 0.75

# A possessive is one more way to say "of".
_KEYED = """
    CREATE TABLE keyed AS SELECT anaphor_key x, antecedent_key y, sum(count)::BIGINT k,
        CASE preposition WHEN '''s' THEN 'of' ELSE preposition END AS preposition
    FROM pairs GROUP BY ALL"""
_BY_PREPOSITION = "SELECT x, preposition y, sum(k)::BIGINT k FROM keyed GROUP BY ALL"
_TYPICAL_USES = f"""
    SELECT x, y, sum(k)::BIGINT k FROM keyed JOIN (
        SELECT x, y AS preposition FROM ({scored(_BY_PREPOSITION)})
        QUALIFY row_number() OVER (PARTITION BY x ORDER BY score DESC, y) <= {_PREPOSITIONS}
    ) USING (x, preposition) GROUP BY ALL"""
_CELLS = f"""
    SELECT one.id AS x, other.id AS y, k, coalesce(score, 0) AS score
    FROM (SELECT x, y, sum(k)::BIGINT k FROM keyed GROUP BY ALL) AS cells
    LEFT JOIN (SELECT x, y, score FROM ({scored(_TYPICAL_USES)})) USING (x, y)
    JOIN vocabulary one ON one.key = cells.x JOIN vocabulary other ON other.key = cells.y
    ORDER BY 1, 2"""


def build_tables(
    folders: Sequence[Path],
    conceptnet: ConceptNet | None = None,
    relations: Sequence[str] = (),
    *,
    max_bytes: int = MAX_BYTES,
) -> Associations:
    """Tables for as many of the most frequent nouns as fit in a file of `max_bytes`."""
    related = conceptnet.pairs(relations) if conceptnet else np.empty((0, 2), np.int64)
    words = conceptnet.words if conceptnet else ()
    with database() as connection:
        for name in (PAIRS_FILE, NOUNS_FILE):
            load_totals(connection, folders, name)
        keys, ratios = _vocabulary(connection, words, related)
        connection.register("vocabulary", pa.table({"key": keys, "id": range(len(keys))}))
        cells = connection.execute(_KEYED).execute(_CELLS).fetchnumpy()

    def matrix(values: Any, rows: Any, columns: Any) -> sparse.csr_array:
        return sparse.csr_array((values, (rows, columns)), shape=(len(keys), len(keys)))

    counts = matrix(cells["k"].astype(float), cells["x"], cells["y"])
    strengths = matrix(cells["score"], cells["x"], cells["y"])
    index = {key: at for at, key in enumerate(keys)}
    ends = np.array([index.get(word, -1) for word in words], np.int64)[related]
    ends = ends[(ends >= 0).all(axis=1)]
    edges = matrix(np.ones(len(ends)), *ends.T)
    sources = ((counts > 0) * MINED + (edges + edges.T > 0) * CONCEPTNET).tocsr()
    vectors = role_vectors(counts)
    manifests = [store.read_manifest(folder, "mined") for folder in folders]
    about = {"words": sum(one.get("words", 0) for one in manifests), "relations": list(relations)}

    size = len(keys)
    while size:
        tables = _assemble(size, keys, ratios, vectors, sources, strengths)
        tables = replace(tables, about=about)
        excess = len(tables.to_bytes()) / max_bytes
        if excess <= 1:
            return tables
        size = int(size / max(excess, 1.03))
    raise ConfigError(f"no tables fit in {max_bytes:,} bytes; raise --max-megabytes")


def _vocabulary(
    connection: duckdb.DuckDBPyConnection, words: Sequence[str], related: NDArray[np.int64]
) -> tuple[list[str], NDArray[np.float16]]:
    """Keys and their ratios, the most used first; ConceptNet's edges count as a little use."""
    degrees = np.bincount(related.ravel(), minlength=len(words))
    connection.register("degrees", pa.table({"key": pa.array(words, pa.string()), "n": degrees}))
    rows = connection.execute(
        f"""SELECT key, CASE WHEN uses >= {_MIN_USES} THEN with_argument / uses ELSE 'NaN' END
        FROM (SELECT key, sum(uses) uses, sum(with_argument) with_argument FROM nouns GROUP BY key)
        FULL JOIN (FROM degrees WHERE n > 0) USING (key)
        ORDER BY coalesce(uses, 0) + coalesce(n, 0) / 4 DESC, key LIMIT {_MAX_KEYS}"""
    ).fetchall()
    return [key for key, _ in rows], np.array([ratio for _, ratio in rows], np.float16)


def role_vectors(counts: sparse.csr_array) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """A vector for each noun as anaphor and as antecedent: the SVD of the counts' positive PMI."""
    rows, columns = counts.sum(axis=1), counts.sum(axis=0)
    # Smoothing keeps rare antecedents from getting the highest PMI.
    expected = columns**_SMOOTHING / max((columns**_SMOOTHING).sum(), 1)
    cells = counts.tocoo()
    pmi = np.log(cells.data / rows[cells.row] / expected[cells.col])
    known = np.flatnonzero(rows >= _MIN_CONTEXTS), np.flatnonzero(columns >= _MIN_CONTEXTS)
    ppmi = sparse.csr_array((np.maximum(pmi, 0), (cells.row, cells.col)), shape=counts.shape)
    ppmi = ppmi[known[0]][:, known[1]]
    vectors = np.zeros((2, counts.shape[0], _DIMENSIONS), np.int8)
    if ppmi.count_nonzero():
        if min(ppmi.shape) > 2 * _DIMENSIONS:
            left, values, right = svds(ppmi, _DIMENSIONS, v0=np.ones(min(ppmi.shape)))
        else:
            left, values, right = np.linalg.svd(ppmi.toarray(), full_matrices=False)
        top = np.argsort(-values)[:_DIMENSIONS]
        for role, basis in enumerate((left, right.T)):
            scaled = basis[:, top] * np.sqrt(values[top])
            peaks = np.abs(scaled).max(axis=1, keepdims=True)
            peaks[peaks < 1e-6] = np.inf  # rounding noise has no direction
            vectors[role, known[role], : len(top)] = np.rint(scaled / peaks * _LEVELS)
    return vectors[0], vectors[1]


def _assemble(
    size: int,
    keys: Sequence[str],
    ratios: NDArray[np.float16],
    vectors: tuple[NDArray[np.int8], NDArray[np.int8]],
    sources: sparse.csr_array,
    strengths: sparse.csr_array,
) -> Associations:
    """The tables of the first `size` keys."""
    kept = sources[:size, :size].sorted_indices()
    cells = kept.tocoo()
    values = strengths[cells.row, cells.col] if cells.nnz else np.zeros(0)
    index_type = np.min_scalar_type(size)
    return Associations(
        keys=tuple(keys[:size]),
        about={},
        ratios=ratios[:size],
        anaphor_vectors=vectors[0][:size],
        antecedent_vectors=vectors[1][:size],
        row_lengths=np.diff(kept.indptr).astype(index_type),
        antecedents=kept.indices.astype(index_type),
        strengths=(np.rint(values * 16) / 16).astype(np.float16),  # sixteenths compress well
        sources=kept.data.astype(np.uint8),
    )
