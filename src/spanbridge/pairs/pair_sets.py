"""Sets of noun pairs as sorted 64-bit hashes, and the nouns of a shard that they link.

A pair takes 8 bytes and there is no vocabulary, so ten million pairs fit in each worker.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from spanbridge.lexicon.lemmas import noun_lemma
from spanbridge.pairs.conceptnet import ConceptNet
from spanbridge.pairs.extraction import WINDOW
from spanbridge.pairs.shards import flat

Hashes = NDArray[np.uint64]
Indices = NDArray[np.int64]

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_CANDIDATES_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class PairSet:
    """Directed (anaphor, antecedent) pairs. `size` counts an undirected pair once."""

    codes: Hashes
    size: int

    def contains(self, codes: Hashes) -> NDArray[np.bool_]:
        if not len(self.codes):
            return np.zeros(len(codes), np.bool_)
        at = np.minimum(np.searchsorted(self.codes, codes), len(self.codes) - 1)
        return np.asarray(self.codes[at] == codes)


def mined_pairs(
    folders: Sequence[Path], min_count: int = 1, min_association: float | None = None
) -> PairSet:
    """The pooled pairs of mined folders, over lemmas, with the rare or weak ones left out."""
    # Imported here, because the workers that unpickle a PairSet need no DuckDB.
    from spanbridge.pairs.counts import PAIRS_FILE, database, load_totals, scored

    counts = "SELECT anaphor x, antecedent y, sum(count)::BIGINT k FROM pairs GROUP BY ALL"
    if min_association is not None:
        counts = f"FROM ({scored(counts)}) WHERE score >= '{float(min_association)}'::DOUBLE"
    query = f"SELECT x, y FROM ({counts}) WHERE k >= {min_count:d}"
    parts = [np.empty(0, np.uint64)]
    with database() as connection:
        load_totals(connection, folders, PAIRS_FILE)
        for batch in pa.RecordBatchReader.from_stream(connection.sql(query)):
            parts.append(_pair_codes(_hash_column(batch["x"]), _hash_column(batch["y"])))
    codes = _sorted_distinct(np.concatenate(parts))
    return PairSet(codes, len(codes))


def conceptnet_pairs(conceptnet: ConceptNet, relations: Iterable[str]) -> PairSet:
    """The pairs of these relations, in both directions."""
    pairs = conceptnet.pairs(relations)
    used, positions = np.unique(pairs.ravel(), return_inverse=True)
    one, other = _hash_words(conceptnet.words[at] for at in used)[positions].reshape(-1, 2).T
    codes = np.concatenate([_pair_codes(one, other), _pair_codes(other, one)])
    return PairSet(_sorted_distinct(codes), len(pairs))


@dataclass(frozen=True, eq=False)
class Nouns:
    """The nouns of a table of mined rows, end to end."""

    documents: Indices
    words: Indices
    hashes: Hashes
    reach: Indices
    """For each noun, the first noun of its document that is within the window."""

    @classmethod
    def of(cls, table: pa.Table) -> Nouns:
        nouns = flat(table, "nouns")
        documents, words = _rows_of_items(table, "nouns"), _integers(nouns.field("word"))
        starts = _rows_of_items(table, "sentence_starts") << 32
        starts |= _integers(flat(table, "sentence_starts"))
        sentences = np.searchsorted(starts, documents << 32 | words, side="right")
        sentences += documents * (WINDOW + 1)  # a gap that no link can cross
        reach = np.searchsorted(sentences, sentences - WINDOW)
        return cls(documents, words, _hash_column(nouns.field("lemma")), reach)

    def candidates(self) -> Iterator[tuple[Indices, Indices, Hashes]]:
        """Each noun with each earlier one in its window, and their code, in bounded runs."""
        counts = np.arange(len(self.reach)) - self.reach
        ends = np.cumsum(counts)
        for run in np.split(
            np.arange(len(counts)), np.flatnonzero(np.diff(ends // _CANDIDATES_AT_ONCE)) + 1
        ):
            anaphors = np.repeat(run, counts[run])
            behind = np.repeat(np.cumsum(counts[run]), counts[run]) - np.arange(len(anaphors))
            anchors = anaphors - behind
            yield anaphors, anchors, _pair_codes(self.hashes[anaphors], self.hashes[anchors])


def _rows_of_items(table: pa.Table, column: str) -> Indices:
    return _integers(table[column].combine_chunks().value_parent_indices())


def _integers(array: pa.Array) -> Indices:
    return np.asarray(array, dtype=np.int64)


def _hash_words(words: Iterable[str]) -> Hashes:
    # Names are stored as written; ConceptNet cannot tell them from plurals. Here the two meet.
    digests = (hashlib.blake2b(noun_lemma(word).encode(), digest_size=8).digest() for word in words)
    return np.frombuffer(b"".join(digests), "<u8")


def _hash_column(words: pa.Array) -> Hashes:
    encoded = words.dictionary_encode()
    return _hash_words(encoded.dictionary.to_pylist())[_integers(encoded.indices)]


def _pair_codes(anaphors: Hashes, antecedents: Hashes) -> Hashes:
    return anaphors * _MIXER + antecedents


def _sorted_distinct(codes: Hashes) -> Hashes:
    codes.sort()
    first = np.ones(len(codes), np.bool_)
    first[1:] = codes[1:] != codes[:-1]
    return codes[first]
