"""Writes CoNLL-U: the lines that a document was read from if it has them, else new ones."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from spanbridge.document import ROOT, Document, Syntax
from spanbridge.formats.corefud.brackets import ENTITY_FIELDS
from spanbridge.formats.corefud.marks import ATTRIBUTES, word_marks
from spanbridge.formats.corefud.table import (
    DEPREL,
    FORM,
    HEAD,
    MISC,
    PARAGRAPH_BREAK,
    UPOS,
    XPOS,
    Origin,
    Row,
    Sentence,
    comment_entry,
    escape_spaces,
)
from spanbridge.formats.losses import count_losses
from spanbridge.formats.tokens import tokenised

_HELD = {
    "entity types",
    "clause marks",
    "gaps in mentions",
    "subtypes",
    "scores",
    "link sources",
    "parsed sentences",
    "speakers",
}
_REPLACED = {*ATTRIBUTES, "SplitAnte", "Split"}
_BREAKS_A_ROW = re.compile(r"[\t\r\n]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def write(document: Document, losses: Counter[str], number: int = 1) -> str:
    """`number` is the document's place in the file, in which entity ids must be unique."""
    document = tokenised(document)
    if not document.tokens:
        losses["documents without words"] += 1
        return ""
    count_losses(document, losses, held=_HELD)
    origin = _origin(document) or Origin(list(_new_sentences(document, losses)), False, {})
    # After resolving, the attributes and split antecedents that were read describe other mentions.
    unchanged = tuple(origin.attributes) == document.mentions
    attributes = origin.attributes if unchanged else {}
    marks = word_marks(document, attributes, f"d{number}" if number > 1 else "", losses)
    syntax = None if origin.has_syntax else document.syntax
    lines = [f"# newdoc id = {_one_line(document.id)}", f"# global.Entity = {ENTITY_FIELDS}"]
    for sentence, (first, stop) in zip(origin.sentences, document.sentences, strict=True):
        lines += [
            comment
            for comment in sentence.comments
            if comment_entry(comment)[0] not in ("newdoc", "global.Entity")
        ]
        heads = _tree(syntax, first, stop, losses) if syntax else []
        at = first
        for row in sentence.rows:
            cells = row.cells.copy()
            misc = [x for x in cells[MISC].split("|") if x.partition("=")[0] not in _REPLACED]
            losses["split antecedents"] += unchanged and "SplitAnte=" in cells[MISC]
            if row.is_word:
                misc += marks.get(at, [])
                if syntax:
                    _fill_syntax(cells, syntax, at, heads[at - first])
                at += 1
            cells[MISC] = "|".join(entry for entry in misc if entry != "_") or "_"
            lines.append("\t".join(cells))
        lines.append("")
    return "\n".join(lines) + "\n"


def _origin(document: Document) -> Origin | None:
    origin = document.origin
    if not isinstance(origin, Origin):
        return None
    forms = [tuple(word.cells[FORM] for word in sentence.words) for sentence in origin.sentences]
    same = forms == [document.words[first:stop] for first, stop in document.sentences]
    return origin if same else None


def _new_sentences(document: Document, losses: Counter[str]) -> Iterator[Sentence]:
    text, tokens = document.text, document.tokens
    ends, starts = [0, *(end for _, end in tokens)], [*(start for start, _ in tokens), len(text)]
    gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]
    for number, (first, stop) in enumerate(document.sentences, 1):
        comments = ["# newpar"] if not first or _BLANK_LINE.search(gaps[first]) else []
        comments.append(f"# sent_id = {'_'.join(document.id.replace('/', ' ').split())}-{number}")
        if speakers := list(dict.fromkeys(document.speakers[first:stop])):
            losses["changes of speaker inside a sentence"] += len(speakers) - 1
            comments += [f"# speaker = {_one_line(speakers[0])}"] if speakers[0] else []
        comments.append(f"# text = {_one_line(text[tokens[first][0] : tokens[stop - 1][1]])}")
        rows = []
        for at in range(first, stop):
            form, replaced = _BREAKS_A_ROW.subn(" ", document.words[at])
            losses["tabs and line breaks inside tokens"] += replaced
            misc = [f"SpacesBefore={escape_spaces(gaps[0])}"] if not at and gaps[0] else []
            if at + 1 == len(tokens):
                implied = ""
            else:
                implied = PARAGRAPH_BREAK if at + 1 == stop and gaps[stop] != " " else " "
            if (gap := gaps[at + 1]) != implied:
                misc.append(f"SpacesAfter={escape_spaces(gap)}" if gap else "SpaceAfter=No")
            rows.append(Row([str(at - first + 1), form, *"_______", "|".join(misc) or "_"]))
        yield Sentence(comments, rows)


def _tree(syntax: Syntax, first: int, stop: int, losses: Counter[str]) -> list[int]:
    """A sentence's HEAD column. Arcs that leave it or close a cycle go to the root instead."""
    heads = [0] + [
        head - first + 1 if first <= head < stop else 0 for head in syntax.heads[first:stop]
    ]
    rooted = {0}
    for word in range(1, len(heads)):
        path = set()
        while word not in rooted:
            path.add(word)
            if heads[word] in path:
                heads[word] = 0
            word = heads[word]
        rooted |= path
    losses["arcs that make no tree"] += heads[1:].count(0) - syntax.heads[first:stop].count(ROOT)
    return heads[1:]


def _fill_syntax(cells: list[str], syntax: Syntax, at: int, head: int) -> None:
    for column, tag in ((UPOS, syntax.upos[at]), (XPOS, syntax.xpos[at])):
        if cells[column] == "_":
            cells[column] = _one_line(tag) or "_"
    cells[HEAD], cells[DEPREL] = str(head), _one_line(syntax.relations[at]) or "_"


def _one_line(text: str) -> str:
    return " ".join(text.split())
