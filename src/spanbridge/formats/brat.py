"""brat's stand-off format: the text in a .txt file, and its annotation in an .ann file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from spanbridge.document import GOLD, Document, Span
from spanbridge.errors import InputError, located
from spanbridge.formats.assembly import DocumentBuilder, fallback_id, split_lines
from spanbridge.formats.brat_offsets import TextBound, locate
from spanbridge.formats.brat_writer import (
    CLAUSAL,
    LINE_BREAK,
    UNTYPED,
    configuration,
    write_files,
)

__all__ = ["configuration", "looks_like", "read", "write_files"]

_SIGNATURE = re.compile(r"^T\d+\t\S+ \d+ \d+(?:;\d+ \d+)*\t", re.M)
_TEXT_BOUND = re.compile(r"(T\S+)\s+(\S+) +(\d{1,12} \d{1,12}(?:; ?\d{1,12} \d{1,12})*)(?:\s(.*))?")
_RELATION = re.compile(r"(R\S+)\s+(\S+) +(\S+):(\S+) +(\S+):(\S+)(?:\t.*)?")
_EQUIVALENCE = re.compile(r"\*\s+(\S+)((?: +\S+)+)(?:\t.*)?")
_EVENT = re.compile(r"(E\S+)\s+[^\s:]+:(T\S+)(?:\s.*)?")
_ATTRIBUTE = re.compile(r"[AM]\d+\s+(\S+) +(\S+)(?:\s.*)?")
_PROVENANCE = re.compile(
    r"#\S*\s+AnnotatorNotes (R\S+)\s+score=(-?\d+\.?\d*(?:e-\d+)?) source=(.*)"
)
_IGNORED = re.compile(r"#|N\d+\s|\Z")
_BRIDGING = re.compile(r"bridg(?:e|ing)(?:[-_](.+))?", re.I)
_COREFERENCE = re.compile(r"co[-_]?ref\w*|ident(?:ity|ical)?|alias|equiv\w*|same[-_]?as", re.I)


@dataclass(frozen=True, slots=True)
class _Relation:
    id: str
    type: str
    members: tuple[str, ...]
    line: int


@dataclass(slots=True)
class _Annotations:
    spans: list[TextBound] = field(default_factory=list)
    relations: list[_Relation] = field(default_factory=list)
    triggers: dict[str, str] = field(default_factory=dict)
    clausal: set[str] = field(default_factory=set)
    provenance: dict[str, tuple[float, str]] = field(default_factory=dict)


def looks_like(text: str) -> bool:
    return _SIGNATURE.search(text) is not None


def read(text: str, source: str, *, document_text: str) -> Iterator[Document]:
    """Read the annotation `text` of `document_text`."""
    found = _parse(text, source)
    builder = DocumentBuilder(fallback_id(source), source, document_text)
    for bound in locate(found.spans, document_text, source):
        parts = _rejoined(bound.fragments, document_text)
        if not parts:
            builder.drop("mentions without text", bound.line)
            continue
        builder.add_span(
            bound.id,
            parts,
            type=None if bound.type == UNTYPED else bound.type,
            clausal=bound.id in found.clausal,
            line=bound.line,
        )
    for relation in found.relations:
        _add_relation(builder, relation, found)
    yield builder.build()


def _parse(text: str, source: str) -> _Annotations:
    found = _Annotations()
    for number, whole_line in enumerate(split_lines(text), 1):
        line = whole_line.strip()
        if match := _TEXT_BOUND.fullmatch(line):
            pairs = (pair.split() for pair in match[3].split(";"))
            fragments = tuple((int(start), int(end)) for start, end in pairs)
            found.spans.append(TextBound(match[1], match[2], fragments, match[4] or "", number))
        elif match := _RELATION.fullmatch(line):
            backwards = match[3].lower() in ("arg2", "antecedent", "anchor")
            members = (match[6], match[4]) if backwards else (match[4], match[6])
            found.relations.append(_Relation(match[1], match[2], members, number))
        elif match := _EQUIVALENCE.fullmatch(line):
            found.relations.append(_Relation("*", match[1], tuple(match[2].split()), number))
        elif match := _EVENT.fullmatch(line):
            found.triggers[match[1]] = match[2]
        elif match := _ATTRIBUTE.fullmatch(line):
            if match[1] == CLAUSAL:
                found.clausal.add(match[2])
        elif match := _PROVENANCE.fullmatch(line):
            found.provenance[match[1]] = (float(match[2]), match[3])
        elif not _IGNORED.match(line):
            message = f"{line[:40]!r} is not a whole brat annotation; correct or remove the line"
            raise InputError(located(source, number, message))
    return found


def _rejoined(fragments: tuple[Span, ...], text: str) -> list[Span]:
    """brat cuts a span at each line break; such fragments are one stretch again."""
    parts: list[Span] = []
    for start, end in sorted(fragments):
        if start == end:
            continue
        gap = text[parts[-1][1] : start] if parts else ""
        if gap.isspace() and LINE_BREAK.search(gap):
            start = parts.pop()[0]
        parts.append((start, end))
    return parts


def _add_relation(builder: DocumentBuilder, relation: _Relation, found: _Annotations) -> None:
    members = [found.triggers.get(member, member) for member in relation.members]
    if (bridging := _BRIDGING.fullmatch(relation.type)) and relation.id != "*":
        score, source = found.provenance.get(relation.id, (1.0, GOLD))
        types = [bridging[1]] if bridging[1] else []
        anaphor, antecedent = members
        builder.add_link(anaphor, antecedent, types, score=score, source=source, line=relation.line)
    elif _COREFERENCE.fullmatch(relation.type):
        known = [member for member in members if member in builder]
        if len(known) < len(members):
            builder.drop("coreference with a mention that does not exist", relation.line)
        for member in known[1:]:
            builder.corefer(known[0], member)
    else:
        builder.drop(
            f"relations of type {relation.type}, not Bridging or Coreference", relation.line
        )
