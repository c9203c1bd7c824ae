"""`spanbridge analyze`."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from spanbridge.cli.options import MAX_CHARACTERS, MaxCharacters
from spanbridge.cli.score import CoreferenceFilter, Gold, GoldFormat, Harsh, PredictedFormat, Seed
from spanbridge.errors import ConfigError, OutputError
from spanbridge.files import atomic_file


class Style(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"


_STYLE_OF_SUFFIX = {".md": Style.MARKDOWN, ".json": Style.JSON}


def analyze(
    gold: Gold,
    systems: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME=PREDICTED...",
            help="Each system's predictions. Without NAME=, the file's stem names the system.",
        ),
    ],
    style: Annotated[
        Style | None, typer.Option("--to", help="Default: by the output's suffix, else text.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write to this file.")
    ] = None,
    ruleset: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="Whose rules make the categories: default, isnotes, bashi, arrau, all.",
        ),
    ] = "default",
    rules: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The rule-based system, if it is not named 'rules'."),
    ] = None,
    neural: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The model to set against it, if not named 'neural'."),
    ] = None,
    genre_pattern: Annotated[
        str | None,
        typer.Option(
            metavar="REGEX",
            help="Its first group is the genre in a document's id. Default: as in GUM_news_x.",
        ),
    ] = None,
    examples: Annotated[int, typer.Option(min=0, help="Examples for each class of error.")] = 2,
    harsh: Harsh = False,
    gold_coreference_filter: CoreferenceFilter = False,
    gold_format: GoldFormat = None,
    predicted_format: PredictedFormat = None,
    seed: Seed = 0,
    max_characters: MaxCharacters = MAX_CHARACTERS,
) -> None:
    """Compare systems by rule category, kind of anaphor and class of error.

    \b
    Examples:
      spanbridge analyze gumbridge/dev hybrid.jsonl --examples 10
      spanbridge analyze gumbridge/dev rules=a.jsonl neural=b.jsonl sieve=c.jsonl
      spanbridge analyze isnotes/ rules.jsonl neural.jsonl --ruleset isnotes -o analysis.md
    """
    from spanbridge import analysis
    from spanbridge.analysis.render import analysis_blocks
    from spanbridge.analysis.study import GUM_GENRE
    from spanbridge.formats import Limits, list_inputs, read_documents
    from spanbridge.rules import RuleSet
    from spanbridge.scoring.layout import to_markdown, to_text
    from spanbridge.scoring.pairing import check_gold, check_predictions
    from spanbridge.scoring.report import Protocol

    paths = _named_paths(systems)
    options = analysis.Options(
        protocol=Protocol(harsh, gold_coreference_filter),
        ruleset=RuleSet.named(ruleset),
        rules=rules or "rules",
        neural=neural or "neural",
        genre_pattern=genre_pattern or GUM_GENRE,
        examples=examples,
        seed=seed,
    )
    if rules or neural:
        for option, name in (("--rules", options.rules), ("--neural", options.neural)):
            if name not in paths:
                known = ", ".join(paths)
                raise ConfigError(f"no system is named '{name}'; set {option} to one of {known}")
    if output and output.exists():
        inputs = list_inputs([gold, *paths.values()])
        if any(path.exists() and path.samefile(output) for path in inputs):
            raise OutputError(f"{output}: is also an input; write to another file")

    limits = Limits(max_characters)
    wanted = list(read_documents(gold, gold_format, limits=limits))
    check_gold(wanted, str(gold))
    predictions = {}
    for name, path in paths.items():
        predictions[name] = list(read_documents(path, predicted_format, limits=limits))
        check_predictions(wanted, predictions[name], str(path))
    result = analysis.analyze(wanted, predictions, options)

    style = style or _STYLE_OF_SUFFIX.get(output.suffix.lower() if output else "", Style.TEXT)
    if style is Style.JSON:
        page = json.dumps(result.to_dict(), indent=2) + "\n"
    else:
        page = (to_markdown if style is Style.MARKDOWN else to_text)(analysis_blocks(result))
    if output is None or str(output) == "-":
        sys.stdout.write(page)
    else:
        with atomic_file(output) as partial:
            partial.write_text(page, encoding="utf-8")


def _named_paths(arguments: Sequence[str]) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for argument in arguments:
        name, equals, path = argument.partition("=")
        if not equals or Path(argument).exists():
            name, path = Path(argument.removesuffix(".gz")).stem, argument
        if not name or not path:
            raise ConfigError(f"'{argument}' lacks a name or a path; write NAME=PREDICTED")
        if name in paths:
            raise ConfigError(
                f"two systems are named '{name}'; tell them apart with NAME=PREDICTED"
            )
        paths[name] = Path(path)
    return paths
