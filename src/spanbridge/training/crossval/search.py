"""The grid of settings in a configuration's `[search]` table."""

from __future__ import annotations

import itertools
import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from spanbridge.errors import ConfigError
from spanbridge.settings import from_table
from spanbridge.training.config import TrainingConfig

SEARCHABLE = ("encoder", "network", "loss", "optimiser", "hybrid")

Setting = dict[str, Any]


def list_settings(grid: Mapping[str, Sequence[Any]], sample: int | None) -> list[Setting]:
    """Every combination, or a sample. A larger sample holds a smaller one, so a run can grow."""
    settings = [dict(zip(grid, row, strict=True)) for row in itertools.product(*grid.values())]
    if sample is not None:
        random.Random(0).shuffle(settings)
    return settings[:sample]


def with_setting(config: TrainingConfig, setting: Setting) -> TrainingConfig:
    table = asdict(config)
    for dotted, value in setting.items():
        section, _, key = dotted.partition(".")
        if section not in SEARCHABLE or not key:
            raise ConfigError(
                f"cannot search '{dotted}'; write \"section.key\" in quotes, "
                f"with a section from {', '.join(SEARCHABLE)}"
            )
        table[section] = (table[section] or {}) | {key: value}
    return from_table(TrainingConfig, table)
