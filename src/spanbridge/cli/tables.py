"""`spanbridge tables`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spanbridge.errors import ConfigError
from spanbridge.files import atomic_file
from spanbridge.progress import note

if TYPE_CHECKING:
    from spanbridge.pairs.conceptnet import ConceptNet

ConceptNetFile = Annotated[
    Path | None, typer.Option(help="ConceptNet's official dump, or a list of edges; may be .gz.")
]
TrainCorpus = Annotated[
    Path | None, typer.Option(help="Choose ConceptNet's relations on this gold corpus with syntax.")
]
Relations = Annotated[
    str | None, typer.Option(help="Or name the relations, as PartOf,HasA. Default: seven common.")
]


def tables(
    mined: Annotated[
        list[Path], typer.Argument(metavar="MINED...", help="Folders of `spanbridge mine`.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder that gets associations.npz.")
    ],
    conceptnet: ConceptNetFile = None,
    train: TrainCorpus = None,
    relations: Relations = None,
    max_megabytes: Annotated[
        float, typer.Option(min=0.001, max=1e6, help="Leave out the rarest nouns to fit this size.")
    ] = 4.5,
) -> None:
    """Build the tables of noun associations that the resolvers read.

    \b
    Examples:
      spanbridge tables mined -o tables
      spanbridge tables mined --conceptnet assertions.csv.gz --train train.jsonl -o tables
    """
    from spanbridge.lexicon import associations
    from spanbridge.pairs.tables import build_tables

    graph, chosen = chosen_conceptnet(conceptnet, train, relations)
    built = build_tables(mined, graph, chosen, max_bytes=round(max_megabytes * 1e6))
    path = output / associations.FILE_NAME
    with atomic_file(path) as partial:
        size = partial.write_bytes(built.to_bytes())
    note(f"{path}: {len(built.keys):,} nouns, {len(built.sources):,} pairs, {size / 1e6:.2f} MB")


def chosen_conceptnet(
    path: Path | None, train: Path | None, relations: str | None
) -> tuple[ConceptNet | None, tuple[str, ...]]:
    """ConceptNet and the relations to use, as the three options say."""
    from spanbridge.pairs.conceptnet import read_conceptnet
    from spanbridge.pairs.selection import Judge, select_relations

    if train and relations:
        raise ConfigError("--train and --relations both choose the relations; give one of them")
    if path is None:
        if train or relations:
            raise ConfigError("--train and --relations choose within ConceptNet; add --conceptnet")
        return None, ()
    judge = Judge.read(train) if train else None
    graph = read_conceptnet(path)
    if judge:
        chosen = select_relations(graph, judge)
    else:
        chosen = graph.named(relations.split(",") if relations else None)
    note(f"ConceptNet: {graph.rows:,} rows; using {', '.join(chosen) or 'no relation'}")
    return graph, chosen
