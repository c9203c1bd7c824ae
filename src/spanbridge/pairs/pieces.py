"""Reads a corpus as documents of modest size, however large its files are."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from spanbridge.document import Document
from spanbridge.errors import InputError, SpanbridgeError
from spanbridge.formats import Limits, read_documents
from spanbridge.formats.assembly import fallback_id, split_lines
from spanbridge.formats.decoding import decode
from spanbridge.formats.registry import FORMATS, detect_format

PIECE_CHARACTERS = 30_000
_PIECE_LINES = 20_000
_LARGE_FILE = 1_000_000
_BREAKS = [re.compile(one) for one in (r"\n[ \t\r]*\n", r"[.!?]\s", r"\n", r"\s")]


def read_pieces(
    files: Iterable[Path],
    *,
    need_syntax: bool = False,
    limits: Limits = Limits(),  # noqa: B008 (it is frozen)
    on_error: Callable[[SpanbridgeError], None] | None = None,
) -> Iterator[Document]:
    """The files' documents, without links. Long raw ones come in pieces: `id`, `id#2` and so on."""

    def report(error: SpanbridgeError) -> None:
        if on_error is None:
            raise error
        on_error(error)

    for file in files:
        for found in _documents(file, limits):
            if isinstance(found, SpanbridgeError):
                report(found)
            elif need_syntax and found.syntax is None and found.text.strip():
                report(InputError(f"{file}: has no syntax; parse it with `spanbridge mine` first"))
                break
            elif found.text.strip():
                # Parquet cannot hold the lone surrogates that JSON and file names allow.
                id, text = (one.encode(errors="replace").decode() for one in (found.id, found.text))
                if found.syntax is None and len(text) > PIECE_CHARACTERS:
                    yield from _text_pieces(id, [text])
                else:
                    yield replace(found, id=id, text=text, links=(), speakers=(), origin=None)


def cut(blocks: Iterable[str], size: int = PIECE_CHARACTERS) -> Iterator[str]:
    """The same text in pieces of at most `size`, cut at a paragraph, else a sentence or a word."""
    pending = ""
    for block in blocks:
        pending += block
        start = 0
        while len(pending) - start > size:
            window = start + size // 2, start + size
            breaks = ([one.end() for one in kind.finditer(pending, *window)] for kind in _BREAKS)
            stop = next((ends[-1] for ends in breaks if ends), start + size)
            yield pending[start:stop]
            start = stop
        pending = pending[start:]
    if pending:
        yield pending


def _text_pieces(id: str, blocks: Iterable[str]) -> Iterator[Document]:
    for number, text in enumerate(cut(blocks), 1):
        if text.strip():
            yield Document(id if number == 1 else f"{id}#{number}", text)


def _documents(file: Path, limits: Limits) -> Iterator[Document | SpanbridgeError]:
    # The readers stream a document at a time. Only in these two formats can one document be a
    # whole corpus.
    errors: list[SpanbridgeError] = []
    try:
        if file.is_file() and (file.suffix == ".gz" or file.stat().st_size > _LARGE_FILE):
            with file.open("rb") as stream:
                blocks = decode(stream, str(file))
                head = next(blocks, "")
                format = detect_format(head, str(file))
                if format == "text":
                    yield from _text_pieces(fallback_id(str(file)), chain([head], blocks))
                    return
                if format == "conllu":
                    yield from _conllu_pieces(chain([head], blocks), str(file), limits)
                    return
        for document in read_documents(file, limits=limits, on_error=errors.append):
            yield from errors
            errors.clear()
            yield document
    except InputError as error:
        errors.append(error)
    except OSError as error:
        errors.append(InputError(f"{file}: {error.strerror}; check the path"))
    yield from errors


def _conllu_pieces(
    blocks: Iterable[str], source: str, limits: Limits
) -> Iterator[Document | InputError]:
    """Starts a new document wherever `# newdoc` has been missing for long."""
    inserted = 0

    def lines() -> Iterator[str]:
        nonlocal inserted
        length, after_blank = 0, False
        for line in _lines(blocks, source, limits):
            if line.startswith("# newdoc"):
                length = 0
            elif length > _PIECE_LINES and after_blank and line.strip():
                yield "# newdoc\n"
                inserted, length = inserted + 1, 0
            elif length > _PIECE_LINES * 2:
                raise InputError(f"{source}: a sentence never ends; put blank lines between them")
            length, after_blank = length + 1, not line.strip()
            yield line

    def renumbered(error: InputError) -> InputError:
        place = rf"(?<=^{re.escape(source)}:)\d+"
        return InputError(re.sub(place, lambda line: str(int(line[0]) - inserted), str(error)))

    try:
        for found in FORMATS["conllu"].module.read_lines(lines(), source):
            yield renumbered(found) if isinstance(found, InputError) else found
    except InputError as error:
        yield renumbered(error)


def _lines(blocks: Iterable[str], source: str, limits: Limits) -> Iterator[str]:
    last = ""
    for block in blocks:
        *whole, last = list(split_lines(last + block)) or [""]
        yield from whole
        if len(last) > limits.max_characters:
            raise limits.refusal(source, "a line")
    yield last
