"""`spanbridge mine`"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import spanbridge
from spanbridge.cli.options import EngineName, Workers
from spanbridge.document import Document, Passage
from spanbridge.errors import InputError, SpanbridgeError
from spanbridge.formats.limits import MAX_CHARACTERS, Limits
from spanbridge.progress import note


def mine(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT...", help="Files or folders: raw text, or with syntax."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A new folder, or one to resume or extend.")
    ],
    model: Annotated[str, typer.Option(help="The model that parses raw text.")] = "small",
    max_words: Annotated[
        int | None, typer.Option(min=1, help="Read only this many words of the inputs.")
    ] = None,
    shard_words: Annotated[
        int, typer.Option(min=1, help="Words in a shard; a kill loses the unfinished ones.")
    ] = 20_000,
    max_characters: Annotated[
        int, typer.Option(min=1, help="The longest document; text and CoNLL-U files have no limit.")
    ] = MAX_CHARACTERS,
    workers: Workers = 1,
    engine: EngineName = "local",
) -> None:
    """Count the noun pairs of "X preposition Y" and "Y's X" in a corpus.

    Run the same command again to resume after a kill. More inputs or a larger --max-words extend
    the folder.

    \b
    Examples:
      spanbridge mine wikipedia/ -o mined --workers 4
      spanbridge mine wikipedia/ -o mined --max-words 3000000
      spanbridge mine treebank.conllu -o mined
    """
    from spanbridge.pairs import mining

    parser = mining.ModelParser(_model_name(model), partial(_load_parser, model))
    with reporting_bad_inputs() as on_error:
        counts = mining.mine(
            inputs,
            output,
            parser,
            max_words=max_words,
            shard_words=shard_words,
            limits=Limits(max_characters),
            engine=engine,
            workers=workers,
            on_error=on_error,
        )
        note(
            f"{output}: {counts.pairs:,} noun pairs, used {counts.pair_uses:,} times "
            f"in {counts.words:,} tokens of {counts.documents:,} documents"
        )


@contextmanager
def reporting_bad_inputs() -> Iterator[Callable[[SpanbridgeError], None]]:
    """Yield a handler that names each bad input at once. If there were any, fail at the end."""
    failures = 0

    def report(error: SpanbridgeError) -> None:
        nonlocal failures
        failures += 1
        note(f"error: {error}")

    yield report
    if failures:
        raise InputError(f"left out the {failures} bad input(s) named above; the rest are done")


def _load_parser(model: str) -> Callable[[Passage], Document]:
    return spanbridge.load(model, threads=1).parse


def _model_name(model: str) -> str:
    """A model folder goes by its manifest, so it may move, but may not be retrained unnoticed."""
    manifest = Path(model, "manifest.json")
    if not manifest.is_file():
        return model
    return f"folder {hashlib.sha256(manifest.read_bytes()).hexdigest()[:12]}"
