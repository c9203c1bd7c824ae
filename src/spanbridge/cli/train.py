"""`spanbridge train`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from spanbridge.training.config import TrainingConfig

Configuration = Annotated[Path, typer.Argument(metavar="CONFIG.toml", help="The configuration.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key; may be repeated."),
]
Folder = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FOLDER", help="In place of the key 'output'."),
]


def train(configuration: Configuration, output: Folder = None, overrides: Overrides = None) -> None:
    """Train a resolver and write it as a model folder. Run it again to resume.

    \b
    Examples:
      spanbridge train configs/base.toml
      spanbridge train configs/adapt.toml --set 'data.train=["mine/"]' -o runs/mine
      accelerate launch --multi_gpu --num_processes 4 -m spanbridge train configs/k23/sbert.toml
    """
    config = read_configuration(configuration, overrides, output)

    from spanbridge.training import run

    run.train(config)


def read_configuration(
    path: Path, overrides: list[str] | None, output: Path | None
) -> TrainingConfig:
    from spanbridge.settings import load_config
    from spanbridge.training.config import TrainingConfig

    folder = [f"output={json.dumps(str(output), ensure_ascii=False)}"] if output else []
    return load_config(TrainingConfig, path, [*(overrides or ()), *folder])
