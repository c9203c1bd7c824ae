"""Links the paired nouns of one shard."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from spanbridge.errors import InputError
from spanbridge.pairs import store
from spanbridge.pairs.pair_sets import Nouns, PairSet
from spanbridge.pairs.shards import LABELS_SCHEMA, MINED_SCHEMA, TEXT_FIELDS, flat


@dataclass(frozen=True)
class Labeller:
    """Turns the content of a mined shard into that of a labelled one, and its counts."""

    sets: Mapping[str, PairSet]

    def __call__(
        self, job: tuple[str, Path, bytes]
    ) -> tuple[str, bytes | InputError, dict[str, int]]:
        name, path, content = job
        try:
            table = store.decode(content, MINED_SCHEMA, path)
        except InputError as error:
            return name, error, {}
        labelled, counts = link_nouns(table, self.sets)
        metadata = {**store.VERSIONED, "counts": json.dumps(counts)}
        return name, store.encode(labelled.replace_schema_metadata(metadata)), counts


def link_nouns(table: pa.Table, sets: Mapping[str, PairSet]) -> tuple[pa.Table, dict[str, int]]:
    """The labelled rows for mined rows, with counts of documents, words and each set's links."""
    nouns = Nouns.of(table)
    counts = Counter(documents=len(table), words=len(flat(table, "words")))
    found = []
    for anaphors, anchors, codes in nouns.candidates():
        linked = np.zeros(len(codes), np.bool_)
        for name, pair_set in sets.items():
            in_set = pair_set.contains(codes)
            counts[name] += int(in_set.sum())
            linked |= in_set
        found.append(np.stack([anaphors[linked], anchors[linked]]))
    links = np.concatenate(found, axis=1)
    offsets = np.searchsorted(nouns.documents[links[0]], np.arange(len(table) + 1)).astype(np.int32)
    ends = [
        pa.ListArray.from_arrays(offsets, words) for words in nouns.words[links].astype(np.int32)
    ]
    text = [table[field.name] for field in TEXT_FIELDS]
    return pa.table([*text, *ends], schema=LABELS_SCHEMA), {**counts, "links": links.shape[1]}
