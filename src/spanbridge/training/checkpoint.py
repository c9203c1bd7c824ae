"""A training run's state in one safetensors file, replaced whole."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from spanbridge.errors import ConfigError, ModelError
from spanbridge.files import atomic_file

FORMAT = 1

Weights = dict[str, Tensor]


@dataclass
class Progress:
    epoch: int = 0
    group: int = 0
    step: int = 0
    best_epoch: int = 0
    best_score: float = -1.0
    losses: dict[str, float] = field(default_factory=dict)
    """Summed over the epoch so far."""
    history: list[dict[str, Any]] = field(default_factory=list)


def save_checkpoint(
    path: Path, identity: dict[str, Any], progress: Progress, parts: dict[str, Weights]
) -> None:
    record = {"format": FORMAT, "identity": identity, "progress": asdict(progress)}
    tensors = {f"{part}/{name}": v for part, named in parts.items() for name, v in named.items()}
    save_weights(path, tensors, {"spanbridge": json.dumps(record)})


def save_weights(path: Path, weights: Weights, metadata: dict[str, str] | None = None) -> None:
    with atomic_file(path) as partial:
        copies = {
            name: value.detach().cpu().contiguous().clone() for name, value in weights.items()
        }
        save_file(copies, partial, metadata)


def load_checkpoint(path: Path, identity: dict[str, Any]) -> tuple[Progress, dict[str, Weights]]:
    parts: dict[str, Weights] = {}
    try:
        with safe_open(path, "pt") as file:
            record = json.loads((file.metadata() or {})["spanbridge"])
            for key in file.keys():  # noqa: SIM118
                part, _, name = key.partition("/")
                parts.setdefault(part, {})[name] = file.get_tensor(key)
    except (SafetensorError, KeyError, ValueError):
        raise ModelError(f"{path}: damaged; delete it to train from the start") from None
    if record["format"] > FORMAT:
        raise ModelError(f"{path}: written by a newer release; upgrade spanbridge")
    wanted = json.loads(json.dumps(identity))
    if changed := [key for key, value in record["identity"].items() if wanted.get(key) != value]:
        raise ConfigError(
            f"{path}: made by a run whose '{changed[0]}' differs; "
            "restore that setting to resume, or choose another output"
        )
    return Progress(**record["progress"]), parts
