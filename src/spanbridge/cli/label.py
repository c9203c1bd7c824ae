"""`spanbridge label`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from spanbridge.cli.mine import reporting_bad_inputs
from spanbridge.cli.options import EngineName, Workers
from spanbridge.cli.tables import ConceptNetFile, Relations, TrainCorpus, chosen_conceptnet


def label(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="MINED_OR_PARSED...", help="Folders of `spanbridge mine`, or files with syntax."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder, or one to resume.")],
    source: Annotated[
        Literal["mined", "conceptnet", "both", "auto"] | None,
        typer.Option(help="Whose pairs make links. Default: as much as the other options allow."),
    ] = None,
    pairs: Annotated[
        list[Path] | None,
        typer.Option(help="Take mined pairs from this folder, not from the inputs. May repeat."),
    ] = None,
    min_count: Annotated[int, typer.Option(min=1, help="Leave out rarer mined pairs.")] = 1,
    min_association: Annotated[
        float | None,
        typer.Option(help="Leave out mined pairs of a lower signed root log-likelihood ratio."),
    ] = None,
    conceptnet: ConceptNetFile = None,
    train: TrainCorpus = None,
    relations: Relations = None,
    dev: Annotated[
        Path | None, typer.Option(help="Score the sources on this gold corpus with syntax.")
    ] = None,
    workers: Workers = 1,
    engine: EngineName = "local",
) -> None:
    """Link paired nouns at most two sentences apart, as data for `spanbridge pretrain`.

    The default source is mined; with --conceptnet, both; with --dev too, the best of the three.

    \b
    Examples:
      spanbridge label mined -o labels
      spanbridge label mined -o labels --min-count 2 --min-association 3
      spanbridge label mined -o labels --conceptnet edges.tsv.gz --train train.jsonl --dev dev.jsonl
    """
    from spanbridge.pairs import labelling
    from spanbridge.pairs.pair_sets import conceptnet_pairs
    from spanbridge.pairs.selection import Judge

    graph, chosen = chosen_conceptnet(conceptnet, train, relations)
    wanted = labelling.Pairs(
        source=source or ("mined" if graph is None else "auto" if dev else "both"),
        folders=pairs or (),
        min_count=min_count,
        min_association=min_association,
        conceptnet=conceptnet_pairs(graph, chosen) if graph else None,
        relations=chosen,
        dev=Judge.read(dev) if dev else None,
    )
    del graph  # the whole dump's words take far more memory than the chosen pairs
    with reporting_bad_inputs() as on_error:
        manifest = labelling.label(
            inputs, output, wanted, engine=engine, workers=workers, on_error=on_error
        )
        _print_statistics(manifest)


def _print_statistics(manifest: dict[str, Any]) -> None:
    print(f"{'source':<12}{'noun pairs':>14}{'links':>16}")
    for name, counts in manifest["sources"].items():
        print(f"{name:<12}{counts['pairs']:>14,}{counts['links']:>16,}")
    print("{links:,} links in {words:,} tokens of {documents:,} documents".format(**manifest))
    if scores := manifest["dev_f1"]:
        listed = ", ".join(f"{name} {score:.2f}" for name, score in scores.items())
        print(f"resolution F1 on dev: {listed}; used {manifest['settings']['source']}")
