"""The words, sentences and coreference under MMAX2 markables: from Basedata, or from OntoNotes."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from spanbridge.document import Span
from spanbridge.errors import InputError, located
from spanbridge.formats.assembly import split_lines, warn
from spanbridge.formats.mmax_project import DocumentFiles
from spanbridge.formats.mmax_xml import Element, read_elements, read_text
from spanbridge.formats.ontonotes import read_part, split_parts

_TRACE = re.compile(r"\*(?:[A-Z?]+\*)?-\d+|\*(?:PRO|U|\?)\*")


@dataclass(slots=True)
class BaseText:
    source: Path
    words: list[str] = field(default_factory=list)
    positions: dict[str, int] = field(default_factory=dict)
    sentence_starts: set[int] = field(default_factory=set)
    chains: dict[tuple[Span, ...], str] = field(default_factory=dict)
    """The coreference set of each span that has one."""
    noun_phrases: set[Span] = field(default_factory=set)

    @property
    def sentences(self) -> list[Span]:
        return list(pairwise(sorted({0, len(self.words)} | self.sentence_starts)))

    def ranges(self, markable: Element, source: Path) -> tuple[Span, ...]:
        """The token ranges of a span such as `word_1..word_3,word_7`."""
        ranges = []
        for piece in markable.attributes.get("span", "").split(","):
            ends = [end.strip() for end in piece.split("..")]
            if unknown := [end for end in ends if end not in self.positions]:
                message = (
                    f"the span names {unknown[0]!r}, which is not among the {len(self.words)} "
                    f"words of {self.source.name}; use the text that was annotated"
                )
                raise InputError(located(source, markable.line, message))
            ranges.append((self.positions[ends[0]], self.positions[ends[-1]] + 1))
        return tuple(ranges)


def read_base_text(files: DocumentFiles, annotation: Path) -> BaseText:
    if words := files.find("_words.xml"):
        return _from_basedata(files, words)
    if conll := files.ontonotes():
        return _from_ontonotes(conll)
    message = (
        f"the words are missing; put OntoNotes' {files.name}.v4_gold_conll beside this file, or "
        f"add Basedata/{files.name}_words.xml (see docs/corpora.md)"
    )
    raise InputError(located(annotation, None, message))


def coreference_set(markable: Element) -> str | None:
    name = markable.attributes.get("coref_set", "")
    return None if name in ("", "empty") else name


def _from_basedata(files: DocumentFiles, path: Path) -> BaseText:
    base = BaseText(path)
    for word in read_elements(path, "words"):
        name = word.attributes.get("id", "")
        if not name or not word.text or name in base.positions:
            message = "each word needs an id of its own and a text; correct this one"
            raise InputError(located(path, word.line, message))
        base.positions[name] = len(base.words)
        base.words.append(word.text)
    if traces := sum(1 for word in base.words if _TRACE.fullmatch(word)):
        warn(str(path), None, f"{traces} words are parser traces; use the version without traces")

    if level := files.find("_sentence_level.xml"):
        for markable in read_elements(level, "markables"):
            base.sentence_starts.add(base.ranges(markable, level)[0][0])
    else:
        warn(str(path), None, "no sentence level, so sentences end at full stops")
        base.sentence_starts = {
            at for at, word in enumerate(base.words, 1) if word in (".", "!", "?")
        }

    if level := files.find("_coref_level.xml"):
        for markable in read_elements(level, "markables"):
            if chain := coreference_set(markable):
                base.chains[base.ranges(markable, level)] = chain
    else:
        warn(str(path), None, "no coref level, so OntoNotes' coreference is missing")
    return base


def _from_ontonotes(path: Path) -> BaseText:
    base = BaseText(path)
    for block in split_parts(split_lines(read_text(path))):
        part = read_part(block, str(path))
        shift = len(base.words)
        base.words += part.words
        base.sentence_starts |= {first + shift for first, _ in part.sentences}
        base.noun_phrases |= {(first + shift, stop + shift) for first, stop in part.noun_phrases}
        for name, chain in part.chains.items():
            for first, stop in chain:
                base.chains[((first + shift, stop + shift),)] = f"{shift}/{name}"
    base.positions = {f"word_{at + 1}": at for at in range(len(base.words))}
    return base
