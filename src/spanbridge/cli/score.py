"""`spanbridge score`."""

from __future__ import annotations

import json
import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

from spanbridge.cli.options import MAX_CHARACTERS, MaxCharacters
from spanbridge.errors import SpanbridgeWarning

Gold = Annotated[
    Path, typer.Argument(metavar="GOLD", help="The annotated corpus: a file or a folder.")
]
GoldFormat = Annotated[
    str | None,
    typer.Option("--gold-from", metavar="FORMAT", help="The gold's format, if it is not detected."),
]
PredictedFormat = Annotated[
    str | None,
    typer.Option("--from", metavar="FORMAT", help="The predictions' format, likewise."),
]
Harsh = Annotated[
    bool, typer.Option("--harsh", help="Count a link to a clausal antecedent as unresolved.")
]
CoreferenceFilter = Annotated[
    bool,
    typer.Option(
        "--gold-coreference-filter",
        help="Drop predicted anaphors that the gold has as coreferent and not as bridging.",
    ),
]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The seed of the bootstrap.")]


def score(
    gold: Gold,
    predicted: Annotated[
        Path, typer.Argument(metavar="PREDICTED", help="Predictions for the same documents.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    intervals: Annotated[
        bool, typer.Option("--intervals", help="Add 95% bootstrap intervals over documents.")
    ] = False,
    thresholds: Annotated[
        bool,
        typer.Option("--thresholds", help="Add scores by threshold, and the calibration error."),
    ] = False,
    harsh: Harsh = False,
    gold_coreference_filter: CoreferenceFilter = False,
    gold_format: GoldFormat = None,
    predicted_format: PredictedFormat = None,
    seed: Seed = 0,
    max_characters: MaxCharacters = MAX_CHARACTERS,
) -> None:
    """Score predicted links, mentions, coreference and syntax against gold annotation.

    Scores run from 0 to 100. The two sides may differ in tokens and spacing.

    \b
    Examples:
      spanbridge score gumbridge/dev predicted.jsonl
      spanbridge score gumbridge/dev predicted.jsonl --intervals --json
      spanbridge score isnotes/ predicted.jsonl --harsh --gold-coreference-filter
    """
    from spanbridge.formats import Limits, read_documents
    from spanbridge.scoring.layout import to_text
    from spanbridge.scoring.pairing import check_gold, check_predictions
    from spanbridge.scoring.render import summary_blocks
    from spanbridge.scoring.report import Protocol
    from spanbridge.scoring.summary import summarise

    limits = Limits(max_characters)
    wanted = list(read_documents(gold, gold_format, limits=limits))
    check_gold(wanted, str(gold))
    found = list(read_documents(predicted, predicted_format, limits=limits))
    pairs = check_predictions(wanted, found, str(predicted))
    if intervals and len(pairs) == 1:
        message = "one document is too few to resample, so the intervals have no width"
        warnings.warn(message, SpanbridgeWarning, stacklevel=1)
    protocol = Protocol(harsh, gold_coreference_filter)
    summary = summarise(pairs, protocol, intervals=intervals, thresholds=thresholds, seed=seed)
    if as_json:
        print(json.dumps(summary.to_dict(), indent=2))
    else:
        sys.stdout.write(to_text(summary_blocks(summary)))
