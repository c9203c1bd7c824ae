"""Writes Universal Anaphora for its official scorer, which splits rows at any blank."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from spanbridge.document import GOLD, ROOT, Document, Link, Mention, Span
from spanbridge.formats.conllua_cells import escape_label, usual_gap
from spanbridge.formats.corefud.table import escape_spaces
from spanbridge.formats.tokens import token_parts, tokenised

Cells = defaultdict[int, str]
"""One column's cells, by token."""


def write(document: Document, losses: Counter[str]) -> str:
    document = tokenised(document)
    name = _one_line(document.id)
    if name != document.id:
        losses["blanks in document ids"] += 1
    if document.text and not document.tokens:
        losses["texts without a word"] += 1
    identity, bridging, semantics = _annotation(document, losses)

    lines = [f"# newdoc id = {name}"]
    speaker = ""
    for number, (first, stop) in enumerate(document.sentences, 1):
        lines.append(f"# sent_id = {name}-{number}")
        if document.speakers and _one_line(document.speakers[first]) != speaker:
            speaker = _one_line(document.speakers[first])
            lines.append(f"# speaker = {speaker}")
        text = document.text[document.tokens[first][0] : document.tokens[stop - 1][1]]
        lines.append(f"# text = {_one_line(text)}")
        for at in range(first, stop):
            misc = "|".join(_misc(document, at, speaker, ends_sentence=at == stop - 1))
            cells = [*_word(document, at), misc, identity[at], bridging[at], "", "", semantics[at]]
            lines.append("\t".join(re.sub(r"\s", "_", cell) or "_" for cell in cells))
        lines.append("")
    return "\n".join(lines) + "\n"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _word(document: Document, at: int) -> list[str]:
    """The columns ID to DEPS. Numbers run through the document, as in ARRAU."""
    upos = xpos = head = relation = ""
    if syntax := document.syntax:
        upos, xpos, relation = syntax.upos[at], syntax.xpos[at], syntax.relations[at]
        head = "0" if syntax.heads[at] == ROOT else str(syntax.heads[at] + 1)
    return [str(at + 1), document.words[at], "", upos, xpos, "", head, relation, ""]


def _misc(document: Document, at: int, speaker: str, *, ends_sentence: bool) -> Iterator[str]:
    start, end = document.tokens[at]
    if re.search(r"\s", document.words[at]):
        yield f"Form={escape_spaces(document.words[at])}"
    if document.speakers and document.speakers[at] != speaker:
        yield f"Speaker={escape_spaces(document.speakers[at])}"
    if at == 0 and start:
        yield f"SpacesBefore={escape_spaces(document.text[:start])}"
    last = at == len(document.tokens) - 1
    gap = document.text[end : None if last else document.tokens[at + 1][0]]
    if gap != usual_gap(ends_sentence=ends_sentence, ends_document=last):
        yield f"SpacesAfter={escape_spaces(gap)}" if gap else "SpaceAfter=No"


def _annotation(document: Document, losses: Counter[str]) -> tuple[Cells, Cells, Cells]:
    """The columns IDENTITY, BRIDGING and NOM_SEM."""
    placed: dict[Mention, tuple[str, Span]] = {}
    brackets: list[tuple[Span, str, str]] = []
    semantics: list[tuple[Span, str, str]] = []
    for number, (mention, ranges) in enumerate(token_parts(document, losses).items(), 1):
        name = f"markable_{number}"
        placed[mention] = (name, ranges[0])
        opening = f"EntityID={mention.entity + 1}|MarkableID={name}"
        if document.syntax:
            opening += f"|Min={document.syntax.head_of(*ranges[0]) + 1}"
        if mention.clausal:
            opening += "|Mention=no"
        brackets += [(tokens, name, opening) for tokens in ranges]
        if mention.type:
            label = escape_label(mention.type)
            semantics.append((ranges[0], name, f"MarkableID={name}|Entity_Type={label}"))

    bridging = []
    for link in document.links:
        losses.update("alternatives" for _ in link.alternatives)
        if link.anaphor in placed and link.antecedent in placed:
            name, tokens = placed[link.anaphor]
            bridging.append((tokens, name, _link(link, name, placed[link.antecedent][0])))
        else:
            losses["links to mentions without a token"] += 1
    return _column(brackets), _column(bridging), _column(semantics)


def _link(link: Link, anaphor: str, antecedent: str) -> str:
    fields = [f"MarkableID={anaphor}"]
    if link.types:
        fields.append(f"Rel={';'.join(map(escape_label, link.types))}")
    fields += [f"MentionAnchor={antecedent}", f"EntityAnchor={link.antecedent.entity + 1}"]
    if link.score != 1:
        fields.append(f"Score={float(link.score)}")
    if link.source != GOLD:
        fields.append(f"Source={escape_label(link.source)}")
    return "|".join(fields)


def _column(brackets: list[tuple[Span, str, str]]) -> Cells:
    """Lay out (token range, markable, attributes). In a cell, closings come before openings."""
    ordered = sorted(brackets, key=lambda each: (each[0][0], -each[0][1]))
    long = [(tokens, name) for tokens, name, _ in ordered if tokens[1] - tokens[0] > 1]
    # A bare ) closes the latest bracket, so it cannot serve where spans cross.
    named = _any_cross(tokens for tokens, _ in long)
    cells: Cells = defaultdict(str)
    for (_, stop), name in reversed(long):
        cells[stop - 1] += f"{name})" if named else ")"
    for (first, stop), _, opening in ordered:
        cells[first] += f"({opening})" if stop - first == 1 else f"({opening}"
    return cells


def _any_cross(ranges: Iterable[Span]) -> bool:
    open_stops: list[int] = []
    for first, stop in ranges:
        while open_stops and open_stops[-1] - 1 <= first:
            open_stops.pop()
        if open_stops and open_stops[-1] < stop:
            return True
        open_stops.append(stop)
    return False
