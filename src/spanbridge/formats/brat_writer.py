"""Writes brat's .txt and .ann files, and the annotation.conf that declares their types."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from spanbridge.document import GOLD, Document, Mention, Span
from spanbridge.formats.losses import count_losses

UNTYPED = "Mention"
CLAUSAL = "Clausal"

_HELD = ("entity types", "clause marks", "gaps in mentions", "subtypes", "scores", "link sources")
_BREAKS = r"\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
LINE_BREAK = re.compile(f"[{_BREAKS}]")
_FRAGMENT = re.compile(rf"\S(?:[^{_BREAKS}]*\S)?")
_NOT_IN_NAMES = re.compile(r"[^A-Za-z0-9_-]|^-")


def write_files(document: Document, losses: Counter[str]) -> dict[str, str]:
    """The content of a document's two files, by suffix."""
    count_losses(document, losses, held=_HELD)
    if document.tokens:
        losses["token boundaries"] += len(document.tokens)
    lines: list[str] = []
    ids: dict[Mention, str] = {}
    chains: dict[int, list[str]] = {}
    for number, mention in enumerate(document.mentions, 1):
        if fragments := _fragments(mention, document.text, losses):
            ids[mention] = f"T{number}"
            chains.setdefault(mention.entity, []).append(ids[mention])
            lines += _mention_lines(number, mention, fragments, document.text, losses)
    lines += [f"*\tCoreference {' '.join(chain)}" for chain in chains.values() if len(chain) > 1]
    lines += _link_lines(document, ids, losses)
    return {".txt": document.text, ".ann": "".join(f"{line}\n" for line in lines)}


def configuration(entity_types: Iterable[str], link_types: Iterable[str]) -> str:
    """An annotation.conf for documents with these entity types and bridging subtypes."""
    between = "Arg1:<ENTITY>, Arg2:<ENTITY>"
    relations = {_relation_name(subtype) for subtype in ("", *link_types)}
    lines = [
        "[entities]",
        *sorted({UNTYPED, *map(_entity_name, entity_types)}),
        "",
        "[relations]",
        "# In a bridging relation Arg1 is the anaphor and Arg2 its antecedent.",
        *(f"{name}\t{between}" for name in sorted(relations)),
        f"Coreference\t{between}, <REL-TYPE>:symmetric-transitive",
        f"<OVERLAP>\t{between}, <OVL-TYPE>:<ANY>",
        "",
        "[events]",
        "",
        "[attributes]",
        f"{CLAUSAL}\tArg:<ENTITY>",
    ]
    return "\n".join(lines) + "\n"


def _entity_name(entity_type: str | None) -> str:
    return _NOT_IN_NAMES.sub("_", entity_type) if entity_type else UNTYPED


def _relation_name(subtype: str) -> str:
    """brat's relations take no attributes, so the subtype is part of the name."""
    return _NOT_IN_NAMES.sub("_", f"Bridging-{subtype}") if subtype else "Bridging"


def _fragments(mention: Mention, text: str, losses: Counter[str]) -> list[Span]:
    """The mention's pieces, cut at line breaks: an annotation must fit on one line."""
    fragments: list[Span] = []
    exact = True
    for start, end in mention.parts or [mention.span]:
        pieces = [match.span() for match in _FRAGMENT.finditer(text, start, end)]
        gap = text[fragments[-1][1] : start] if fragments else ""
        if not pieces or (pieces[0][0], pieces[-1][1]) != (start, end):
            exact = False
        if gap.isspace() and LINE_BREAK.search(gap):
            exact = False  # it will read back as one stretch
        fragments += pieces
    if not exact:
        losses["blanks at the edges of mentions" if fragments else "mentions of blanks alone"] += 1
    return fragments


def _mention_lines(
    number: int, mention: Mention, fragments: list[Span], text: str, losses: Counter[str]
) -> Iterator[str]:
    name = _entity_name(mention.type)
    if mention.type and (name != mention.type or name == UNTYPED):
        losses["spellings of type names"] += 1
    offsets = ";".join(f"{start} {end}" for start, end in fragments)
    yield f"T{number}\t{name} {offsets}\t{' '.join(text[start:end] for start, end in fragments)}"
    if mention.clausal:
        yield f"A{number}\t{CLAUSAL} T{number}"


def _link_lines(document: Document, ids: dict[Mention, str], losses: Counter[str]) -> Iterator[str]:
    number = 0
    for link in document.links:
        if link.anaphor not in ids or link.antecedent not in ids:
            losses["links to mentions of blanks alone"] += 1
            continue
        for subtype in link.types or [""]:
            number += 1
            name = _relation_name(subtype)
            if not name.endswith(subtype):
                losses["spellings of type names"] += 1
            yield f"R{number}\t{name} Arg1:{ids[link.anaphor]} Arg2:{ids[link.antecedent]}\t"
            if link.score != 1 or link.source != GOLD:
                note = f"score={float(link.score)} source={' '.join(link.source.split())}"
                yield f"#{number}\tAnnotatorNotes R{number}\t{note}"
