"""Tokens for formats that need them, whatever the document brings."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import pairwise

from spanbridge.document import Document, Span

_WORD_OR_SIGN = re.compile(r"\w+(?:['’]\w+)*|\S")
_SENTENCE_GAP = re.compile(r"\n[^\S\n]*\n")


def tokenised(document: Document) -> Document:
    """The document itself if it has tokens; else with simple ones, cut at its mentions' edges."""
    if document.tokens:
        return document
    text = document.text
    edges = sorted(
        {edge for each in document.mentions for part in each.parts or [each.span] for edge in part}
    )
    tokens: list[Span] = []
    for match in _WORD_OR_SIGN.finditer(text):
        start, end = match.span()
        inside = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        tokens.extend(pairwise([start, *inside, end]))
    return replace(document, tokens=tuple(tokens), sentences=_sentences(document, tokens))


def _sentences(document: Document, tokens: list[Span]) -> tuple[Span, ...]:
    """Break at a blank line or after final punctuation, but never inside a mention."""
    text = document.text
    mentions = iter(document.mentions)
    upcoming = next(mentions, None)
    covered_until = 0
    starts = [0]
    for at, ((before, gap_start), (gap_end, _)) in enumerate(pairwise(tokens), 1):
        while upcoming is not None and upcoming.start < gap_start:
            covered_until = max(covered_until, upcoming.end)
            upcoming = next(mentions, None)
        gap = text[gap_start:gap_end]
        ends = _SENTENCE_GAP.search(gap) or (gap and text[before:gap_start] in ".!?")
        if ends and covered_until <= gap_end:
            starts.append(at)
    return tuple(pairwise([*starts, len(tokens)])) if tokens else ()
