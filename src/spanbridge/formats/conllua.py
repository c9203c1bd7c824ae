"""Universal Anaphora's "exploded" CoNLL-U, the format of ARRAU and CODI-CRAC."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from spanbridge.document import Document
from spanbridge.errors import InputError, located
from spanbridge.formats.assembly import fallback_id, raising, split_lines
from spanbridge.formats.conllua_cells import COLUMNS, Row
from spanbridge.formats.conllua_reader import DocumentReader
from spanbridge.formats.conllua_writer import write

__all__ = ["HEADER", "looks_like", "read", "read_lines", "write"]

HEADER = f"# global.columns = {' '.join(COLUMNS)}\n"

_SIGNATURE = re.compile(
    r"^\s*# ?global\.columns ?=.*\bIDENTITY\b|^\d+[ \t].*[ \t]\(EntityID=[^|\s]+\|MarkableID=", re.M
)
_COMMENT = re.compile(r"#\s*(global\.columns|newdoc(?:\s+id)?|speaker)\s*(?:=(.*))?")
_TOKEN_ID = re.compile(r"\d+(?:[.-]\d+)?")
_NEEDED = ("ID", "FORM", "IDENTITY")


@dataclass(frozen=True, slots=True)
class _Line:
    """A row or a blank line, with the comments that are in force there."""

    number: int
    text: str
    columns: Sequence[str]
    speaker: str


def looks_like(text: str) -> bool:
    return _SIGNATURE.search(text) is not None


def read(text: str, source: str) -> Iterator[Document]:
    return raising(read_lines(split_lines(text), source))


def read_lines(lines: Iterable[str], source: str) -> Iterator[Document | InputError]:
    """Each document, or the fault in it, so that one bad document does not hide the rest."""
    for number, (name, block) in enumerate(_by_document(lines, source), 1):
        reader = DocumentReader(name or fallback_id(source, number), source)
        try:
            for line in block:
                if line.text:
                    cells = _cells(line.text, line.columns, source, line.number)
                    reader.add_row(Row(line.number, cells, line.speaker))
                else:
                    reader.end_sentence()
            yield reader.finish()
        except InputError as error:
            yield error


def _by_document(lines: Iterable[str], source: str) -> Iterator[tuple[str | None, list[_Line]]]:
    columns: Sequence[str] = COLUMNS
    name: str | None = None
    speaker = ""
    block: list[_Line] = []
    for number, whole_line in enumerate(lines, 1):
        # Files joined with `cat` have a byte-order mark at each seam.
        line = whole_line.removeprefix("\ufeff").strip()
        if not line.startswith("#"):
            if line or block:
                block.append(_Line(number, line, columns, speaker))
        elif comment := _COMMENT.fullmatch(line):
            key, value = comment[1], (comment[2] or "").strip()
            if key == "speaker":
                speaker = value
            elif key == "global.columns":
                columns = _columns(value, source, number)
            else:
                if block or name is not None:
                    yield name, block
                name, speaker, block = value, "", []
    if block or name is not None:
        yield name, block


def _columns(declaration: str, source: str, number: int) -> list[str]:
    columns = declaration.upper().split()
    if missing := [name for name in _NEEDED if name not in columns]:
        message = (
            f"global.columns lacks {', '.join(missing)}, so this is not Universal Anaphora; "
            "for CorefUD use --from conllu"
        )
        raise InputError(located(source, number, message))
    return columns


def _cells(line: str, columns: Sequence[str], source: str, number: int) -> dict[str, str]:
    """A row's cells by column. Tabs part them if there are enough; else any run of blanks."""
    needed = max(map(columns.index, _NEEDED)) + 1
    cells = [cell.strip(" ") or "_" for cell in line.split("\t")]
    if not needed <= len(cells) <= len(columns) or " " in cells[needed - 1]:
        cells = re.split(r"[ \t]+", line)
    if not needed <= len(cells) <= len(columns):
        remedy = "for CorefUD use --from conllu" if len(cells) == 10 else "correct the row"
        message = f"this row has {len(cells)} columns, not {len(columns)}; {remedy}"
        raise InputError(located(source, number, message))
    named = dict(zip(columns, cells, strict=False))
    if not _TOKEN_ID.fullmatch(named["ID"]):
        message = f"{named['ID'][:40]!r} is not a token number; correct the row or start it with #"
        raise InputError(located(source, number, message))
    return named
