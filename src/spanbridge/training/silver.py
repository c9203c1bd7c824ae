"""Lends a corpus the syntax and entity types that it lacks, so that the rules can run on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from spanbridge.document import Document
from spanbridge.errors import ConfigError
from spanbridge.pipeline import readings
from spanbridge.progress import track
from spanbridge.runtime.model import Model, open_model


def open_parser(name: str, key: str) -> Model:
    parser = open_model(name)
    if not parser.manifest.labels.relations:
        raise ConfigError(f"'{key}' must be a model with syntax, not {name}")
    return parser


def with_silver_labels(documents: Sequence[Document], parser: Model) -> list[Document]:
    """A document's own syntax is kept, and so are its types if it has any."""
    found = readings(parser, (document.passage(mentions=True) for document in documents))
    completed = []
    for document, (reading, _) in zip(
        documents, track(found, "parsing", len(documents)), strict=True
    ):
        parsed = reading.document(parser.manifest.labels.entity_types)
        if not any(mention.type for mention in document.mentions):
            types = {mention.span: mention.type for mention in parsed.mentions}
            typed = tuple(replace(m, type=types.get(m.span)) for m in document.mentions)
            document = replace(document, mentions=typed)
        if not document.syntax:
            document = replace(
                document, tokens=parsed.tokens, sentences=parsed.sentences, syntax=parsed.syntax
            )
        completed.append(document)
    return completed
