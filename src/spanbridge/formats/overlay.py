"""Joins two copies of a corpus: the links of one, with the syntax and spacing of the other."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace

from spanbridge.document import Document, Mention, Span, token_ranges
from spanbridge.errors import SpanbridgeWarning


def overlay_syntax(documents: Iterable[Document], parsed: Iterable[Document]) -> Iterator[Document]:
    """Move each document's mentions and links onto the parsed one with its id and words.

    A document without such a twin passes unchanged, and one warning counts them.
    """
    twins = {twin.id: twin for twin in parsed}
    missing, different = [], []
    for document in documents:
        twin = twins.get(document.id)
        if twin is None:
            missing.append(document.id)
        elif twin.words != document.words or not twin.tokens:
            different.append(document.id)
        else:
            document = _moved(document, twin)
        yield document
    reasons = [
        f"{len(ids)} {reason} ({ids[0]}{', ...' if len(ids) > 1 else ''})"
        for reason, ids in (("with no parsed copy", missing), ("with other words", different))
        if ids
    ]
    if reasons:
        message = f"documents left as they were, without the syntax: {'; '.join(reasons)}"
        warnings.warn(message, SpanbridgeWarning, stacklevel=2)


def _moved(document: Document, twin: Document) -> Document:
    spans = [span for each in document.mentions for span in (each.span, *each.parts)]
    ranges = dict(zip(spans, token_ranges(document.tokens, spans), strict=True))

    def move(span: Span) -> Span:
        first, stop = ranges[span]
        # A span that touches no token goes to its neighbour.
        first = min(first, len(twin.tokens) - 1)
        last = max(first, stop - 1)
        inset_start = max(0, span[0] - document.tokens[first][0]) if first < stop else 0
        inset_end = max(0, document.tokens[last][1] - span[1]) if first < stop else 0
        return (twin.tokens[first][0] + inset_start, twin.tokens[last][1] - inset_end)

    moved: dict[Mention, Mention] = {}
    for mention in document.mentions:
        start, end = move(mention.span)
        parts = tuple(map(move, mention.parts))
        moved[mention] = replace(
            mention, start=start, end=end, text=twin.text[start:end], parts=parts
        )
    links = tuple(
        replace(
            link,
            anaphor=moved[link.anaphor],
            antecedent=moved[link.antecedent],
            alternatives=tuple(
                replace(each, antecedent=moved[each.antecedent]) for each in link.alternatives
            ),
        )
        for link in document.links
    )
    return replace(
        twin,
        mentions=tuple(moved[mention] for mention in document.mentions),
        links=links,
        speakers=twin.speakers or document.speakers,
    )
