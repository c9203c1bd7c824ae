"""Labels a parsed corpus with links between paired nouns, for pre-training."""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np

from spanbridge.engines import Engine, map_ordered
from spanbridge.errors import ConfigError, InputError, SpanbridgeWarning
from spanbridge.pairs import store
from spanbridge.pairs.labeller import Labeller
from spanbridge.pairs.mining import ErrorHandler, mine
from spanbridge.pairs.pair_sets import PairSet, mined_pairs
from spanbridge.pairs.selection import Judge
from spanbridge.pairs.shards import LABELS_SCHEMA
from spanbridge.progress import track

Source = Literal["mined", "conceptnet", "both", "auto"]

_PARTS = {"mined": ("mined",), "conceptnet": ("conceptnet",), "both": ("mined", "conceptnet")}


@dataclass(frozen=True)
class Pairs:
    """Which pairs make links. The defaults are the paper's: every mined pair counts."""

    source: Source = "mined"
    folders: Sequence[Path] = ()
    """The mined folders that give the pairs; if empty, the labelled corpus itself."""
    min_count: int = 1
    min_association: float | None = None
    conceptnet: PairSet | None = None
    relations: Sequence[str] = ()
    """The relations of `conceptnet`, for the record."""
    dev: Judge | None = None

    def __post_init__(self) -> None:
        if self.source != "mined" and self.conceptnet is None:
            raise ConfigError(f"--source {self.source} needs ConceptNet; add --conceptnet FILE")
        if self.source == "auto" and self.dev is None:
            raise ConfigError("--source auto chooses on an annotated corpus; add --dev CORPUS")


def label(
    inputs: Iterable[str | os.PathLike[str]],
    folder: Path,
    pairs: Pairs,
    *,
    engine: Engine = "local",
    workers: int = 1,
    on_error: ErrorHandler | None = None,
) -> dict[str, Any]:
    """Label mined folders and parsed files, and return the manifest written to `folder`.

    With `on_error`, a bad input file or shard is reported to it and the others go on.
    """
    paths = [Path(path) for path in inputs]
    mined = [path for path in paths if (path / store.SETTINGS).is_file()]
    parsed = [path for path in paths if path not in mined]
    # Parsed files become shards first. The same files give the same shards, so a rerun resumes.
    with tempfile.TemporaryDirectory(prefix="spanbridge-") as staging:
        if parsed:
            counted = pairs.source != "conceptnet" and not pairs.folders and not mined
            mine(
                parsed,
                Path(staging),
                engine=engine,
                workers=workers,
                on_error=on_error,
                need_pairs=counted,
            )
            mined.append(Path(staging))
        return _label_mined(mined, folder, pairs, engine, workers, on_error)


def _label_mined(
    mined: Sequence[Path],
    folder: Path,
    pairs: Pairs,
    engine: Engine,
    workers: int,
    on_error: ErrorHandler | None,
) -> dict[str, Any]:
    shards = [one / name for one in mined for name in store.read_manifest(one, "mined")["shards"]]
    source, sets, scores = _choose(pairs, mined)
    digest = hashlib.blake2b(digest_size=8)
    for pair_set in sets.values():
        digest.update(pair_set.codes.data)
    settings = {
        "source": source,
        "min_count": pairs.min_count,
        "min_association": pairs.min_association,
        "relations": list(pairs.relations) if "conceptnet" in sets else [],
        "pair_digest": digest.hexdigest(),
    }
    with store.claim(folder, "labels", settings):
        names: dict[str, None] = {}
        totals: Counter[str] = Counter()
        jobs = _jobs(track(shards, "shards", len(shards)), folder, names, totals, on_error)
        done = map_ordered(partial(Labeller, sets), jobs, engine=engine, workers=workers)
        with closing(done):
            for name, content, counts in done:
                if isinstance(content, InputError):
                    del names[name]
                    _report(content, on_error)
                else:
                    store.write_bytes(folder / name, content)
                    totals.update(counts)
        if not totals["links"]:
            if not (folder / store.MANIFEST).exists():
                for name in names:
                    (folder / name).unlink()
            raise InputError(
                f"the pairs link no nouns in {totals['words']:,} words, so no labels were written; "
                "give more text, or more pairs"
            )
        manifest = {
            "shards": list(names),
            **{name: totals[name] for name in ("documents", "words", "links")},
            "sources": {
                name: {"pairs": one.size, "links": totals[name]} for name, one in sets.items()
            },
            "settings": settings,
            "dev_f1": scores,
        }
        store.write_json(folder / store.MANIFEST, "labels", manifest)
    return manifest


def _choose(
    pairs: Pairs, mined: Sequence[Path]
) -> tuple[str, dict[str, PairSet], dict[str, float]]:
    """The source, its sets of pairs, and each source's F-score on the development corpus."""
    sets = {}
    if pairs.source != "conceptnet":
        sets["mined"] = mined_pairs(pairs.folders or mined, pairs.min_count, pairs.min_association)
    if pairs.source != "mined" and pairs.conceptnet:
        sets["conceptnet"] = pairs.conceptnet
    scores = {}
    if pairs.dev:
        linked = {name: pairs.dev.linked(one) for name, one in sets.items()}
        scores = {
            source: pairs.dev.counts(np.logical_or.reduce([linked[part] for part in parts])).f1
            for source, parts in _PARTS.items()
            if set(parts) <= set(sets)
        }
    source = max(scores, key=scores.__getitem__) if pairs.source == "auto" else pairs.source
    sets = {name: sets[name] for name in _PARTS[source]}
    if not any(one.size for one in sets.values()):
        raise InputError(
            "there are no noun pairs to label with; mine more text, lower --min-count and "
            "--min-association, or choose other relations"
        )
    return source, sets, scores


def _jobs(
    shards: Iterable[Path],
    folder: Path,
    names: dict[str, None],
    totals: Counter[str],
    on_error: ErrorHandler | None,
) -> Iterator[tuple[str, Path, bytes]]:
    """The shards still to label. Each output is named for its input's content, and listed."""
    for path in shards:
        try:
            content = path.read_bytes()
        except OSError as error:
            _report(InputError(f"{path}: unreadable shard ({error.strerror})"), on_error)
            continue
        name = f"labels-{hashlib.blake2b(content, digest_size=8).hexdigest()}.parquet"
        if name in names:
            continue
        names[name] = None
        if counts := _stored_counts(folder / name):
            totals.update(counts)
        else:
            yield name, path, content


def _stored_counts(path: Path) -> dict[str, int] | None:
    if not path.exists():
        return None
    try:
        return dict(json.loads(store.read_shard(path, LABELS_SCHEMA).schema.metadata[b"counts"]))
    except (ValueError, KeyError):
        warnings.warn(f"{path}: damaged shard; labelling it again", SpanbridgeWarning, stacklevel=2)
        return None


def _report(problem: InputError, on_error: ErrorHandler | None) -> None:
    error = InputError(f"{problem}; run `spanbridge mine` again to replace it")
    if on_error is None:
        raise error
    on_error(error)
