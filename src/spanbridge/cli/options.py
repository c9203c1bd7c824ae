"""Options that several commands share, and their common way with bad files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from spanbridge.document import Document
from spanbridge.errors import SpanbridgeError
from spanbridge.formats import READ_FORMATS, WRITE_FORMATS, Limits, read_documents
from spanbridge.formats.limits import MAX_CHARACTERS
from spanbridge.progress import note

__all__ = [
    "MAX_CHARACTERS",
    "BadFiles",
    "Encoding",
    "EngineName",
    "FromFormat",
    "MaxCharacters",
    "Output",
    "ToFormat",
    "Workers",
]

FromFormat = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help=f"The input's format, else its content and name decide: {', '.join(READ_FORMATS)}.",
    ),
]
ToFormat = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="FORMAT",
        help=f"The output's format, else the name after -o decides: {', '.join(WRITE_FORMATS)}.",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="PATH",
        help="Write here, not to standard output: a file, or a folder for webanno and brat.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The input's encoding, else it is detected."),
]
MaxCharacters = Annotated[
    int,
    typer.Option("--max-characters", metavar="N", min=1, help="Refuse a longer document."),
]
Workers = Annotated[int, typer.Option(min=1, help="Processes that work at once.")]
EngineName = Annotated[
    Literal["local", "ray"], typer.Option(help="Local processes, or Ray Data (see RAY_ADDRESS).")
]


class BadFiles:
    """Names each bad file on standard error and goes on; the command then exits with 1.

    with BadFiles() as bad_files:
        write_documents(bad_files.read(paths), ...)
    """

    def __init__(self) -> None:
        self.count = 0

    def __enter__(self) -> BadFiles:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        if kind is None and self.count:
            raise typer.Exit(1)

    def report(self, error: SpanbridgeError) -> None:
        self.count += 1
        note(f"error: {' '.join(str(error).splitlines())}")

    def read(
        self,
        paths: Sequence[Path] | None,
        format: str | None = None,
        encoding: str | None = None,
        max_characters: int = MAX_CHARACTERS,
    ) -> Iterator[Document]:
        """The good documents; no paths means standard input.

        If there are only bad ones, the command ends here, so no empty output replaces an old one.
        """
        limits = Limits(max_characters)
        return self._unless_all_bad(
            read_documents(
                paths or "-", format, encoding=encoding, limits=limits, on_error=self.report
            )
        )

    def _unless_all_bad(self, documents: Iterator[Document]) -> Iterator[Document]:
        before, found = self.count, False
        for document in documents:
            found = True
            yield document
        if self.count > before and not found:
            raise typer.Exit(1)
