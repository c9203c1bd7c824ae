"""`spanbridge train`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

Configuration = Annotated[Path, typer.Argument(metavar="CONFIG.toml", help="The configuration.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key; may be repeated."),
]


def train(configuration: Configuration, overrides: Overrides = None) -> None:
    """Train a resolver and write it as a model folder. Run it again to resume.

    \b
    Examples:
      spanbridge train configs/base.toml
      spanbridge train configs/adapt.toml --set 'data.train=["mine/"]' --set output=runs/mine
      accelerate launch --num_processes 4 -m spanbridge train configs/k23/sbert.toml
    """
    from spanbridge.settings import load_config
    from spanbridge.training.config import TrainingConfig

    config = load_config(TrainingConfig, configuration, overrides or ())

    from spanbridge.training import run

    run.train(config)
