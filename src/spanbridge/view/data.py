"""Turns a document into the plain data that the page's script reads.

The text is cut into pieces here and mentions are ranges of pieces, so the script, whose strings
count UTF-16 units, never meets an offset.
"""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Any

from spanbridge.document import Document, Link, Mention, Span
from spanbridge.view.comparison import Arrow, compare

_FAMILIES = ("entity", "comparison", "set")
_LABEL_CHARACTERS = 80


def document_data(document: Document, gold: Document | None = None) -> dict[str, Any]:
    if gold is None:
        arrows = [Arrow(link, _family(link)) for link in document.links]
    else:
        arrows = compare(gold, document)
    index = {mention: at for at, mention in enumerate(dict.fromkeys(document.mentions))}
    own = len(index)

    def number(mention: Mention) -> int:
        return index.setdefault(mention, len(index))

    links = [
        {
            "anaphor": number(arrow.link.anaphor),
            "antecedent": number(arrow.link.antecedent),
            "score": float(arrow.link.score),
            "types": list(arrow.link.types),
            "source": arrow.link.source,
            "alternatives": [
                {"antecedent": number(other.antecedent), "score": float(other.score)}
                for other in arrow.link.alternatives
            ],
            "kind": arrow.kind,
            "expected": [number(mention) for mention in arrow.expected],
            "found": None if arrow.found is None else float(arrow.found),
        }
        for arrow in arrows
    ]
    spans = [part for mention in index for part in _parts(mention)] + _blank_lines(document.text)
    cuts = sorted({0, len(document.text), *(offset for span in spans for offset in span)})
    piece = {offset: at for at, offset in enumerate(cuts)}
    mentions = [
        {
            "parts": [[piece[start], piece[end]] for start, end in _parts(mention)],
            "text": _label(mention),
            # A mention that only the gold has takes no part in the document's coreference.
            "entity": mention.entity if at < own else None,
            "type": mention.type,
        }
        for mention, at in index.items()
    ]
    pieces = [document.text[start:end] for start, end in pairwise(cuts)]
    return {"id": document.id, "pieces": pieces, "mentions": mentions, "links": links}


def _family(link: Link) -> str:
    family = link.types[0].partition("-")[0] if link.types else None
    return family if family in _FAMILIES else "other"


def _parts(mention: Mention) -> tuple[Span, ...]:
    return mention.parts or (mention.span,)


def _blank_lines(text: str) -> list[Span]:
    return [space.span() for space in re.finditer(r"\s{2,}", text) if space[0].count("\n") > 1]


def _label(mention: Mention) -> str:
    text = " ".join(mention.text.split())
    return text if len(text) <= _LABEL_CHARACTERS else text[: _LABEL_CHARACTERS - 1] + "…"
