"""`spanbridge crossval`."""

from __future__ import annotations

import json
import sys
from dataclasses import replace
from typing import Annotated, Literal

import typer

from spanbridge.cli.score import CoreferenceFilter, Harsh
from spanbridge.cli.train import Configuration, Folder, Overrides, read_configuration


def crossval(
    configuration: Configuration,
    output: Folder = None,
    overrides: Overrides = None,
    protocol: Annotated[
        Literal["k21", "k23"], typer.Option(help="k21: ten folds. k23: five at 70/10/20.")
    ] = "k21",
    mentions: Annotated[
        Literal["predicted", "gold"] | None, typer.Option(help="By default data.mentions.")
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, help="Runs of each fold and setting.")] = 1,
    sample: Annotated[
        int | None, typer.Option(min=1, help="Try this many settings of the [search] grid.")
    ] = None,
    search: Annotated[bool, typer.Option(help="--no-search ignores the grid.")] = True,
    fold: Annotated[
        list[int] | None, typer.Option(help="Run only this fold, from 1; may be repeated.")
    ] = None,
    keep_models: Annotated[bool, typer.Option("--keep-models", help="Keep each model.")] = False,
    harsh: Harsh = False,
    gold_coreference_filter: CoreferenceFilter = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """Cross-validate on the documents of data.train. Run it again to resume.

    \b
    Examples:
      spanbridge crossval configs/k21.toml --mentions gold -o runs/k21
      spanbridge crossval configs/k23/sbert-r.toml --protocol k23 --seeds 2 --sample 8 -o runs/k23
    """
    config = read_configuration(configuration, overrides, output)
    config = replace(
        config,
        data=replace(config.data, mentions=mentions or config.data.mentions),
        search=config.search if search else {},
    )

    from spanbridge.scoring.layout import to_text
    from spanbridge.scoring.report import Protocol
    from spanbridge.settings import data_path
    from spanbridge.training.crossval.results import result_blocks
    from spanbridge.training.crossval.study import Options, cross_validate

    scoring = Protocol(harsh, gold_coreference_filter)
    options = Options(protocol, scoring, seeds, sample, fold or (), keep_models)
    results = cross_validate(config, data_path(config.output), options)
    if results and as_json:
        print(json.dumps(results, indent=2))
    elif results:
        sys.stdout.write(to_text(result_blocks(results, scoring)))
