"""Writes a span layer of mentions and a relation layer, named as GUM names them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from spanbridge.document import Document, Mention, Span
from spanbridge.formats.losses import count_losses
from spanbridge.formats.tokens import tokenised
from spanbridge.formats.webanno.escapes import between_sentences, escape_text, escape_value, units

_PREAMBLE = (
    "#FORMAT=WebAnno TSV 3.3\n"
    "#T_SP=webanno.custom.Referent|entity\n"
    "#T_RL=webanno.custom.Coref|type|BT_webanno.custom.Referent\n\n"
)


@dataclass(slots=True)
class _Row:
    id: str
    mentions: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Anchor:
    """A mention's first row and its number, by which relations name it."""

    row: _Row
    number: int


def write(document: Document, losses: Counter[str]) -> str:
    document = tokenised(document)
    count_losses(document, losses, held={"entity types", "subtypes"})
    rows = [
        {document.tokens[at]: _Row(f"{number}-{at - first + 1}")}
        for number, (first, stop) in enumerate(document.sentences, 1)
        for at in range(first, stop)
    ]
    anchors = _mark_mentions(document, rows, losses)
    for chain in document.entities.values():
        for earlier, later in pairwise(anchors[each] for each in chain if each in anchors):
            _relate(later, earlier, "coref")
    for link in document.links:
        if link.anaphor in anchors and link.antecedent in anchors:
            # In this layer a bare "bridge" would be a split antecedent.
            label = "bridge:" + ";".join(link.types) if link.types else "bridging"
            _relate(anchors[link.anaphor], anchors[link.antecedent], label)
        else:
            losses["links"] += 1
    return _PREAMBLE + "".join(_lines(document, rows, losses))


def _mark_mentions(
    document: Document, rows: list[dict[Span, _Row]], losses: Counter[str]
) -> dict[Mention, _Anchor]:
    anchors: dict[Mention, _Anchor] = {}
    for mention, (first, stop) in zip(document.mentions, document.mention_tokens, strict=True):
        if first >= stop or mention in anchors:
            losses["repeated mentions" if first < stop else "mentions without a token"] += 1
            continue
        if mention.start < document.tokens[first][0] or mention.end > document.tokens[stop - 1][1]:
            losses["mention edges that are not token edges"] += 1
        number = len(anchors) + 1
        for at in range(first, stop):
            start, end = token = document.tokens[at]
            piece = (max(start, mention.start), min(end, mention.end))
            if piece not in rows[at]:
                rows[at][piece] = _Row(f"{rows[at][token].id}.{len(rows[at])}")
            label = escape_value(mention.type) if mention.type else "*"
            rows[at][piece].mentions.append(f"{label}[{number}]")
            anchors.setdefault(mention, _Anchor(rows[at][piece], number))
    return anchors


def _relate(source: _Anchor, target: _Anchor, label: str) -> None:
    target.row.labels.append(escape_value(label))
    target.row.sources.append(f"{source.row.id}[{source.number}_{target.number}]")


def _lines(document: Document, rows: list[dict[Span, _Row]], losses: Counter[str]) -> Iterator[str]:
    text, tokens = document.text, document.tokens
    position = offset = 0
    for first, stop in document.sentences:
        gap = text[position : tokens[first][0]]
        if gap != (between_sentences(len(gap)) if first else " " * len(gap)):
            losses["spacings between sentences"] += 1
        yield "\n"
        for line in text[tokens[first][0] : tokens[stop - 1][1]].split("\n"):
            yield f"#Text={escape_text(line)}\n"
        for at in range(first, stop):
            offset += units(text[position : tokens[at][0]])
            position = tokens[at][0]
            for (start, end), row in rows[at].items():
                begin, form = offset + units(text[position:start]), text[start:end]
                cells = ("|".join(cell) or "_" for cell in (row.mentions, row.labels, row.sources))
                place = f"{row.id}\t{begin}-{begin + units(form)}"
                yield "\t".join([place, escape_value(form), *cells, "\n"])
        offset += units(text[position : tokens[stop - 1][1]])
        position = tokens[stop - 1][1]
