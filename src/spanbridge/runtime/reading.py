"""Reads a passage window by window: sentences, syntax, and mentions with their vectors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from spanbridge.document import ROOT, Document, Mention, Span, Syntax
from spanbridge.encoding.arrays import Array, Flags, Floats, Ints
from spanbridge.encoding.decoding import decode_mentions, decode_trees
from spanbridge.encoding.windows import Prepared, Window
from spanbridge.runtime.model import Model

GIVEN_MENTION_LOGIT = 20.0
_KEPT = ("mentions", "types", "status", "anaphor_subtypes", "antecedent_subtypes")


@dataclass(frozen=True)
class Reading:
    prepared: Prepared
    starts: Flags
    """[word]: sentence starts."""
    syntax: Syntax | None
    spans: Ints
    """[mention, 2]: token ranges, in (start, end) order."""
    values: dict[str, Array]
    """[mention, ...] each: `logit`, and the outputs of the stages that see one mention."""

    def document(self, types: Sequence[str], entities: Ints | None = None) -> Document:
        """The result without links. Without `entities`, each mention is an entity of its own."""
        passage = self.prepared.passage
        text, tokens = passage.text, passage.tokens
        spans: Sequence[Span] = passage.spans or [
            (tokens[first][0], tokens[stop - 1][1]) for first, stop in self.spans.tolist()
        ]
        mentions: tuple[Mention, ...] = ()
        if len(self.spans):
            numbers = range(len(spans)) if entities is None else entities.tolist()
            kinds = self.values["types"].argmax(axis=1).tolist()
            mentions = tuple(
                Mention(start, end, text[start:end], entity, types[kind] if types else None)
                for (start, end), entity, kind in zip(spans, numbers, kinds, strict=True)
            )
        edges = [*np.flatnonzero(self.starts).tolist(), len(tokens)]
        sentences = tuple(pairwise(edges))
        return Document(passage.id, text, tokens, sentences, mentions, syntax=self.syntax)


def encode_window(model: Model, prepared: Prepared, window: Window) -> dict[str, Array]:
    """The costly part of reading. It releases the interpreter lock, so threads can share it out."""
    states = model.graphs["encoder"](pieces=window.pieces)["states"]
    features = prepared.features[window.first : window.stop]
    return model.graphs["words"](states=states, edges=window.edges, features=features)


def read(model: Model, prepared: Prepared, encoded: Iterable[dict[str, Array]]) -> Reading:
    """Decode each result of `encode_window` as it comes, keeping only what later steps need."""
    passage = prepared.passage
    starts = prepared.known_starts.copy()
    parse = np.zeros((4, len(starts)), dtype=np.int64)
    spans = [np.zeros((0, 2), dtype=np.int64)]
    values: dict[str, list[Array]] = {}
    for window, scores in zip(prepared.windows, encoded, strict=True):
        here = slice(window.first, window.stop)
        if not passage.sentences:
            starts[here] |= scores["starts"] > 0
            starts[window.first] = True
        local_starts = starts[here].copy()
        local_starts[0] = True
        heads = decode_trees(scores["arcs"], local_starts)
        relations = model.graphs["relations"](words=scores["words"], heads=heads)["relations"]
        tags = [scores["upos"].argmax(axis=1), scores["xpos"].argmax(axis=1)]
        parse[:, here] = [*tags, heads + window.first, _best_relations(model, relations, heads)]
        if prepared.spans is None:
            found, logits = decode_mentions(scores["spans"], local_starts)
            spans.append(found + window.first)
        else:
            found = prepared.mentions_in(window)[1]
            logits = np.full(len(found), GIVEN_MENTION_LOGIT, dtype=np.float32)
        if len(found):
            outputs = model.graphs["mentions"](words=scores["words"], spans=found)
            kept = {"logit": logits, **{name: outputs[name] for name in _KEPT}}
            for name, value in kept.items():
                values.setdefault(name, []).append(value)
    return Reading(
        prepared=prepared,
        starts=starts,
        syntax=passage.syntax or _syntax(model, parse, starts),
        spans=np.concatenate(spans) if prepared.spans is None else prepared.spans,
        values={name: np.concatenate(values.pop(name)) for name in list(values)},
    )


def _best_relations(model: Model, scores: Floats, heads: Ints) -> Ints:
    relations = model.manifest.labels.relations
    if "root" in relations:
        is_root = heads == np.arange(len(heads))
        scores[:, relations.index("root")] = np.where(is_root, np.inf, -np.inf)
    best: Ints = scores.argmax(axis=1)
    return best


def _syntax(model: Model, parse: Ints, starts: Flags) -> Syntax | None:
    labels = model.manifest.labels
    if not labels.relations or not len(starts):
        return None
    upos, xpos, heads, numbers = parse.tolist()
    relations = [labels.relations[number] for number in numbers]
    sentences = np.cumsum(starts)
    roots: dict[int, int] = {}
    for word in np.flatnonzero(parse[2] == np.arange(len(starts))).tolist():
        # A given sentence that is longer than a window has a root in each; the first governs.
        first = roots.setdefault(sentences[word], word)
        heads[word], relations[word] = (ROOT, "root") if first == word else (first, "parataxis")
    return Syntax(
        upos=tuple(labels.upos[number] for number in upos),
        xpos=tuple(labels.xpos[number] for number in xpos),
        heads=tuple(heads),
        relations=tuple(relations),
    )
