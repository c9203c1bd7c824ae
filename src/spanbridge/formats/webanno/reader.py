"""Reads mentions, coreference and bridging from the layers of a WebAnno file."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from spanbridge.document import Document, Span
from spanbridge.formats.assembly import DocumentBuilder, fallback_id, is_redacted, warn
from spanbridge.formats.webanno.escapes import stacked, unescape
from spanbridge.formats.webanno.table import CHAIN, RELATION, SPAN, Layer, Row, read_table

_WORD_LEVEL = re.compile(r"\.api\.(?:lexmorph|segmentation|syntax)\.")
_NUMBERED = re.compile(r"((?:\\.|[^\\])*)\[(\d+)\]")
_SOURCE = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:\[(\d+)_(\d+)\])?")
_CHAIN_LINK = re.compile(r"(.*)->(\d+)-(\d{1,9})")
_COREFERENCE = re.compile(r"coref\w*|ident\w*|ana(?:phoric)?|appos|cata|disc|pred", re.IGNORECASE)
_BRIDGING = re.compile(r"bridg(?:e|ing)(?::(.*))?", re.IGNORECASE | re.DOTALL)
_LABEL_FEATURES = ("entity", "etype", "type", "label", "value")
_GUM_RELATIONS = "webanno.custom.Coref"
_UNNUMBERED = "0"


@dataclass(slots=True)
class _Annotation:
    start: int
    end: int
    label: str | None
    line: int


def read(text: str, source: str) -> Iterator[Document]:
    builder = DocumentBuilder(fallback_id(source), source)
    layers, rows = read_table(text, builder)
    if is_redacted([unescape(row.form) for row in rows]):
        message = "left out: its words are underscores, as in GUM's Reddit texts; restore them"
        warn(source, None, message)
        return
    layers = [layer for layer in layers if not _WORD_LEVEL.search(layer.name)]
    relations = [layer for layer in layers if layer.kind == RELATION]
    chains = [layer for layer in layers if layer.kind == CHAIN]
    spans = [layer for layer in layers if layer.kind == SPAN]
    related = [layer for layer in spans if layer.name in map(_base, relations)]
    mention_layers = related if related or chains else spans
    keys: dict[Span, Hashable] = {}
    for layer in spans:
        for key, found in _annotations(layer, rows).items():
            if layer not in mention_layers:
                builder.drop(f"spans of the layer {layer.name}", found.line)
            elif _add(builder, key, found):
                keys[found.start, found.end] = key
    for layer in chains:
        _add_chains(builder, layer, rows, keys)
    for layer in relations:
        _add_relations(builder, layer, rows)
    yield builder.build()


def _base(relations: Layer) -> str:
    return relations.features[-1].removeprefix("BT_") if relations.features else ""


def _label_column(layer: Layer) -> int:
    names = [name.lower() for name in layer.features]
    return layer.first_column + next(
        (names.index(name) for name in _LABEL_FEATURES if name in names), 0
    )


def _value(entry: str) -> str | None:
    return None if entry in ("*", "_", "") else unescape(entry)


def _key(layer: str, row_id: str, number: str) -> tuple[str, str]:
    """An annotation is known by its number, or by its row if it is alone there and has none."""
    return (layer, row_id if number == _UNNUMBERED else number)


def _annotations(layer: Layer, rows: list[Row]) -> dict[Hashable, _Annotation]:
    column = _label_column(layer)
    is_slot = bool(layer.features) and layer.features[column - layer.first_column].startswith(
        "ROLE_"
    )
    found: dict[Hashable, _Annotation] = {}
    for row in rows:
        for entry in stacked(row.cells[column]):
            numbered = _NUMBERED.fullmatch(entry)
            label, number = numbered.groups() if numbered else (entry, _UNNUMBERED)
            key = _key(layer.name, row.id, number)
            _extend(found, key, row, None if is_slot else _value(label))
    return found


def _extend(found: dict[Hashable, _Annotation], key: Hashable, row: Row, label: str | None) -> None:
    annotation = found.setdefault(key, _Annotation(*row.span, label, row.line))
    annotation.start = min(annotation.start, row.span[0])
    annotation.end = max(annotation.end, row.span[1])


def _add(builder: DocumentBuilder, key: Hashable, found: _Annotation) -> bool:
    if found.start == found.end:
        builder.drop("spans of no width", found.line)
        return False
    builder.add_span(key, [(found.start, found.end)], type=found.label, line=found.line)
    return True


def _add_chains(
    builder: DocumentBuilder, layer: Layer, rows: list[Row], keys: dict[Span, Hashable]
) -> None:
    """Each link of a chain corefers with the next, unless the arc between them says bridging."""
    found: dict[Hashable, _Annotation] = {}
    arcs: dict[tuple[str, int], str] = {}
    for row in rows:
        entries = [entry for column in layer.columns for entry in stacked(row.cells[column])]
        links = [link for entry in entries if (link := _CHAIN_LINK.fullmatch(entry))]
        types = [typed[1] for entry in entries if (typed := _NUMBERED.fullmatch(entry))]
        for at, link in enumerate(links):
            place = (link[2], int(link[3]))
            arcs[place] = unescape(link[1])
            _extend(found, place, row, _value(types[at]) if at < len(types) else None)
    previous: dict[str, tuple[Hashable, str]] = {}
    for place in sorted(arcs):
        annotation = found[place]
        # A span that another layer has too is one mention.
        key = keys.get((annotation.start, annotation.end), (layer.name, place))
        if key not in builder and not _add(builder, key, annotation):
            continue
        if place[0] in previous:
            earlier, arc = previous[place[0]]
            if bridging := _BRIDGING.fullmatch(arc):
                builder.add_link(key, earlier, _subtypes(bridging[1]), line=annotation.line)
            else:
                builder.corefer(key, earlier)
        previous[place[0]] = (key, arcs[place])


def _add_relations(builder: DocumentBuilder, layer: Layer, rows: list[Row]) -> None:
    """An arc sits on the row of its target, the antecedent, and names its source, the anaphor."""
    label_column, source_column = _label_column(layer), layer.columns[-1]
    for row in rows:
        labels = stacked(row.cells[label_column]) if label_column != source_column else []
        for at, entry in enumerate(stacked(row.cells[source_column])):
            arc = _SOURCE.fullmatch(entry)
            if arc is None:
                message = f"a relation comes from {entry!r}; write it like 5-1 or 5-1[13_12]"
                raise builder.error(row.line, message)
            anaphor = _key(_base(layer), arc[1], arc[2] or _UNNUMBERED)
            antecedent = _key(_base(layer), row.id, arc[3] or _UNNUMBERED)
            label = (_value(labels[at]) if at < len(labels) else None) or ""
            if label == "bridge" and layer.name == _GUM_RELATIONS:
                continue  # GUM's mark of a split antecedent, which is neither relation
            if bridging := _BRIDGING.fullmatch(label):
                builder.add_link(anaphor, antecedent, _subtypes(bridging[1]), line=row.line)
            elif _COREFERENCE.fullmatch(label) or (not label and "coref" in layer.name.lower()):
                if anaphor in builder and antecedent in builder:
                    builder.corefer(anaphor, antecedent)
                else:
                    builder.drop("coreference with a mention that does not exist", row.line)
            elif "bridg" in layer.name.lower():
                builder.add_link(anaphor, antecedent, _subtypes(label), line=row.line)
            else:
                builder.drop("relations that are neither coreference nor bridging", row.line)


def _subtypes(label: str | None) -> list[str]:
    return [subtype for subtype in (label or "").split(";") if subtype]
