"""The lines of a CoNLL-U file, kept as they were written so that they can be written again."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from spanbridge.document import Mention
from spanbridge.errors import InputError, located

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
PARAGRAPH_BREAK = "\n\n"

_FIRST_ROW = re.compile(r"(?:(?:#[^\r\n]*|[ \t]*)[\r\n])*+[01](?:[-.]\d+)?(?:\t[^\t\r\n]+){9}\s")
_OWN_COMMENT = re.compile(r"^# ?(?:newdoc id|sent_id|global\.Entity) ?=", re.MULTILINE)
_ROW_ID = re.compile(r"[0-9]{1,9}(?:[-.][0-9]{1,9})?")
_SPACES = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}
_SPACE_LETTERS = {sign: letter for letter, sign in _SPACES.items()}


@dataclass(slots=True)
class Row:
    """A word, a multiword token (`1-2`) or an empty node (`1.1`)."""

    cells: list[str]
    line: int | None = None

    @property
    def is_word(self) -> bool:
        return self.cells[ID].isdecimal()

    @property
    def misc(self) -> dict[str, str]:
        if self.cells[MISC] == "_":
            return {}
        return dict(entry.partition("=")[::2] for entry in self.cells[MISC].split("|"))


@dataclass(slots=True)
class Sentence:
    comments: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    @property
    def words(self) -> list[Row]:
        return [row for row in self.rows if row.is_word]

    @property
    def metadata(self) -> dict[str, str]:
        return dict(map(comment_entry, self.comments))


@dataclass(frozen=True, slots=True)
class Origin:
    """The lines that a document was read from, and the other attributes of its mentions."""

    sentences: list[Sentence]
    has_syntax: bool
    attributes: dict[Mention, dict[str, str]]


def looks_like(text: str) -> bool:
    if _FIRST_ROW.match(text + "\n"):
        return True
    return text.lstrip().startswith("#") and _OWN_COMMENT.search(text) is not None


def comment_entry(comment: str) -> tuple[str, str]:
    """`# newdoc id = a` is `("newdoc", "a")`, and `# newpar` is `("newpar", "")`."""
    key, _, value = comment[1:].partition("=")
    return (key.strip().removesuffix(" id"), value.strip())


def read_sentences(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    sentence = Sentence()
    for number, raw in enumerate(lines, 1):
        line = raw.lstrip("\ufeff").rstrip(" \t\r\n")
        if not line or line.startswith("#"):
            if sentence.rows:
                yield sentence
                sentence = Sentence()
            if line:
                sentence.comments.append(line)
            continue
        cells = line.split("\t")
        if len(cells) != MISC + 1 or not _ROW_ID.fullmatch(cells[ID]):
            found = f"the id {cells[ID][:20]!r}" if len(cells) == MISC + 1 else len(cells)
            message = f"a CoNLL-U row has a number and 10 tab-separated columns, not {found}"
            raise InputError(located(source, number, f"{message}; correct it, or check --from"))
        sentence.rows.append(Row(cells, number))
    if sentence.rows:
        yield sentence
    elif sentence.comments:
        message = "ends with comments that no words follow; is the file cut?"
        raise InputError(located(source, None, message))


def escape_spaces(gap: str) -> str:
    def escaped(match: re.Match[str]) -> str:
        letter = _SPACE_LETTERS.get(match[0])
        return f"\\{letter}" if letter else f"\\u{ord(match[0]):04X}"

    return re.sub(r"[\s|\\]", escaped, gap)


def unescape_spaces(value: str) -> str:
    def plain(match: re.Match[str]) -> str:
        return _SPACES.get(match[1]) or chr(int(match[1][1:], 16))

    return re.sub(r"\\([strnp\\]|u(?![dD][89a-fA-F])[0-9a-fA-F]{4})", plain, value)
