"""Loads the corpora that a configuration names."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from spanbridge.document import Document, Passage
from spanbridge.errors import InputError
from spanbridge.formats import read_documents
from spanbridge.formats.overlay import overlay_syntax
from spanbridge.runtime.manifest import Labels
from spanbridge.settings import data_path
from spanbridge.training.config import DataConfig


@dataclass(frozen=True)
class Corpus:
    train: Sequence[Document]
    dev: Sequence[Document]
    extra: Sequence[Document] = ()
    """Trained on, but rules are not measured on it."""
    distilled: Sequence[Document] = ()
    """A teacher's predictions, each seen in one epoch only."""

    def labels(self, known: Labels) -> Labels:
        """`known`, with the labels that it lacks added at the end."""
        documents = [*self.train, *self.extra, *self.distilled]
        parses = [document.syntax for document in documents if document.syntax]
        mentions = (mention for document in documents for mention in document.mentions)
        links = (link for document in documents for link in document.links)
        return Labels(
            upos=_extended(known.upos, (tag for parse in parses for tag in parse.upos)),
            xpos=_extended(known.xpos, (tag for parse in parses for tag in parse.xpos)),
            relations=_extended(known.relations, (n for parse in parses for n in parse.relations)),
            entity_types=_extended(known.entity_types, (m.type for m in mentions if m.type)),
            subtypes=_extended(known.subtypes, (name for link in links for name in link.types)),
        )

    def counts(self) -> dict[str, dict[str, int]]:
        return {
            name: {
                "documents": len(documents),
                "mentions": sum(len(document.mentions) for document in documents),
                "links": sum(len(document.links) for document in documents),
            }
            for name, documents in vars(self).items()
            if documents
        }

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for documents in vars(self).values():
            for document in documents:
                links = [(link.anaphor.span, link.antecedent.span) for link in document.links]
                mentions = [(mention.span, mention.entity) for mention in document.mentions]
                digest.update(json.dumps([document.text, mentions, links]).encode())
        return digest.hexdigest()


def load_corpus(config: DataConfig) -> Corpus:
    parsed = _read(config.syntax)

    def load(paths: Sequence[str], exclude: Sequence[str]) -> list[Document]:
        documents = [
            document
            for document in _read(paths)
            if not any(fnmatchcase(document.id, pattern) for pattern in exclude)
        ]
        ids = {document.id for document in documents}
        matching = [document for document in parsed if document.id in ids]
        return list(overlay_syntax(documents, matching)) if matching else documents

    train = load(config.train, config.exclude)
    require_links(train, ", ".join(config.train))
    return Corpus(
        train=train,
        dev=load(config.dev, ()),
        extra=load(config.extra, config.exclude),
        distilled=load(config.distilled, config.exclude),
    )


def require_links(documents: Sequence[Document], source: str) -> None:
    if not any(document.links for document in documents):
        raise InputError(
            f"{source}: no bridging links in {len(documents)} documents; give annotated ones"
        )


def as_input(document: Document, mentions: str) -> Passage:
    """What a resolver is given: the bare text, or with gold mentions tokens and spans too."""
    if mentions == "gold":
        return document.passage(mentions=True)
    return Passage(document.text, document.id)


def _read(paths: Sequence[str]) -> list[Document]:
    if not paths:
        return []
    documents = read_documents([data_path(path) for path in paths])
    return [replace(document, origin=None) for document in documents]


def _extended(known: tuple[str, ...], found: Iterable[str]) -> tuple[str, ...]:
    return (*known, *sorted(set(found) - set(known)))
