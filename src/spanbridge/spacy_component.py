"""The spaCy component: `nlp.add_pipe("spanbridge")`, then `doc._.bridges`.

spaCy imports this module whenever it makes a pipeline, so the model's runtime is not imported
until a document arrives.
"""

from __future__ import annotations

import json
import multiprocessing
import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, Self

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

import spanbridge
from spanbridge.document import Document, Mention, Passage, token_ranges
from spanbridge.errors import InputError, ModelError, OutputError
from spanbridge.files import atomic_folder

__all__ = ["Bridge", "BridgeAlternative", "BridgingComponent", "make_component"]

_FORMAT = 1
_LINKS_KEY = "bridging_anaphors"
_MANIFEST = "component.json"
_MODEL_FOLDER = "model"
_PACKAGED = ("small", "base")


@dataclass(frozen=True, slots=True)
class BridgeAlternative:
    """A runner-up antecedent, with the probability that it would be the right link."""

    antecedent: Span
    score: float


@dataclass(frozen=True, slots=True)
class Bridge:
    """A bridging link between two spans of a Doc. A span's label is its entity type."""

    anaphor: Span
    antecedent: Span
    score: float
    types: tuple[str, ...]
    source: str
    alternatives: tuple[BridgeAlternative, ...]


class _Resolver(Protocol):
    def pipe(self, items: Iterable[Passage], /) -> Iterator[Document]: ...


@dataclass(frozen=True)
class _Loader:
    """The arguments of `spanbridge.load`. This, and never a loaded model, goes to a worker."""

    model: str
    resolver: str | None
    threshold: float | None
    ruleset: str | None
    alternatives: int
    threads: int | None

    def load(self) -> _Resolver:
        # Workers share the cores, so each takes one thread unless told otherwise.
        in_worker = multiprocessing.parent_process() is not None
        return spanbridge.load(
            self.model,
            resolver=self.resolver,
            threshold=self.threshold,
            ruleset=self.ruleset,
            alternatives=self.alternatives,
            threads=1 if self.threads is None and in_worker else self.threads,
        )


class BridgingComponent:
    """Adds bridging links and coreference to a Doc, on the Doc's own tokens and sentences."""

    def __init__(self, loader: _Loader, coref_prefix: str) -> None:
        self._loader = loader
        self._coref_prefix = coref_prefix
        # By process id. A forked child inherits its parent's resolver without the threads behind
        # it: to run that one, or even to free it, would wait for them for ever.
        self._resolvers: dict[int, _Resolver] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_resolvers": {}}

    def __call__(self, doc: Doc) -> Doc:
        (annotated,) = self.pipe([doc])
        return annotated

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        remaining = iter(docs)
        while batch := list(islice(remaining, batch_size)):
            if os.getpid() not in self._resolvers:
                self._resolvers[os.getpid()] = self._loader.load()
            results = self._resolvers[os.getpid()].pipe(map(_passage, batch))
            for doc, result in zip(batch, results, strict=True):
                _annotate(doc, result, self._coref_prefix)
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save what the pipeline's configuration lacks: a model that was given as a folder."""
        folder = _model_folder(self._loader.model)
        if folder and Path(path).resolve().is_relative_to(folder):
            raise OutputError(f"{path}: lies inside the model's folder; save it somewhere else")
        with atomic_folder(Path(path)) as partial:
            if folder:
                shutil.copytree(folder, partial / _MODEL_FOLDER)
            manifest = {"format": _FORMAT, "has_model": folder is not None}
            (partial / _MANIFEST).write_text(json.dumps(manifest) + "\n", encoding="utf-8")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        file, folder = Path(path) / _MANIFEST, Path(path).resolve() / _MODEL_FOLDER
        try:
            manifest = json.loads(file.read_text(encoding="utf-8"))
            if manifest["format"] > _FORMAT:
                raise ModelError(f"{file}: has format {manifest['format']}; upgrade spanbridge")
            has_model = manifest["has_model"]
        except (OSError, ValueError, KeyError, TypeError):
            raise ModelError(f"{file}: missing or damaged; save the pipeline again") from None
        if has_model:
            if not folder.is_dir():
                raise ModelError(f"{folder}: the model is missing; save the pipeline again")
            self._loader = replace(self._loader, model=str(folder))
            self._resolvers.pop(os.getpid(), None)
        return self


@Language.factory(
    "spanbridge",
    default_config={
        "model": "small",
        "resolver": None,
        "threshold": None,
        "ruleset": None,
        "alternatives": 3,
        "threads": None,
        "coref_prefix": "coref_clusters",
    },
    assigns=["doc._.bridges", "doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    resolver: str | None,
    threshold: float | None,
    ruleset: str | None,
    alternatives: int,
    threads: int | None,
    coref_prefix: str,
) -> BridgingComponent:
    """The settings are those of `spanbridge.load`, and the prefix of the coreference groups."""
    # The model is loaded later, perhaps from another working directory.
    model = str(_model_folder(model) or model)
    loader = _Loader(model, resolver, threshold, ruleset, alternatives, threads)
    return BridgingComponent(loader, coref_prefix)


def _model_folder(model: str) -> Path | None:
    path = Path(model).expanduser()
    return path.resolve() if model not in _PACKAGED and path.is_dir() else None


def _passage(doc: Doc) -> Passage:
    tokens = tuple((word.idx, word.idx + len(word)) for word in doc if not word.text.isspace())
    sentences: list[tuple[int, int]] = []
    if tokens and doc.has_annotation("SENT_START"):
        sentences = token_ranges(tokens, ((each.start_char, each.end_char) for each in doc.sents))
    worded = tuple((first, stop) for first, stop in sentences if first < stop)
    return Passage(doc.text, tokens=tokens, sentences=worded)


def _stored(mention: Mention) -> list[Any]:
    return [mention.start, mention.end, mention.type or ""]


def _span(doc: Doc, start: int, end: int, label: str) -> Span:
    # Expanding finds the span again after a later component has merged tokens.
    span = doc.char_span(start, end, label=label, alignment_mode="expand")
    if span is None:
        raise InputError("this Doc's links belong to another text; run spanbridge on it again")
    return span


def _annotate(doc: Doc, result: Document, coref_prefix: str) -> None:
    for key in list(doc.spans):
        prefix, _, number = key.rpartition("_")
        if prefix == coref_prefix and number.isdigit():
            del doc.spans[key]
    chains = (chain for chain in result.entities.values() if len(chain) > 1)
    for count, chain in enumerate(chains, start=1):
        doc.spans[f"{coref_prefix}_{count}"] = [_span(doc, *_stored(each)) for each in chain]
    # The links ride on a span group, because DocBin keeps those even without user data.
    links = [
        {
            "anaphor": _stored(link.anaphor),
            "antecedent": _stored(link.antecedent),
            "score": float(link.score),
            "types": list(link.types),
            "source": link.source,
            "alternatives": [[_stored(a.antecedent), float(a.score)] for a in link.alternatives],
        }
        for link in result.links
    ]
    doc.spans[_LINKS_KEY] = SpanGroup(
        doc,
        name=_LINKS_KEY,
        attrs={"format": _FORMAT, "links": links},
        spans=[_span(doc, *_stored(link.anaphor)) for link in result.links],
    )


def _bridges(doc: Doc) -> tuple[Bridge, ...] | None:
    stored = doc.spans[_LINKS_KEY].attrs if _LINKS_KEY in doc.spans else {}
    if "format" not in stored:
        return None
    if stored["format"] > _FORMAT:
        raise InputError(f"this Doc's links have format {stored['format']}; upgrade spanbridge")
    return tuple(
        Bridge(
            _span(doc, *link["anaphor"]),
            _span(doc, *link["antecedent"]),
            link["score"],
            tuple(link["types"]),
            link["source"],
            tuple(BridgeAlternative(_span(doc, *at), score) for at, score in link["alternatives"]),
        )
        for link in stored["links"]
    )


# On import, so that Docs read from a DocBin have their links without the component.
Doc.set_extension("bridges", getter=_bridges, force=True)
