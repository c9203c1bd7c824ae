"""`spanbridge view`: documents and their links as one HTML page."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Annotated

import typer

import spanbridge
from spanbridge.cli.options import MAX_CHARACTERS, BadFiles, Encoding, FromFormat, MaxCharacters
from spanbridge.document import Document
from spanbridge.formats import Limits, destinations, read_documents
from spanbridge.formats.sources import STDIN
from spanbridge.progress import track


def view(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="INPUT...", help='Files or folders; "-" or none is standard input.'),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PATH", help="Write here, not to standard output."),
    ] = None,
    gold: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Gold annotation to compare the links with.")
    ] = None,
    model: Annotated[
        str, typer.Option(metavar="NAME", help="For raw text: small, base, a folder or a hub name.")
    ] = "small",
    resolver: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For raw text: neural, rules, sieve, hybrid or pairs."),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="P", min=0, max=1, help="For raw text: the lowest score to keep."),
    ] = None,
    from_format: FromFormat = None,
    gold_format: Annotated[
        str | None,
        typer.Option("--gold-from", metavar="FORMAT", help="The gold's format, likewise."),
    ] = None,
    encoding: Encoding = None,
    max_characters: MaxCharacters = MAX_CHARACTERS,
) -> None:
    """Draw the links of some documents on one self-contained HTML page.

    A document without mentions or links is resolved first; any other is shown as it is.

    \b
    Examples:
      spanbridge view notes.txt -o page.html
      spanbridge view corpus/ --threshold 0.1 -o page.html
      spanbridge view predicted.jsonl --gold gumbridge/dev -o errors.html
    """
    from spanbridge.scoring.pairing import check_gold
    from spanbridge.view import page_html

    load = functools.cache(lambda: spanbridge.load(model, resolver=resolver, threshold=threshold))

    def annotated(document: Document) -> Document:
        if document.mentions or document.links or not document.text.strip():
            return document
        return load()(document.passage())

    output = None if output == STDIN else output
    sources = [*(inputs or [STDIN]), *([gold] if gold else [])]
    protected = destinations.Inputs(sources if output else ())
    with BadFiles() as bad_files, destinations.stream(output, protected) as write:
        answers = None
        if gold is not None:
            limits = Limits(max_characters)
            answers = list(read_documents(gold, gold_format, encoding=encoding, limits=limits))
            check_gold(answers, str(gold))
        documents = bad_files.read(inputs, from_format, encoding, max_characters)
        write(page_html(track(map(annotated, documents), "Drawing"), answers))
