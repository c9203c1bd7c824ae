"""A listing for people to read in a terminal. Its layout is not a format to parse."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from spanbridge.document import GOLD, MODEL, Document, Link, Mention

_LONGEST_MENTION = 48
_MOST_CHAINS = 10
_MOST_NAMES = 5
_LINE_END = re.compile(r"\r\n?|\n")
# Controls and direction overrides could repaint the terminal or reorder a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def write(document: Document, losses: Counter[str]) -> str:
    if not document.text.strip():
        return ""
    count = len(document.links)
    summary = f"{count or 'no'} bridging link{'' if count == 1 else 's'}"
    lines = [f"{_harmless(document.id)}: {summary}", *_links(document), *_chains(document)]
    return "\n".join(lines) + "\n"


def _links(document: Document) -> Iterator[str]:
    line_starts = [0, *(match.end() for match in _LINE_END.finditer(document.text))]
    places = [f"line {bisect_right(line_starts, link.anaphor.start)}" for link in document.links]
    arrows = [f"{_shown(link.anaphor)} -> {_shown(link.antecedent)}" for link in document.links]
    place_width, arrow_width = (max(map(len, column), default=0) for column in (places, arrows))
    for place, arrow, link in zip(places, arrows, document.links, strict=True):
        yield f"  {place:{place_width}}  {arrow:{min(arrow_width, 60)}}  {_details(link)}".rstrip()


def _details(link: Link) -> str:
    details = [
        "" if link.source == GOLD else f"{link.score:.2f}",
        ", ".join(link.types),
        "" if link.source in (GOLD, MODEL) else link.source,
    ]
    return "  ".join(_harmless(detail) for detail in details if detail)


def _chains(document: Document) -> Iterator[str]:
    """The longest chains, each by its distinct wordings."""
    chains = sorted((c for c in document.entities.values() if len(c) > 1), key=len, reverse=True)
    if chains:
        yield "  coreference:"
    for chain in chains[:_MOST_CHAINS]:
        names = list(dict.fromkeys(map(_shown, chain)))[:_MOST_NAMES]
        total = f"  ({len(chain)} mentions)" if len(chain) > len(names) else ""
        yield f"    {' = '.join(names)}{total}"
    if len(chains) > _MOST_CHAINS:
        yield f"    and {len(chains) - _MOST_CHAINS} more; --to json has them all"


def _shown(mention: Mention) -> str:
    text = _harmless(mention.text)
    return text if len(text) <= _LONGEST_MENTION else text[: _LONGEST_MENTION - 3].rstrip() + "..."


def _harmless(text: str) -> str:
    return _UNSAFE.sub("\ufffd", " ".join(text.split()))
