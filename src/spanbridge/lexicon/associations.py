"""Which nouns go together: ratios, connectivity, role vectors and pair sets from mined counts."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spanbridge.errors import InputError
from spanbridge.lexicon.lemmas import noun_lemma

FORMAT = 1
FILE_NAME = "associations.npz"
PACKAGED = Path(__file__).parent / "data"
MINED, CONCEPTNET = 1, 2

_REMEDY = "build it with `spanbridge tables`, or reinstall spanbridge"


def head_key(word: str, upos: str, entity_type: str | None) -> str:
    """A head word's key: its lemma, or for a name its type, as `<place>` (`<name>` if unknown)."""
    return f"<{entity_type or 'name'}>" if upos == "PROPN" else noun_lemma(word)


@dataclass(frozen=True, slots=True)
class PairValues:
    """What is known of each (anaphor, antecedent); all four arrays have one shape."""

    connectivity: NDArray[np.float32]
    """Dunning's signed root log-likelihood ratio; 0 if unseen."""
    similarity: NDArray[np.float32]
    """The cosine of the two role vectors; NaN if either is unknown."""
    mined: NDArray[np.bool_]
    conceptnet: NDArray[np.bool_]


@dataclass(frozen=True, eq=False, repr=False)
class Associations:
    """Tables over `keys`. Pairs are in compressed sparse rows, one row an anaphor."""

    keys: tuple[str, ...]
    about: Mapping[str, Any]
    """How the tables were built."""
    ratios: NDArray[np.float16]
    """[key], NaN if unknown."""
    anaphor_vectors: NDArray[np.int8]
    """[key, dimension], at any scale; zeros if unknown."""
    antecedent_vectors: NDArray[np.int8]
    row_lengths: NDArray[np.unsignedinteger]
    """[key]"""
    antecedents: NDArray[np.unsignedinteger]
    """[pair], rising within each row."""
    strengths: NDArray[np.float16]
    """[pair], the connectivity."""
    sources: NDArray[np.uint8]
    """[pair], the bits MINED and CONCEPTNET."""

    def ids(self, keys: Iterable[str]) -> NDArray[np.int64]:
        """The id of each key, or -1."""
        index = self._index
        return np.array([index.get(key, -1) for key in keys], dtype=np.int64)

    def argument_ratio(self, key: str) -> float | None:
        """The share of the noun's uses that have a possessor or a prepositional phrase."""
        at = self._index.get(key)
        return None if at is None or np.isnan(self.ratios[at]) else float(self.ratios[at])

    def connectivity(self, anaphor_key: str, antecedent_keys: Iterable[str]) -> NDArray[np.float32]:
        """[antecedent]"""
        return self._look_up(self.ids([anaphor_key]), self.ids(antecedent_keys))[0]

    def similarity(
        self, anaphor_keys: Iterable[str], antecedent_keys: Iterable[str]
    ) -> NDArray[np.float32]:
        """[anaphor, antecedent]"""
        return self._cosine(self.ids(anaphor_keys)[:, None], self.ids(antecedent_keys)[None])

    def paired(
        self, anaphor_keys: Iterable[str], antecedent_keys: Iterable[str]
    ) -> NDArray[np.bool_]:
        """[anaphor, antecedent]: mined in this direction, or related in ConceptNet."""
        _, sources = self._look_up(self.ids(anaphor_keys)[:, None], self.ids(antecedent_keys)[None])
        return sources > 0

    def pair_table(self, anaphor_ids: ArrayLike, antecedent_ids: ArrayLike) -> PairValues:
        """Everything about pairs of ids, elementwise with broadcasting."""
        anaphors = np.asarray(anaphor_ids, dtype=np.int64)
        antecedents = np.asarray(antecedent_ids, dtype=np.int64)
        strengths, sources = self._look_up(anaphors, antecedents)
        cosines = self._cosine(anaphors, antecedents)
        return PairValues(strengths, cosines, sources & MINED > 0, sources & CONCEPTNET > 0)

    def to_bytes(self) -> bytes:
        """The content of the tables' file."""
        header = json.dumps({"format": FORMAT, "about": self.about, "keys": self.keys})
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[2:]}
        buffer = io.BytesIO()
        np.savez_compressed(buffer, header=np.frombuffer(header.encode(), np.uint8), **arrays)
        return buffer.getvalue()

    def _look_up(
        self, anaphors: NDArray[np.int64], antecedents: NDArray[np.int64]
    ) -> tuple[NDArray[np.float32], NDArray[np.uint8]]:
        wanted = anaphors * len(self.keys) + antecedents
        if not len(self._codes):
            return np.zeros(wanted.shape, np.float32), np.zeros(wanted.shape, np.uint8)
        at = np.minimum(np.searchsorted(self._codes, wanted), len(self._codes) - 1)
        found = (self._codes[at] == wanted) & (anaphors >= 0) & (antecedents >= 0)
        strengths = np.where(found, self.strengths[at], 0).astype(np.float32)
        return strengths, self.sources[at] * found

    def _cosine(
        self, anaphors: NDArray[np.int64], antecedents: NDArray[np.int64]
    ) -> NDArray[np.float32]:
        # Products of small integers are exact, so a value never depends on the batch's shape.
        products = np.einsum(
            "...d,...d->...",
            self.anaphor_vectors[anaphors].astype(np.float32),
            self.antecedent_vectors[antecedents].astype(np.float32),
        )
        lengths = self._lengths[0][anaphors] * self._lengths[1][antecedents]
        return np.asarray(np.clip(products / lengths, -1, 1), dtype=np.float32)

    @cached_property
    def _index(self) -> dict[str, int]:
        return {key: at for at, key in enumerate(self.keys)}

    @cached_property
    def _codes(self) -> NDArray[np.int64]:
        starts = np.arange(len(self.keys), dtype=np.int64) * len(self.keys)
        codes = np.repeat(starts, self.row_lengths.astype(np.intp))
        codes += self.antecedents.astype(np.int64)
        return codes

    @cached_property
    def _lengths(self) -> NDArray[np.float32]:
        """[role, key + 1]: each vector's length, NaN if unknown. The last column serves id -1."""
        lengths = np.zeros((2, len(self.keys) + 1), np.float32)
        for role, vectors in enumerate((self.anaphor_vectors, self.antecedent_vectors)):
            lengths[role, :-1] = np.sqrt(np.einsum("kd,kd->k", vectors, vectors, dtype=np.float32))
        lengths[lengths == 0] = np.nan
        return lengths


def load_associations(folder: Path | None = None) -> Associations:
    """Read the tables that `spanbridge tables` wrote to a folder, or the packaged ones."""
    path = (PACKAGED if folder is None else Path(folder)) / FILE_NAME
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            header = json.loads(stored["header"].tobytes())
            if header["format"] > FORMAT:
                raise InputError(
                    f"{path}: tables of format {header['format']}, newer than {FORMAT}; "
                    "upgrade spanbridge"
                )
            arrays = {field.name: stored[field.name] for field in fields(Associations)[2:]}
        tables = Associations(tuple(header["keys"]), header["about"], **arrays)
        _check_shapes(tables)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or 'damaged'}; {_REMEDY}") from None
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path}: damaged, or not association tables; {_REMEDY}") from None
    return tables


def _check_shapes(tables: Associations) -> None:
    by_key = (tables.ratios, tables.anaphor_vectors, tables.antecedent_vectors, tables.row_lengths)
    by_pair = (tables.antecedents, tables.strengths, tables.sources)
    if (
        not tables.keys
        or {len(array) for array in by_key} != {len(tables.keys)}
        or {len(array) for array in by_pair} != {int(tables.row_lengths.sum())}
    ):
        raise ValueError("the arrays' lengths differ")
