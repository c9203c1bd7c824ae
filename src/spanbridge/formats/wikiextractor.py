"""WikiExtractor's output: `<doc id="...">`, a paragraph a line, `</doc>`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from spanbridge.document import Document
from spanbridge.errors import InputError, located
from spanbridge.formats.assembly import raising, split_lines

_OPENING = re.compile(r'\s*<doc\s(?:[^>\n]*?\s)?id="([^"]*)".*>')


def looks_like(text: str) -> bool:
    return _OPENING.match(text) is not None


def read(text: str, source: str) -> Iterator[Document]:
    return raising(read_lines(split_lines(text), source))


def read_lines(lines: Iterable[str], source: str) -> Iterator[Document | InputError]:
    def unclosed() -> InputError:
        return InputError(located(source, opened_at, "this <doc> has no </doc>; is the file cut?"))

    id: str | None = None
    opened_at = 0
    paragraphs: list[str] = []
    for number, raw in enumerate(lines, 1):
        line = raw.strip()
        if opening := _OPENING.match(line):
            if id is not None:
                yield unclosed()
            id, opened_at, paragraphs = opening[1], number, []
        elif line and id is None:
            message = 'text outside <doc id="..."> and </doc>; remove it, or give --from text'
            raise InputError(located(source, number, message))
        elif id is not None and line == "</doc>":
            yield Document(id, "\n\n".join(paragraphs))
            id = None
        elif line:
            paragraphs.append(line)
    if id is not None:
        yield unclosed()
