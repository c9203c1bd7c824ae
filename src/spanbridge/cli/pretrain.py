"""`spanbridge pretrain`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer


def pretrain(
    config: Annotated[Path, typer.Argument(help="A TOML file; see configs/pretrain/.")],
    overrides: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="SECTION.KEY=VALUE", help="Change a setting; repeatable."),
    ] = None,
) -> None:
    """Continue an encoder's pre-training on a labelled corpus, with MLM, SBO and ANO.

    Prints the folder of the new encoder. Run the same command again to resume.

    \b
    Examples:
      spanbridge pretrain configs/pretrain/small-ano.toml
      spanbridge pretrain configs/pretrain/small-ano.toml --set data.corpus=my-labels
      accelerate launch --multi_gpu -m spanbridge pretrain configs/pretrain/pairspanbert.toml
    """
    from spanbridge.pretraining.config import PretrainConfig
    from spanbridge.settings import load_config

    settings = load_config(PretrainConfig, config, overrides or ())

    from spanbridge.pretraining import run  # after the settings, so that a typo fails at once

    if folder := run.pretrain(settings):
        print(folder)
