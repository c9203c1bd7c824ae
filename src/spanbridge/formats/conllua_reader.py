"""One Universal Anaphora document, from its rows."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field

from spanbridge.document import GOLD, ROOT, Document, Span, Syntax
from spanbridge.formats.assembly import DocumentBuilder
from spanbridge.formats.conllua_cells import (
    Row,
    attributes,
    bracketed_attributes,
    unescape_label,
    usual_gap,
)
from spanbridge.formats.corefud.table import unescape_spaces

_BRACKET = re.compile(r"\((?P<opens>[^()]*)|(?P<closes>[^()]*)\)|(?P<stray>[^()]+)")


@dataclass(slots=True)
class _Markable:
    entity: str | None
    clausal: bool
    line: int
    ranges: list[Span] = field(default_factory=list)


class DocumentReader:
    def __init__(self, id: str, source: str) -> None:
        self._builder = DocumentBuilder(id, source)
        self._sentences: list[list[Row]] = [[]]
        self._token_count = 0
        self._markables: dict[str, _Markable] = {}
        self._open: list[tuple[str, int, int]] = []  # markable, first token, line
        self._types: dict[str, str] = {}
        self._links: list[tuple[dict[str, str], int]] = []

    def end_sentence(self) -> None:
        if self._sentences[-1]:
            self._sentences.append([])

    def add_row(self, row: Row) -> None:
        first = self._token_count
        # Zeros (8.1) and multiword tokens (8-9) are no words, but a bracket may stand on them.
        if row["ID"].isdigit():
            self._sentences[-1].append(row)
            self._token_count += 1
        if row["IDENTITY"] != "_":
            self._read_brackets(row, first)
        self._links += [(link, row.line) for link in bracketed_attributes(row["BRIDGING"])]
        for semantics in bracketed_attributes(row["NOM_SEM"]):
            if "MarkableID" in semantics and "Entity_Type" in semantics:
                self._types[semantics["MarkableID"]] = unescape_label(semantics["Entity_Type"])

    def finish(self) -> Document:
        if self._open:
            name, _, line = self._open[-1]
            raise self._builder.error(line, f"{name} is never closed; add ) on its last token")
        sentences = [rows for rows in self._sentences if rows]
        self._add_words(sentences)
        for name, markable in self._markables.items():
            if not markable.ranges:
                self._builder.drop("zero mentions, which have no text", markable.line)
                continue
            self._builder.add_mention(
                name,
                markable.ranges,
                entity=markable.entity,
                type=self._types.get(name),
                clausal=markable.clausal,
                line=markable.line,
            )
        for link, line in self._links:
            self._add_link(link, line)
        return self._builder.build(syntax=self._syntax(sentences))

    def _read_brackets(self, row: Row, first: int) -> None:
        for bracket in _BRACKET.finditer(row["IDENTITY"]):
            if bracket["opens"] is not None:
                self._open_markable(attributes(bracket["opens"]), first, row.line)
            elif bracket["closes"] is not None:
                self._close_markable(bracket["closes"], row.line)
            else:
                raise self._builder.error(
                    row.line,
                    f"{bracket[0][:40]!r} in the IDENTITY column has no bracket; write "
                    "(EntityID=1|MarkableID=m1 to open a mention and ) to close it",
                )

    def _open_markable(self, found: dict[str, str], first: int, line: int) -> None:
        name, entity = found.get("MarkableID"), found.get("EntityID")
        if not name or not entity:
            raise self._builder.error(line, "a mention lacks its EntityID or MarkableID; add it")
        if entity.endswith("-Pseudo"):
            entity = None  # non-referring, so it corefers with nothing
        markable = _Markable(entity, found.get("Mention") == "no", line)
        if self._markables.setdefault(name, markable).entity != entity:
            raise self._builder.error(line, f"{name} is in two entities; rename one of its uses")
        self._open.append((name, first, line))

    def _close_markable(self, name: str, line: int) -> None:
        for at in reversed(range(len(self._open))):
            if name in ("", self._open[at][0]):
                closed, first, _ = self._open.pop(at)
                if first < self._token_count:
                    self._markables[closed].ranges.append((first, self._token_count))
                return
        raise self._builder.error(
            line, f"{name[:40]}) closes a mention that is not open; remove it or open the mention"
        )

    def _add_words(self, sentences: list[list[Row]]) -> None:
        gap = ""
        for rows in sentences:
            words, gaps, speakers = [], [], []
            for row in rows:
                misc = {
                    key: unescape_spaces(value) for key, value in attributes(row["MISC"]).items()
                }
                words.append(misc.get("Form", row["FORM"]))
                gaps.append(misc.get("SpacesBefore", gap))
                speakers.append(misc.get("Speaker", row.speaker))
                usual = usual_gap(
                    ends_sentence=row is rows[-1], ends_document=row is sentences[-1][-1]
                )
                gap = "" if misc.get("SpaceAfter") == "No" else misc.get("SpacesAfter", usual)
            self._builder.add_sentence(words, gaps=gaps, speakers=speakers, line=rows[0].line)
        self._builder.add_text(gap)

    def _add_link(self, link: dict[str, str], line: int) -> None:
        anaphor, antecedent = link.get("MarkableID", ""), link.get("MentionAnchor")
        if antecedent not in self._builder and anaphor in self._builder:
            antecedent = self._nearest_mention(link.get("EntityAnchor"), anaphor)
        try:
            score = float(link.get("Score", 1))
        except ValueError:
            score = math.nan
        if not math.isfinite(score):
            raise self._builder.error(line, f"Score={link['Score']} is not a number; correct it")
        self._builder.add_link(
            anaphor,
            antecedent,
            [unescape_label(each) for each in link.get("Rel", "").split(";") if each],
            score=score,
            source=unescape_label(link.get("Source", GOLD)),
            line=line,
        )

    def _nearest_mention(self, entity: str | None, anaphor: str) -> str | None:
        """The entity's last mention before the anaphor, else its first."""
        names = [
            name
            for name, markable in self._markables.items()
            if entity and markable.entity == entity and markable.ranges
        ]
        line = self._markables[anaphor].line
        before = [name for name in names if self._markables[name].line <= line]
        return before[-1] if before else next(iter(names), None)

    def _syntax(self, sentences: list[list[Row]]) -> Syntax | None:
        rows = [row for sentence in sentences for row in sentence]
        if all(row["HEAD"] == "_" for row in rows):
            return None
        heads: list[int] = []
        for sentence in sentences:
            index = {"0": ROOT} | {row["ID"]: at for at, row in enumerate(sentence, len(heads))}
            for row in sentence:
                if row["HEAD"] not in index:
                    self._builder.drop("syntax with a head outside its sentence", row.line)
                    return None
                heads.append(index[row["HEAD"]])
        if (looping := _token_in_cycle(heads)) is not None:
            self._builder.drop("syntax whose heads form a cycle", rows[looping].line)
            return None
        return Syntax(
            upos=tuple(row["UPOS"] for row in rows),
            xpos=tuple(row["XPOS"] for row in rows),
            heads=tuple(heads),
            relations=tuple(row["DEPREL"] for row in rows),
        )


def _token_in_cycle(heads: list[int]) -> int | None:
    reached_from: dict[int, int] = {}
    for start in range(len(heads)):
        at = start
        while at != ROOT and at not in reached_from:
            reached_from[at] = start
            at = heads[at]
        if reached_from.get(at) == start:
            return at
    return None
