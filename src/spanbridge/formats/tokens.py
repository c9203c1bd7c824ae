"""Tokens for formats that need them, whatever the document brings."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from spanbridge.document import Document, Mention, Span, token_ranges

_WORD_OR_SIGN = re.compile(r"\w+(?:['’]\w+)*|\S")
_SENTENCE_GAP = re.compile(r"\n[^\S\n]*\n")


def tokenised(document: Document) -> Document:
    """The document itself if it has tokens; else with simple ones, cut at its mentions' edges."""
    if document.tokens:
        sentences = document.sentences or _sentences(document, document.tokens)
        return document if document.sentences else replace(document, sentences=sentences)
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


def token_parts(document: Document, losses: Counter[str]) -> dict[Mention, list[Span]]:
    """The token ranges of each mention, widened to whole tokens. One with no token is left out."""
    tokens = document.tokens
    spans = [part for each in document.mentions for part in each.parts or [each.span]]
    range_of = dict(zip(spans, token_ranges(tokens, spans), strict=True))
    found = {}
    for mention in document.mentions:
        parts = list(mention.parts or [mention.span])
        ranges = merged(range_of[part] for part in parts if range_of[part][0] < range_of[part][1])
        if not ranges or mention in found:
            losses["repeated mentions" if ranges else "mentions without a token"] += 1
            continue
        found[mention] = ranges
        if [(tokens[first][0], tokens[stop - 1][1]) for first, stop in ranges] != parts:
            losses["mention edges that are not token edges"] += 1
    return found


def merged(spans: Iterable[Span]) -> list[Span]:
    """Spans in order, with those that touch or overlap made one."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] and start < end:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def _sentences(document: Document, tokens: Sequence[Span]) -> tuple[Span, ...]:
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
