"""Our own format: one JSON object a line, holding everything that a Document does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from spanbridge.document import GOLD, ROOT, Alternative, Document, Link, Mention, Span, Syntax
from spanbridge.errors import InputError, located
from spanbridge.formats.assembly import fallback_id, raising, split_lines, warn
from spanbridge.formats.json_values import (
    OBJECT_START,
    FieldError,
    checked,
    dump_line,
    identifier,
    list_of,
    optional,
    read_records,
    whole_characters,
)

FORMAT = 1

Record = dict[str, Any]


def looks_like(text: str) -> bool:
    return OBJECT_START.match(text) is not None


def read(text: str, source: str) -> Iterator[Document]:
    return raising(read_lines(split_lines(text), source))


def read_lines(lines: Iterable[str], source: str) -> Iterator[Document | InputError]:
    return read_records(lines, source, from_record)


def write(document: Document, losses: Counter[str]) -> str:
    return dump_line(to_record(document))


def to_record(document: Document) -> Record:
    """The document as plain lists and dictionaries. Optional fields appear only when set."""
    index = {mention: at for at, mention in enumerate(document.mentions)}
    record: Record = {
        "format": FORMAT,
        "id": document.id,
        "text": document.text,
        "tokens": [list(token) for token in document.tokens],
        "sentences": [list(sentence) for sentence in document.sentences],
        "mentions": [_mention_record(mention) for mention in document.mentions],
        "links": [_link_record(link, index) for link in document.links],
    }
    if syntax := document.syntax:
        record["syntax"] = {
            "upos": list(syntax.upos),
            "xpos": list(syntax.xpos),
            "heads": list(syntax.heads),
            "relations": list(syntax.relations),
        }
    if document.speakers:
        record["speakers"] = list(document.speakers)
    return record


def from_record(
    record: Any, source: str = "", line: int | None = None, number: int = 1
) -> Document:
    """Check a record and make its document. `number` is its place in the file, for a missing id."""
    place = source or "record"
    try:
        return _document(
            checked(record, dict, "a document"), fallback_id(source, number), place, line
        )
    except FieldError as error:
        raise InputError(located(place, line, str(error))) from None


def _mention_record(mention: Mention) -> Record:
    record: Record = {
        "start": mention.start,
        "end": mention.end,
        "text": mention.text,
        "entity": mention.entity,
        "type": mention.type,
    }
    if mention.clausal:
        record["clausal"] = True
    if mention.parts:
        record["parts"] = [list(part) for part in mention.parts]
    return record


def _link_record(link: Link, index: dict[Mention, int]) -> Record:
    record: Record = {
        "anaphor": index[link.anaphor],
        "antecedent": index[link.antecedent],
        "score": float(link.score),
        "types": list(link.types),
        "source": link.source,
    }
    if link.alternatives:
        record["alternatives"] = [
            {"antecedent": index[each.antecedent], "score": float(each.score)}
            for each in link.alternatives
        ]
    return record


def _document(record: Record, unnamed: str, source: str, line: int | None) -> Document:
    version = optional(record, "format", int, FORMAT)
    if version != FORMAT:
        remedy = "upgrade spanbridge" if version > FORMAT else "correct or remove the field"
        raise FieldError(f"this is format {version}, but we read format {FORMAT}; {remedy}")
    if "text" not in record:
        fields = ", ".join(map(repr, list(record)[:8])) or "nothing"
        raise FieldError(f'a document needs "text", but this has {fields}; rename the right field')
    text = whole_characters(checked(record["text"], str, "text"), source, line)
    id = unnamed if record.get("id") in (None, "") else identifier(record["id"], "id")
    tokens = _spans(record.get("tokens"), "tokens", len(text))
    sentences = _spans(record.get("sentences"), "sentences", len(tokens))
    if sentences and sum(stop - first for first, stop in sentences) != len(tokens):
        raise FieldError("sentences must cover every token; close the gaps, or remove the field")
    mentions = _mentions(list_of(record.get("mentions"), dict, "mentions"), text)
    found = [
        _link(link, f"links[{at}].", mentions)
        for at, link in enumerate(list_of(record.get("links"), dict, "links"))
    ]
    if dropped := found.count(None):
        what = "links to no mention, or from an entity to itself"
        warn(source, line, f"left out of {id}: {what} ({dropped})")
    speakers = record.get("speakers")
    return Document(
        id=id,
        text=text,
        tokens=tokens,
        sentences=sentences,
        mentions=tuple(sorted(mentions, key=lambda mention: mention.span)),
        links=tuple(sorted(filter(None, found), key=lambda link: link.anaphor.span)),
        syntax=_syntax(record.get("syntax"), len(tokens)),
        speakers=tuple(_per_token(speakers, str, "speakers", len(tokens)) if speakers else ()),
    )


def _spans(value: Any, name: str, limit: int) -> tuple[Span, ...]:
    spans = []
    previous_end = 0
    for at, pair in enumerate(list_of(value, list, name)):
        if len(pair) != 2 or type(pair[0]) is not int or type(pair[1]) is not int:
            raise FieldError(f"{name}[{at}] must be a pair of whole numbers, [start, end]")
        if not previous_end <= pair[0] < pair[1] <= limit:
            raise FieldError(
                f"{name}[{at}] is {pair}; it must be a non-empty range within "
                f"{previous_end} to {limit}, after the one before it"
            )
        spans.append((pair[0], pair[1]))
        previous_end = pair[1]
    return tuple(spans)


def _mentions(records: list[Record], text: str) -> list[Mention]:
    unused = 1 + max(
        (each["entity"] for each in records if type(each.get("entity")) is int), default=-1
    )
    mentions = []
    for at, record in enumerate(records):
        name = f"mentions[{at}]."
        start, end = (checked(record.get(key), int, name + key) for key in ("start", "end"))
        if not 0 <= start < end <= len(text):
            raise FieldError(
                f"mentions[{at}] spans {start} to {end}; it must be a non-empty range within "
                f"the text's {len(text)} characters"
            )
        covered = text[start:end]
        if optional(record, "text", str, covered, name) != covered:
            raise FieldError(
                f"{name}text is {record['text'][:40]!r}, but its offsets give {covered[:40]!r}; "
                "they must count code points"
            )
        parts = _spans(record.get("parts"), name + "parts", end)
        if parts and (parts[0][0], parts[-1][1]) != (start, end):
            raise FieldError(f"{name}parts must begin at its start and stop at its end")
        entity = optional(record, "entity", int, unused + at, name)
        kind = optional(record, "type", str, "", name) or None
        clausal = optional(record, "clausal", bool, False, name)
        mentions.append(
            Mention(start, end, covered, entity, kind, clausal, parts if len(parts) > 1 else ())
        )
    return mentions


def _link(record: Record, name: str, mentions: list[Mention]) -> Link | None:
    anaphor = _indexed(record, "anaphor", name, mentions)
    antecedent = _indexed(record, "antecedent", name, mentions)
    if anaphor is None or antecedent is None or anaphor.entity == antecedent.entity:
        return None
    alternatives = []
    for at, other in enumerate(list_of(record.get("alternatives"), dict, name + "alternatives")):
        within = f"{name}alternatives[{at}]."
        mention = _indexed(other, "antecedent", within, mentions)
        if mention is None:
            raise FieldError(f"{within}antecedent must index one of the {len(mentions)} mentions")
        alternatives.append(Alternative(mention, _score(other, within)))
    types = tuple(list_of(record.get("types"), str, name + "types"))
    source = optional(record, "source", str, GOLD, name)
    return Link(anaphor, antecedent, _score(record, name), types, source, tuple(alternatives))


def _indexed(record: Record, key: str, name: str, mentions: list[Mention]) -> Mention | None:
    if key not in record:
        raise FieldError(f"{name}{key} is missing; give an index into mentions")
    index = optional(record, key, int, -1, name)
    return mentions[index] if 0 <= index < len(mentions) else None


def _score(record: Record, name: str) -> float:
    score = optional(record, "score", float, 1.0, name)
    if not 0 <= score <= 1:
        raise FieldError(f"{name}score must be from 0 to 1, not {score}")
    return score


def _syntax(value: Any, count: int) -> Syntax | None:
    if value is None:
        return None
    record = checked(value, dict, "syntax")
    upos, xpos, relations = (
        tuple(_per_token(record.get(key), str, f"syntax.{key}", count))
        for key in ("upos", "xpos", "relations")
    )
    heads = tuple(_per_token(record.get("heads"), int, "syntax.heads", count))
    for at, head in enumerate(heads):
        if not ROOT <= head < count:
            raise FieldError(f"syntax.heads[{at}] is {head}; it must index a token, or be {ROOT}")
    return Syntax(upos, xpos, heads, relations)


def _per_token(value: Any, kind: type, name: str, count: int) -> list[Any]:
    items: list[Any] = list_of(value, kind, name)
    if len(items) != count:
        raise FieldError(f"{name} has {len(items)} entries for {count} tokens; give one a token")
    return items
