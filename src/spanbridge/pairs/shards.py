"""The rows of mined and of labelled shards: one a document."""

from __future__ import annotations

from typing import Any

import pyarrow as pa

from spanbridge.document import Document
from spanbridge.pairs.extraction import Pair, extract
from spanbridge.pairs.store import VERSIONED

TEXT_FIELDS = [
    pa.field("id", pa.string()),
    pa.field("words", pa.list_(pa.string())),
    pa.field("spaces", pa.list_(pa.bool_())),
    pa.field("sentence_starts", pa.list_(pa.int32())),
]
_NOUN = pa.struct(
    [
        ("word", pa.int32()),
        ("lemma", pa.string()),
        ("key", pa.string()),
        ("has_argument", pa.bool_()),
    ]
)
MINED_SCHEMA = pa.schema(
    [
        *TEXT_FIELDS,
        ("tags", pa.list_(pa.string())),
        ("nouns", pa.list_(_NOUN)),
        ("pairs", pa.list_(pa.struct([(name, pa.string()) for name in Pair._fields]))),
        ("fingerprint", pa.int64()),
    ],
    metadata=VERSIONED,
)
LABELS_SCHEMA = pa.schema(
    [*TEXT_FIELDS, ("anaphors", pa.list_(pa.int32())), ("anchors", pa.list_(pa.int32()))],
    metadata=VERSIONED,
)


def mined_row(document: Document, fingerprint: int = 0) -> dict[str, Any]:
    """A parsed document's row. One without tokens has a row too, so that it counts as done."""
    nouns, pairs = extract(document) if document.tokens else ([], [])
    return {
        "id": document.id,
        "words": document.words,
        "spaces": [document.text[end : end + 1].isspace() for _, end in document.tokens],
        "sentence_starts": [first for first, _ in document.sentences],
        "tags": document.syntax.upos if document.syntax else (),
        "nouns": [noun._asdict() for noun in nouns],
        "pairs": [pair._asdict() for pair in pairs],
        "fingerprint": fingerprint,
    }


def flat(table: pa.Table, column: str) -> pa.Array:
    """The items of a column of lists, end to end."""
    return table[column].combine_chunks().flatten()
