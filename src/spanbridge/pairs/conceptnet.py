"""Head-noun pairs from ConceptNet: its official dump, or a list of (relation, start, end) edges."""

from __future__ import annotations

import gzip
import warnings
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spanbridge.errors import ConfigError, InputError, SpanbridgeWarning
from spanbridge.lexicon.lemmas import noun_lemma

COMMON_RELATIONS = ("RelatedTo", "Synonym", "HasA", "IsA", "AtLocation", "CapableOf", "PartOf")
"""The relations that Kobayashi et al. (2023) selected for all three of their corpora."""

_AFTER_THE_HEAD = frozenset(
    {"of", "in", "on", "at", "for", "with", "to", "from", "by", "about", "into", "near", "under"}
    | {"over", "without", "between", "than", "that", "which", "who", "where", "when"}
)
_NOT_NOUNS = ("v", "a", "s", "r")
_LONGEST_ROW = 1 << 20


@dataclass(frozen=True, eq=False)
class ConceptNet:
    """The distinct undirected pairs of each relation, as rows of two indices into `words`."""

    words: tuple[str, ...]
    edges: Mapping[str, NDArray[np.int64]]
    rows: int
    malformed: int

    def pairs(self, relations: Iterable[str]) -> NDArray[np.int64]:
        """[pair, 2], distinct."""
        chosen = [self.edges[relation] for relation in relations]
        return _distinct(np.concatenate([np.empty((0, 2), np.int64), *chosen]))

    def named(self, relations: Iterable[str] | None) -> tuple[str, ...]:
        """These relations, spelt in any case; for None, the common ones that are present."""
        if relations is None:
            return tuple(name for name in COMMON_RELATIONS if name in self.edges)
        spellings = {name.lower(): name for name in self.edges}
        try:
            return tuple(spellings[name.strip().lower()] for name in relations)
        except KeyError as error:
            known = ", ".join(self.edges)
            raise ConfigError(f"ConceptNet has no relation {error}; use some of {known}") from None


def read_conceptnet(path: Path) -> ConceptNet:
    """Stream either layout, plain or gzipped. Malformed rows are counted in a warning."""
    index: dict[str, int] = {}
    ends: dict[str, array[int]] = defaultdict(lambda: array("i"))
    rows = malformed = first_malformed = 0
    for number, line in enumerate(_lines(path), 1):
        if not line.strip():
            continue
        rows += 1
        try:
            relation, start, end = _edge(line)
        except ValueError:
            malformed += 1
            first_malformed = first_malformed or number
            continue
        if start and end and start != end:
            ends[relation].extend(index.setdefault(word, len(index)) for word in (start, end))
    layout = "the dump's five tab-separated columns, or relation, start and end"
    if not ends:
        raise InputError(
            f"{path}: no English noun pairs in {rows:,} rows, {malformed:,} of them malformed; "
            f"give a file with {layout}"
        )
    if malformed:
        warnings.warn(
            f"{path}:{first_malformed}: skipped {malformed:,} malformed of {rows:,} rows, "
            f"the first here; a row has {layout}",
            SpanbridgeWarning,
            stacklevel=2,
        )
    edges = {
        name: _distinct(np.array(ends[name], np.int64).reshape(-1, 2)) for name in sorted(ends)
    }
    return ConceptNet(tuple(index), edges, rows, malformed)


def phrase_head(term: str) -> str:
    """The lemma of a term's last word before any preposition or relative clause."""
    words = term.lower().replace("_", " ").split()
    if not words:
        raise ValueError("an empty term")
    stop = next((at for at in range(1, len(words)) if words[at] in _AFTER_THE_HEAD), len(words))
    return noun_lemma(words[stop - 1])


def _edge(line: bytes) -> tuple[str, str | None, str | None]:
    """A row's relation and heads. A head is None unless it may be an English noun."""
    cells = line.decode("utf-8-sig").rstrip("\r\n").split("\t")
    if len(cells) == 5 and cells[0].startswith("/a/") and cells[1].startswith("/r/"):
        relation, start, end = cells[1:4]
        if not start.startswith("/c/") or not end.strip():
            raise ValueError("not a concept")
        if not (start.startswith("/c/en/") and end.startswith("/c/en/")):
            return relation, None, None
    else:
        relation, start, end = cells
    relation = relation.removeprefix("/r/")
    if not relation.replace("/", "").replace("_", "").isalpha():
        raise ValueError("not a relation")
    return relation, _head(start), _head(end)


def _head(concept: str) -> str | None:
    if not concept.startswith("/c/"):
        return phrase_head(concept)
    language, term, *sense = concept.split("/")[2:]
    return None if language != "en" or (sense and sense[0] in _NOT_NOUNS) else phrase_head(term)


def _lines(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            yield from iter(lambda: file.readline(_LONGEST_ROW), b"")
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{path}: the gzip file is cut or damaged; download it again") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give ConceptNet's dump or edge list") from None


def _distinct(pairs: NDArray[np.int64]) -> NDArray[np.int64]:
    codes = np.unique(pairs.min(axis=1) << 32 | pairs.max(axis=1))
    return np.stack([codes >> 32, codes & 0xFFFFFFFF], axis=1)
