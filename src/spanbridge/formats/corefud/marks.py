"""Turns mentions and links into the MISC attributes of each word."""

from __future__ import annotations

import re
from collections import Counter, defaultdict

from spanbridge.document import GOLD, Document, Link, Mention, Span
from spanbridge.formats.corefud.brackets import CLAUSAL
from spanbridge.formats.tokens import token_parts

ATTRIBUTES = ("Bridge", "BridgeMentions", "BridgeScore", "BridgeSource", "Entity")


def word_marks(
    document: Document, attributes: dict[Mention, dict[str, str]], prefix: str, losses: Counter[str]
) -> dict[int, list[str]]:
    """The entries to add to each word's MISC. Entity ids begin with `prefix`."""
    parts = _expressible(token_parts(document, losses), losses)
    ids: dict[int, str] = {}
    seen: Counter[int] = Counter()
    ordinals: dict[Mention, int] = {}
    pieces = []
    for mention, ranges in parts.items():
        id = ids.setdefault(mention.entity, f"{prefix}e{len(ids) + 1}")
        fields = _fields(document, mention, ranges, attributes.get(mention, {}))
        for number, span in enumerate(ranges, 1):
            name = f"{id}[{number}/{len(ranges)}]" if len(ranges) > 1 else id
            pieces.append((span, name, fields, mention))
    opening, single, closing = (defaultdict[int, str](str) for _ in range(3))
    for (first, stop), name, fields, mention in sorted(pieces, key=lambda p: (p[0][0], -p[0][1])):
        if mention not in ordinals:
            seen[mention.entity] += 1
            ordinals[mention] = seen[mention.entity]
        if stop - first == 1:
            single[first] += f"({name}{fields})"
        else:
            opening[first] += f"({name}{fields}"
            closing[stop - 1] = f"{name}){closing[stop - 1]}"
    links: dict[int, list[Link]] = {}
    for link in document.links:
        if link.anaphor in parts and link.antecedent in parts and _joins_two_entities(link):
            links.setdefault(parts[link.anaphor][0][0], []).append(link)
        else:
            losses["links"] += 1
    marks = {}
    for at in {*opening, *single, *closing}:
        brackets = (
            closing[at] + opening[at] + single[at] if opening[at] else single[at] + closing[at]
        )
        marks[at] = [*_bridges(links.get(at, []), ids, ordinals), f"Entity={brackets}"]
    return marks


def _joins_two_entities(link: Link) -> bool:
    return link.anaphor.entity != link.antecedent.entity


def _expressible(
    parts: dict[Mention, list[Span]], losses: Counter[str]
) -> dict[Mention, list[Span]]:
    """Brackets pair up by entity, so its mentions may nest but not cross or interleave."""
    kept: dict[Mention, list[Span]] = {}
    active: dict[int, list[list[Span]]] = {}
    for mention, ranges in sorted(parts.items(), key=lambda p: (p[1][0][0], -p[1][-1][1])):
        first, stop = ranges[0][0], ranges[-1][1]
        others = [other for other in active.get(mention.entity, []) if other[-1][1] > first]
        if len(ranges) > 1 and any(len(other) > 1 for other in others):
            losses["gaps in mentions"] += 1
            ranges = [(first, stop)]
        if any(a < c < b - 1 and b < d for other in others for a, b in other for c, d in ranges):
            losses["mentions that cross another of their entity"] += 1
            continue
        kept[mention] = ranges
        active[mention.entity] = [*others, ranges]
    return kept


def _fields(document: Document, mention: Mention, ranges: list[Span], kept: dict[str, str]) -> str:
    """What follows the id: `-type-head-other`."""
    words = [at for first, stop in ranges for at in range(first, stop)]
    other = {name: value.replace(",", "%2C").replace("-", "%2D") for name, value in kept.items()}
    head = other.pop("head", "")
    if head not in map(str, range(1, len(words) + 1)):
        found = document.syntax.head_of(words[0], words[-1] + 1) if document.syntax else words[0]
        head = str(words.index(found) + 1) if found in words else "1"
    if mention.clausal:
        other[CLAUSAL] = "yes"
    entries = ",".join(f"{name}:{value}" for name, value in other.items())
    return f"-{_quoted(mention.type or '').replace('-', '%2D')}-{head}-{entries}".rstrip("-")


def _bridges(links: list[Link], ids: dict[int, str], ordinals: dict[Mention, int]) -> list[str]:
    """CorefUD links entities; the attributes beside `Bridge` add what it leaves out."""
    if not links:
        return []
    columns = {
        "Bridge": [
            f"{ids[link.antecedent.entity]}<{ids[link.anaphor.entity]}"
            + (":" + ";".join(map(_quoted, link.types)) if link.types else "")
            for link in links
        ],
        "BridgeMentions": [f"{ordinals[x.antecedent]}<{ordinals[x.anaphor]}" for x in links],
    }
    if any(link.score != 1 for link in links):
        columns["BridgeScore"] = [repr(float(link.score)) for link in links]
    if any(link.source != GOLD for link in links):
        columns["BridgeSource"] = [_quoted(link.source) for link in links]
    return [f"{name}={','.join(values)}" for name, values in columns.items()]


def _quoted(value: str) -> str:
    def percent(match: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in match[0].encode())

    return re.sub(r"[\s%|=(),;<\[\]]", percent, value)
