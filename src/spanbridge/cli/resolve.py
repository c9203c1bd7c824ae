"""`spanbridge resolve`."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import spanbridge
from spanbridge.cli.options import (
    MAX_CHARACTERS,
    BadFiles,
    Encoding,
    EngineName,
    FromFormat,
    MaxCharacters,
    Output,
    ToFormat,
    Workers,
)
from spanbridge.document import Document, Passage
from spanbridge.errors import InputError
from spanbridge.formats import guess_output_format, write_documents
from spanbridge.progress import track

# Documents travel to workers in batches of about this many characters.
BATCH_CHARACTERS = 20_000


def resolve(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="INPUT...", help='Files or folders; "-" or none is standard input.'),
    ] = None,
    to_format: ToFormat = None,
    output: Output = None,
    model: Annotated[str, typer.Option(help="small, base, a folder or a hub name.")] = "small",
    resolver: Annotated[
        Literal["neural", "rules", "sieve", "hybrid", "pairs"] | None,
        typer.Option(help="By default the model's best on its dev data."),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The least score of a link; by default the model's own."),
    ] = None,
    ruleset: Annotated[
        Literal["default", "isnotes", "bashi", "arrau", "all"],
        typer.Option(help="The rules of the resolvers rules, sieve and hybrid."),
    ] = "default",
    mentions: Annotated[
        Literal["predicted", "gold"],
        typer.Option(help="gold takes the input's spans, and nothing else of its annotation."),
    ] = "predicted",
    syntax: Annotated[
        Literal["predicted", "input"], typer.Option(help="input takes the input's UD trees.")
    ] = "predicted",
    raw: Annotated[
        bool, typer.Option("--raw", help="Ignore the input's tokens and sentences.")
    ] = False,
    alternatives: Annotated[int, typer.Option(min=0, help="Runner-up antecedents a link.")] = 3,
    from_format: FromFormat = None,
    encoding: Encoding = None,
    max_characters: MaxCharacters = MAX_CHARACTERS,
    threads: Annotated[
        int | None, typer.Option(min=1, help="Threads a process; by default up to 4 cores' worth.")
    ] = None,
    workers: Workers = 1,
    engine: EngineName = "local",
) -> None:
    """Find bridging links and coreference. Without --to or -o it prints a readable listing.

    \b
    Examples:
      echo "We walked up to the house. The door was open." | spanbridge resolve
      spanbridge resolve corpus/ --to json -o links.jsonl --workers 2
      spanbridge resolve notes.txt --model base --threshold 0.5 --to csv
      spanbridge resolve dev/ --mentions gold --resolver sieve --to json
    """
    if raw and syntax == "input":
        raise typer.BadParameter("--raw leaves no tokens for --syntax input; drop one of them")
    in_process = workers == 1 and engine == "local"
    options: dict[str, Any] = {
        "resolver": resolver,
        "threshold": threshold,
        "ruleset": ruleset,
        "alternatives": alternatives,
        "threads": threads or (None if in_process else 1),
    }
    # Loaded here in any case, so that a bad model is reported, and an encoder fetched, only once.
    pipe = spanbridge.load(model, **options).pipe
    if not in_process:
        pipe = partial(_pipe_elsewhere, partial(_make_worker, model, options), engine, workers)
    paths = inputs or [Path("-")]
    with BadFiles() as bad_files:
        documents = bad_files.read(paths, from_format, encoding, max_characters)
        given = partial(_passage, mentions=mentions == "gold", syntax=syntax == "input", raw=raw)
        results = _resolved(documents, given, pipe, bad_files)
        # A bar would be drawn over the documents on a terminal.
        results = track(results, "Resolving") if output else results
        to_format = to_format or guess_output_format(output) or "listing"
        write_documents(results, to_format, output, inputs=paths)


def _passage(document: Document, *, mentions: bool, syntax: bool, raw: bool) -> Passage:
    if document.text.strip():
        if mentions and not document.mentions:
            raise InputError(f"{document.id}: has no mentions; annotate it or drop --mentions gold")
        if syntax and not document.syntax:
            raise InputError(f"{document.id}: has no syntax; give CoNLL-U or drop --syntax input")
    passage = document.passage(mentions=mentions, syntax=syntax)
    return replace(passage, tokens=(), sentences=()) if raw else passage


def _resolved(
    documents: Iterable[Document],
    given: Callable[[Document], Passage],
    pipe: Callable[[Iterable[Passage]], Iterator[Document]],
    bad_files: BadFiles,
) -> Iterator[Document]:
    """Speakers and the source's other columns go round the resolver, not through it."""
    waiting: deque[Document] = deque()

    def passages() -> Iterator[Passage]:
        for document in documents:
            try:
                passage = given(document)
            except InputError as error:
                bad_files.report(error)
            else:
                waiting.append(document)
                yield passage

    done = 0
    for result in pipe(passages()):
        source, done = waiting.popleft(), done + 1
        kept = source.tokens == result.tokens
        yield replace(result, speakers=source.speakers, origin=source.origin) if kept else result
    if bad_files.count and not done:
        raise typer.Exit(1)


def _make_worker(model: str, options: dict[str, Any]) -> Callable[[list[Passage]], list[Document]]:
    resolver = spanbridge.load(model, **options)
    return lambda batch: list(resolver.pipe(batch))


def _pipe_elsewhere(
    make_worker: Callable[[], Callable[[list[Passage]], list[Document]]],
    engine: Literal["local", "ray"],
    workers: int,
    passages: Iterable[Passage],
) -> Iterator[Document]:
    from spanbridge.engines import map_ordered

    for results in map_ordered(make_worker, _batches(passages), engine=engine, workers=workers):
        yield from results


def _batches(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    batch: list[Passage] = []
    size = 0
    for passage in passages:
        batch.append(passage)
        size += len(passage.text) + 1
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
