"""`spanbridge convert`: from any format that we read to any that we write."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from spanbridge.cli.options import (
    MAX_CHARACTERS,
    BadFiles,
    Encoding,
    FromFormat,
    MaxCharacters,
    Output,
    ToFormat,
)
from spanbridge.errors import ConfigError
from spanbridge.formats import WRITE_FORMATS, guess_output_format, write_documents
from spanbridge.formats.overlay import overlay_syntax
from spanbridge.progress import track


def convert(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="INPUT...", help='Files or folders; "-" or none is standard input.'),
    ] = None,
    to_format: ToFormat = None,
    from_format: FromFormat = None,
    output: Output = None,
    syntax: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="Parsed copies of the documents (same ids and words), whose syntax, spacing "
            "and speakers are taken.",
        ),
    ] = None,
    encoding: Encoding = None,
    max_characters: MaxCharacters = MAX_CHARACTERS,
) -> None:
    """Convert documents and their annotation to another format.

    A warning counts whatever the new format cannot hold.

    \b
    Examples:
      spanbridge convert links.jsonl -o links.conllu
      spanbridge convert corpus/ --to brat -o for-brat/
      spanbridge convert gumbridge/dev --syntax gum-ud/dev -o dev.jsonl.gz
    """
    to_format = to_format or guess_output_format(output)
    if to_format is None:
        raise ConfigError(f"name the output's format with --to: {', '.join(WRITE_FORMATS)}")
    paths = inputs or [Path("-")]
    with BadFiles() as bad_files:
        documents = bad_files.read(paths, from_format, encoding, max_characters)
        if syntax is not None:
            parsed = bad_files.read([syntax], None, encoding, max_characters)
            documents = overlay_syntax(documents, parsed)
            paths = [*paths, syntax]
        # A bar would be drawn over the documents on a terminal.
        documents = track(documents, "Converting") if output else documents
        write_documents(documents, to_format, output, inputs=paths)
