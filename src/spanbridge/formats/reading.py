"""Reads documents from files, folders and standard input, lazily and within limits."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO

from spanbridge.document import Document
from spanbridge.errors import InputError, SpanbridgeError, located
from spanbridge.formats.assembly import STANDARD_INPUT, split_lines
from spanbridge.formats.decoding import BLOCK, check_encoding, decode
from spanbridge.formats.limits import Limits
from spanbridge.formats.registry import (
    FORMATS,
    READ_FORMATS,
    check_format,
    detect_format,
    format_of_name,
)
from spanbridge.formats.sources import (
    STDIN,
    Paths,
    as_paths,
    brat_text,
    files_of,
    without_brat_texts,
)

_MOST_ERRORS_A_FILE = 20


def read_documents(
    paths: Paths,
    format: str | None = None,
    *,
    encoding: str | None = None,
    limits: Limits = Limits(),  # noqa: B008 (it is frozen)
    on_error: Callable[[SpanbridgeError], None] | None = None,
) -> Iterator[Document]:
    """The documents of files, folders (sorted, with their subfolders) or "-", one at a time.

    Without `format`, each file's content and name decide. A bad file or document raises
    InputError; with `on_error` it is passed to that instead, and reading goes on.
    """
    if format is not None:
        check_format(format, READ_FORMATS, "read")
    check_encoding(encoding)
    return _handled(_read_all(as_paths(paths), format, encoding, limits), on_error)


def _handled(
    results: Iterator[Document | InputError], on_error: Callable[[SpanbridgeError], None] | None
) -> Iterator[Document]:
    for result in results:
        if isinstance(result, Document):
            yield result
        elif on_error is None:
            raise result
        else:
            on_error(result)


def _read_all(
    paths: list[Path], format: str | None, encoding: str | None, limits: Limits
) -> Iterator[Document | InputError]:
    files = []
    for path in paths:
        found = files_of(path, format)
        if not found:
            what = f"{format} files" if format else "files to read"
            yield InputError(located(path, None, f"this folder has no {what}; check the path"))
        files += found
    for file in without_brat_texts(files, format):
        source = STANDARD_INPUT if file == STDIN else str(file)
        errors = 0
        try:
            for result in _read_file(file, source, format, encoding, limits):
                if isinstance(result, Document) and len(result.text) > limits.max_characters:
                    result = limits.refusal(source, f"the document {result.id}")
                yield result
                errors = errors + 1 if isinstance(result, InputError) else 0
                if errors == _MOST_ERRORS_A_FILE:
                    message = f"left after {errors} bad documents in a row; check --from"
                    raise InputError(located(source, None, message))
        except InputError as error:
            yield error
        except OSError as error:
            message = f"{error.strerror or error}; check the path"
            yield InputError(located(error.filename or source, None, message))


def _read_file(
    file: Path, source: str, format: str | None, encoding: str | None, limits: Limits
) -> Iterator[Document | InputError]:
    if format is None and format_of_name(file) in ("mmax", "brat"):
        format = format_of_name(file)
    if file == STDIN and format in ("mmax", "brat"):
        raise InputError(f"{source}: a {format} document is several files; give their folder")
    if format == "mmax":
        yield from FORMATS["mmax"].module.read(file)
        return
    if format == "brat" and format_of_name(file) == "text":
        file = file.with_suffix(".ann")
        source = str(file)
    with _opened(file) as stream:
        blocks = decode(stream, source, encoding)
        head = _head(blocks)
        blocks = chain([head], blocks)
        format = format or detect_format(head, source)
        module = FORMATS[format].module
        if hasattr(module, "read_lines"):
            lines = _Lines(blocks, source, limits)
            for result in module.read_lines(lines, source):
                lines.begin_document()
                yield result
        elif format == "brat":
            annotation = _whole(blocks, limits.max_markup, limits.markup_refusal(source))
            text = _brat_text(file, encoding, limits)
            yield from module.read(annotation, source, document_text=text)
        elif format == "text":
            text = _whole(blocks, limits.max_characters, limits.refusal(source))
            yield from module.read(text, source)
        else:
            text = _whole(blocks, limits.max_markup, limits.markup_refusal(source))
            yield from module.read(text, source)


def _opened(file: Path) -> AbstractContextManager[IO[bytes]]:
    if file != STDIN:
        return file.open("rb")
    if sys.stdin is None:
        raise InputError(f"{STANDARD_INPUT}: is closed; give a file")
    # A notebook or a test may have put a text-only stream here.
    return nullcontext(getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode()))


def _head(blocks: Iterator[str]) -> str:
    head = ""
    while len(head) < BLOCK // 2 and (block := next(blocks, None)) is not None:
        head += block
    return head


def _whole(blocks: Iterator[str], most: int, refusal: InputError) -> str:
    taken = []
    for block in blocks:
        most -= len(block)
        if most < 0:
            raise refusal
        taken.append(block)
    return "".join(taken)


def _brat_text(annotation: Path, encoding: str | None, limits: Limits) -> str:
    path = brat_text(annotation)
    if not path.exists():
        raise InputError(located(annotation, None, f"has no text; put {path.name} beside it"))
    with path.open("rb") as stream:
        blocks = decode(stream, str(path), encoding)
        return _whole(blocks, limits.max_characters, limits.refusal(str(path)))


class _Lines:
    """The lines of a stream, which is refused once a single document takes too much of it."""

    def __init__(self, blocks: Iterator[str], source: str, limits: Limits) -> None:
        self._blocks, self._source, self._limits = blocks, source, limits
        self._taken = 0

    def begin_document(self) -> None:
        self._taken = 0

    def __iter__(self) -> Iterator[str]:
        unfinished: list[str] = []
        for block in self._blocks:
            self._taken += len(block)
            if self._taken > self._limits.max_markup + BLOCK:
                raise self._limits.markup_refusal(self._source)
            unfinished.append(block)
            if "\n" in block or "\r" in block:
                *lines, last = split_lines("".join(unfinished))
                yield from lines
                # The next block may continue this line, or hold the LF of its CR.
                unfinished = [last]
        yield from split_lines("".join(unfinished))
