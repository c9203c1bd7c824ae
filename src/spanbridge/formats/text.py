"""Plain text: one document a file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from spanbridge.document import Document
from spanbridge.formats.assembly import fallback_id


def read(text: str, source: str) -> Iterator[Document]:
    yield Document(fallback_id(source), text)


def write(document: Document, losses: Counter[str]) -> str:
    losses["mentions"] += len(document.mentions)
    losses["links"] += len(document.links)
    return document.text
