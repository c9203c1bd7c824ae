"""The rows and bracket columns of CoNLL-2012, for the two corpora that rest on OntoNotes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from spanbridge.document import Span
from spanbridge.errors import InputError, located
from spanbridge.formats.assembly import fallback_id

_BEGIN = re.compile(r"#\s*begin document\s*\(?(.*?)\)?;?\s*(?:part (\d{1,9}))?")
_END = re.compile(r"#\s*end document.*")
_COREFERENCE_CELL = re.compile(r"(?:\(\d+\)?\|?|\d+\)\|?)+")
_COREFERENCE = re.compile(r"(\()?(\d+)(\))?")
_BRIDGING_CELL = re.compile(r"\(?[a-z]+\$\d|.*bridging\$")
_BRIDGING = re.compile(r"(\()?bridging\$(\d+)(?:\$(\d{1,9})-(\d{1,9})-(\d{1,9}))?(\))?\|?")
_PARSE = re.compile(r"\(([^()*]+)|\)")
_NOUN_PHRASE = re.compile(r"NP(?:[-=].*)?")
_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"/.": ".", "/?": "?", "/-": "-"},
}
_NUMBER, _WORD, _TAG, _PARSE_BIT, _SPEAKER = 2, 3, 4, 5, 9
_LEAST_COLUMNS, _FULL_COLUMNS = 5, 12


@dataclass(frozen=True, slots=True)
class Bridge:
    """An anaphor's tokens, and its antecedent's sentence, first and last token as written."""

    anaphor: Span
    antecedent: tuple[int, int, int] | None
    line: int


@dataclass(slots=True)
class Part:
    """One `#begin document` block. Spans are ranges of its tokens."""

    name: str
    number: int
    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    sentences: list[Span] = field(default_factory=list)
    noun_phrases: set[Span] = field(default_factory=set)
    chains: dict[str, list[Span]] = field(default_factory=dict)
    bridges: list[Bridge] = field(default_factory=list)


def split_parts(lines: Iterable[str]) -> Iterator[list[tuple[int, str]]]:
    """The numbered lines of each `#begin document` block."""
    block: list[tuple[int, str]] = []
    for number, whole_line in enumerate(lines, 1):
        line = whole_line.removeprefix("\ufeff").strip()
        if _BEGIN.fullmatch(line):
            if block:
                yield block
            block = [(number, line)]
        elif block or (line and not line.startswith("#")):
            block.append((number, line))
        if block and _END.fullmatch(line):
            yield block
            block = []
    if block:
        yield block


def read_part(block: list[tuple[int, str]], source: str) -> Part:
    part = Part(fallback_id(source), 0)
    if begin := _BEGIN.fullmatch(block[0][1]):
        part = Part(begin[1] or part.name, int(begin[2] or 0))
        if not _END.fullmatch(block[-1][1]):
            message = "this document has no #end document, so the file may be cut; complete it"
            raise InputError(located(source, block[0][0], message))
    reader = _PartReader(part, source)
    for number, line in block:
        if not line:
            reader.end_sentence()
        elif not line.startswith("#"):
            reader.add_row(line.split(), number)
    return reader.finish()


class _PartReader:
    def __init__(self, part: Part, source: str) -> None:
        self._part = part
        self._source = source
        self._sentence_start = 0
        # What is open: its first token, its line and, for a phrase, its label.
        self._phrases: list[tuple[int, int, str]] = []
        self._mentions: dict[str, list[tuple[int, int]]] = {}
        self._anaphors: dict[str, list[Bridge]] = {}

    def add_row(self, cells: list[str], line: int) -> None:
        if len(cells) < _LEAST_COLUMNS or not cells[_NUMBER].isdigit():
            raise self._error(
                line, "this is not a CoNLL-2012 row (document, part, number, word...); correct it"
            )
        if cells[_WORD] == "[WORD]":
            raise self._error(
                line, "this skeleton has no words; fill it from OntoNotes with skeleton2conll"
            )
        if cells[_NUMBER] == "0":
            self.end_sentence()
        at = len(self._part.words)
        self._part.words.append(_ESCAPES.get(cells[_WORD], cells[_WORD]))
        self._part.tags.append(cells[_TAG])
        speaker = cells[_SPEAKER] if len(cells) >= _FULL_COLUMNS else "-"
        self._part.speakers.append("" if speaker in ("-", "_") else speaker)
        if len(cells) > _PARSE_BIT and "*" in cells[_PARSE_BIT]:
            self._read_parse(cells[_PARSE_BIT], at, line)
        # A sentence has a column for each of its predicates, so these two are known by content.
        for cell in cells[_TAG:]:
            if _COREFERENCE_CELL.fullmatch(cell):
                self._read_coreference(cell, at, line)
            elif _BRIDGING_CELL.match(cell):
                self._read_bridging(cell, at, line)

    def end_sentence(self) -> None:
        if self._phrases:
            _, line, label = self._phrases[-1]
            raise self._error(line, f"({label} is not closed in its sentence; correct the parse")
        stop = len(self._part.words)
        if stop > self._sentence_start:
            self._part.sentences.append((self._sentence_start, stop))
        self._sentence_start = stop

    def finish(self) -> Part:
        self.end_sentence()
        unclosed = [(key, line) for key, open in self._mentions.items() for _, line in open]
        unclosed += [
            (f"bridging${key}", each.line) for key, open in self._anaphors.items() for each in open
        ]
        if unclosed:
            key, line = unclosed[0]
            raise self._error(line, f"({key} is never closed; add {key}) on its last token")
        return self._part

    def _read_parse(self, cell: str, at: int, line: int) -> None:
        for bracket in _PARSE.finditer(cell):
            if bracket[1]:
                self._phrases.append((at, line, bracket[1]))
                continue
            if not self._phrases:
                raise self._not_open(cell, line)
            first, _, label = self._phrases.pop()
            if _NOUN_PHRASE.fullmatch(label):
                self._part.noun_phrases.add((first, at + 1))

    def _read_coreference(self, cell: str, at: int, line: int) -> None:
        for opens, key, closes in _COREFERENCE.findall(cell):
            stack = self._mentions.setdefault(key, [])
            if opens:
                stack.append((at, line))
            if closes:
                if not stack:
                    raise self._not_open(f"{key})", line)
                self._part.chains.setdefault(key, []).append((stack.pop()[0], at + 1))

    def _read_bridging(self, cell: str, at: int, line: int) -> None:
        brackets = _BRIDGING.findall(cell)
        if _BRIDGING.sub("", cell) or not all(each[0] or each[-1] for each in brackets):
            raise self._error(
                line,
                f"cannot read {cell[:40]!r}; an anaphor opens with (bridging$LINK$SENTENCE-FIRST-"
                "LAST and closes with bridging$LINK)",
            )
        for opens, key, sentence, first, last, closes in brackets:
            stack = self._anaphors.setdefault(key, [])
            if opens:
                antecedent = (int(sentence), int(first), int(last)) if sentence else None
                stack.append(Bridge((at, at), antecedent, line))
            if closes:
                if not stack:
                    raise self._not_open(f"bridging${key})", line)
                opened = stack.pop()
                anaphor = (opened.anaphor[0], at + 1)
                self._part.bridges.append(Bridge(anaphor, opened.antecedent, opened.line))

    def _not_open(self, bracket: str, line: int) -> InputError:
        return self._error(line, f"{bracket} closes a bracket that is not open; correct it")

    def _error(self, line: int, message: str) -> InputError:
        return InputError(located(self._source, line, message))
