"""The part-whole classifier: a bilinear form over word vectors."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spanbridge.errors import InputError
from spanbridge.lexicon.tables import FORMAT, PACKAGED, REBUILD, check_format

Vectors = NDArray[np.float32]

MERONYMY_FILE = "meronymy.npz"


class Meronymy:
    def __init__(self, rows: Mapping[str, int], codes: NDArray[np.int8], weights: Vectors) -> None:
        """`codes` is [word, dimension] and `weights` [dimension + 1, dimension + 1]."""
        self.rows = rows
        self.codes = codes
        self.weights = weights
        self._vectors = expand(codes)

    def log_odds(self, part: str, wholes: Sequence[str]) -> list[float]:
        """That `part` is a part of each of these noun lemmas; minus infinity if one is unknown."""
        if part not in self.rows:
            return [-np.inf] * len(wholes)
        rows = [self.rows.get(whole, -1) for whole in wholes]
        scores = self._vectors.take(rows, axis=0) @ (self._vectors[self.rows[part]] @ self.weights)
        return [
            -np.inf if row < 0 else score for row, score in zip(rows, scores.tolist(), strict=True)
        ]

    def save(self, path: Path) -> None:
        words = "\n".join(sorted(self.rows, key=self.rows.__getitem__))
        with path.open("wb") as file:
            np.savez_compressed(
                file,
                format=np.array(FORMAT),
                words=np.frombuffer(words.encode(), dtype=np.uint8),
                codes=self.codes,
                weights=self.weights,
            )


def expand(codes: NDArray[np.int8]) -> Vectors:
    """Unit vectors with a constant appended, through which a bilinear form gets linear terms."""
    vectors = np.ones((len(codes), codes.shape[1] + 1), dtype=np.float32)
    vectors[:, :-1] = codes
    vectors[:, :-1] /= np.linalg.norm(vectors[:, :-1], axis=1, keepdims=True)
    return vectors


@cache
def load_meronymy(folder: Path = PACKAGED) -> Meronymy:
    path = folder / MERONYMY_FILE
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            check_format(path, int(arrays["format"]))
            words = arrays["words"].tobytes().decode().split("\n")
            rows = {word: row for row, word in enumerate(words)}
            return Meronymy(rows, arrays["codes"], arrays["weights"])
    except InputError:
        raise
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path}: is missing or damaged; {REBUILD}") from None
