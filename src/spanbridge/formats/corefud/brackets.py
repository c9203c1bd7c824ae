"""Reads CorefUD's `Entity` brackets and `Bridge` links."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Hashable
from dataclasses import dataclass, field
from urllib.parse import unquote

from spanbridge.document import GOLD, Span
from spanbridge.formats.assembly import DocumentBuilder
from spanbridge.formats.corefud.table import MISC, Row, Sentence

ENTITY_FIELDS = "eid-etype-head-other"
CLAUSAL = "clausal"

_BRACKET = re.compile(r"\([^()]+\)?|[^()]+\)")
_PART = re.compile(r"(.*)\[(\d{1,9})/(\d{1,9})\]")
_BRIDGE = re.compile(r"([^<]+)<([^:<]+)(?::(.*))?")
_ORDINALS = re.compile(r"(\d{1,9})<(\d{1,9})")
_SCORE = re.compile(r"[01](?:\.0*)?|0?\.\d+|\d(?:\.\d+)?e-\d+")
_OLD_NAMES = {"GRP": "eid", "entity": "etype"}


@dataclass(slots=True)
class _Mention:
    key: int
    entity: str
    attributes: dict[str, str]
    line: int | None
    ranges: list[Span] = field(default_factory=list)


def add_entities(
    builder: DocumentBuilder, sentences: list[Sentence], fields: str
) -> dict[Hashable, dict[str, str]]:
    """Add the mentions and links, and return each mention's remaining attributes."""
    brackets = _Brackets(builder, [_OLD_NAMES.get(name, name) for name in fields.split("-")])
    bridges = []
    position = 0
    for row in (row for sentence in sentences for row in sentence.rows):
        # An empty node has no width: it lies between two words.
        stop = position + row.is_word
        if "Entity=" in row.cells[MISC] and "Entity" in row.misc:
            brackets.read(row, position, stop)
        if "Bridge=" in row.cells[MISC] and "Bridge" in row.misc:
            bridges.append((row, len(brackets.mentions)))
        position = stop
    brackets.finish()
    chains: dict[str, list[_Mention]] = {}
    for mention in brackets.mentions:
        chains.setdefault(mention.entity, []).append(mention)
        if not mention.ranges:
            builder.drop("mentions of empty nodes", mention.line)
            continue
        builder.add_mention(
            mention.key,
            mention.ranges,
            entity=mention.entity,
            type=unquote(mention.attributes.pop("etype", "")),
            clausal=mention.attributes.pop(CLAUSAL, None) is not None,
            line=mention.line,
        )
    for row, opened in bridges:
        _add_bridges(builder, row, chains, opened)
    return {mention.key: mention.attributes for mention in brackets.mentions}


class _Brackets:
    """Pairs opening brackets with closing ones. `mentions` are in the order that they open."""

    def __init__(self, builder: DocumentBuilder, fields: list[str]) -> None:
        self.mentions: list[_Mention] = []
        self._builder, self._fields = builder, fields
        self._open: dict[str, list[tuple[_Mention, int]]] = {}
        self._awaiting: dict[tuple[str, int, int], list[_Mention]] = {}

    def read(self, row: Row, first: int, stop: int) -> None:
        value = row.misc["Entity"]
        found = _BRACKET.findall(value)
        if "".join(found) != value:
            raise self._builder.error(row.line, f"Entity={value} lacks a bracket; correct it")
        for bracket in found:
            name = bracket.strip("()")
            if bracket.startswith("("):
                name = self._begin(name, row, first)
            elif name not in self._open and "-" in name:  # GUM before 2.9 repeats every field
                name = self._attributes(name).get("eid", name)
            if bracket.endswith(")"):
                self._end(name, row, stop)

    def finish(self) -> None:
        for name, stack in self._open.items():
            for mention, _ in stack:
                message = f"the bracket of {name} is never closed; add {name}) on its last word"
                raise self._builder.error(mention.line, message)
        for (entity, part, count), mentions in self._awaiting.items():
            for mention in mentions:
                message = f"{entity}[{part}/{count}] never comes; add it, or renumber the parts"
                raise self._builder.error(mention.line, message)

    def _attributes(self, content: str) -> dict[str, str]:
        values = content.split("-", len(self._fields) - 1)
        named = {name: value for name, value in zip(self._fields, values, strict=False) if value}
        other = [entry.partition(":") for entry in named.pop("other", "").split(",") if entry]
        return {name: value for name, _, value in other} | named

    def _begin(self, content: str, row: Row, first: int) -> str:
        attributes = self._attributes(content)
        name = attributes.pop("eid", None)
        if name is None:
            message = f"({content} has no entity id; check it against # global.Entity"
            raise self._builder.error(row.line, message)
        entity, part, count = _split(name)
        if part <= 1:
            mention = _Mention(len(self.mentions), entity, attributes, row.line)
            self.mentions.append(mention)
        elif waiting := self._awaiting.get((entity, part, count)):
            mention = waiting.pop()
        else:
            message = f"{name} comes before its part {part - 1} is closed; correct the numbers"
            raise self._builder.error(row.line, message)
        self._open.setdefault(name, []).append((mention, first))
        return name

    def _end(self, name: str, row: Row, stop: int) -> None:
        if not self._open.get(name):
            message = f"{name}) closes a bracket that is not open; add ({name} on its first word"
            raise self._builder.error(row.line, message)
        mention, first = self._open[name].pop()
        if first < stop:
            mention.ranges.append((first, stop))
        entity, part, count = _split(name)
        if part < count:
            self._awaiting.setdefault((entity, part + 1, count), []).append(mention)


def _split(name: str) -> tuple[str, int, int]:
    """`e1[2/3]` is part 2 of 3 of a mention of e1."""
    part = _PART.fullmatch(name)
    return (part[1], int(part[2]), int(part[3])) if part else (name, 1, 1)


def _add_bridges(
    builder: DocumentBuilder, row: Row, chains: dict[str, list[_Mention]], opened: int
) -> None:
    misc = row.misc
    entries = misc["Bridge"].split(",")

    def parallel(name: str) -> list[str]:
        values = misc.get(name, "").split(",")
        return values if len(values) == len(entries) else [""] * len(entries)

    for entry, ordinals, score, source in zip(
        entries, *map(parallel, ("BridgeMentions", "BridgeScore", "BridgeSource")), strict=True
    ):
        bridge = _BRIDGE.fullmatch(entry)
        if bridge is None or (score and not _SCORE.fullmatch(score)):
            message = f"cannot read the link {entry}; write Bridge=e1<e2, and a score from 0 to 1"
            raise builder.error(row.line, message)
        ends = _ends(chains.get(bridge[2], []), chains.get(bridge[1], []), ordinals, opened)
        builder.add_link(
            *ends,
            [unquote(subtype) for subtype in (bridge[3] or "").split(";") if subtype],
            score=float(score or 1),
            source=unquote(source) or GOLD,
            line=row.line,
        )


def _ends(
    anaphors: list[_Mention], antecedents: list[_Mention], ordinals: str, opened: int
) -> tuple[int | None, int | None]:
    """The mentions of a link between entities: those it names, else the nearest ones before."""
    named = _ORDINALS.fullmatch(ordinals)
    if named and 0 < int(named[1]) <= len(antecedents) and 0 < int(named[2]) <= len(anaphors):
        return anaphors[int(named[2]) - 1].key, antecedents[int(named[1]) - 1].key
    antecedents = [mention for mention in antecedents if mention.ranges]
    if not anaphors or not antecedents:
        return None, None
    anaphor = _last_before(anaphors, opened)
    return anaphor, _last_before(antecedents, anaphor)


def _last_before(chain: list[_Mention], key: int) -> int:
    return chain[max(0, bisect_left(chain, key, key=lambda mention: mention.key) - 1)].key
