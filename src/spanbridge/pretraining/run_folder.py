"""A run's folder: its settings, its checkpoint, its log and, at the end, its encoder."""

from __future__ import annotations

import json
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from spanbridge.errors import InputError, ModelError, OutputError
from spanbridge.files import atomic_file
from spanbridge.pretraining.config import PretrainConfig
from spanbridge.pretraining.stream import Position
from spanbridge.settings import from_table

FORMAT = 1
KIND = "pretraining"
ELSEWHERE = "set output.folder to a new folder"


@dataclass(frozen=True)
class Progress:
    """All that a run needs to go on, beside its tensors."""

    step: int = 0
    position: Position = field(default_factory=Position)
    encoder_pieces: int = 0
    trained_mlm: bool = False
    log_bytes: int = 0
    loss_scale: dict[str, Any] = field(default_factory=dict)


def run_settings(config: PretrainConfig, corpus_fingerprint: str) -> dict[str, Any]:
    """The settings that must stay the same throughout a run, by dotted key."""
    settings = {
        f"{section}.{key}": value
        for section, table in asdict(config).items()
        for key, value in table.items()
        if section != "output"
    }
    del settings["training.micro_batch"]  # it follows the hardware
    return settings | {"data.corpus": f"fingerprint {corpus_fingerprint}"}


class RunFolder:
    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        self.folder = folder
        self.encoder = folder / "encoder"
        self.log = folder / "log.jsonl"
        self.checkpoint = folder / "checkpoint.safetensors"
        self._manifest = folder / "run.json"
        self._header = {"format": FORMAT, "kind": KIND, "settings": dict(settings)}

    def inspect(self) -> Progress | None:
        """Where the run stands, or None at its start. Refuses a folder that holds anything else."""
        if self.checkpoint.exists():
            return self._read_progress()
        if self.folder.is_file():
            raise OutputError(f"{self.folder}: is a file; {ELSEWHERE}")
        if self.encoder.exists():
            raise OutputError(f"{self.encoder}: exists already; {ELSEWHERE}")
        if self.folder.is_dir() and any(self.folder.glob("[!.]*")) and not self._is_ours():
            raise OutputError(f"{self.folder}: holds files of something else; {ELSEWHERE}")
        return None

    def begin(self, progress: Progress) -> None:
        """Drop whatever a killed run wrote after its checkpoint."""
        with atomic_file(self._manifest) as partial:
            partial.write_text(json.dumps(self._header, indent=2) + "\n", encoding="utf-8")
        for leftover in self.folder.glob(f".{self.checkpoint.name}.*.partial"):
            leftover.unlink()
        for leftover in self.folder.glob(f".{self.encoder.name}.*.partial"):
            shutil.rmtree(leftover)
        with self.log.open("ab") as log:
            log.truncate(min(progress.log_bytes, log.tell()))

    def save(self, progress: Progress, parts: Mapping[str, Mapping[str, Tensor]]) -> None:
        """One file, with the JSON in its header, so that one rename replaces all of it."""
        tensors = {
            f"{part}/{name}": tensor.detach().cpu().contiguous()
            for part, named in parts.items()
            for name, tensor in named.items()
        }
        header = json.dumps(self._header | {"progress": asdict(progress)})
        with atomic_file(self.checkpoint) as partial:
            try:
                save_file(tensors, partial, metadata={"spanbridge": header})
            except SafetensorError as error:
                raise OutputError(f"{self.checkpoint}: {error}; check the disk") from None

    def tensors(self, part: str) -> dict[str, Tensor]:
        return {
            name.removeprefix(f"{part}/"): tensor
            for name, tensor in load_file(self.checkpoint).items()
            if name.startswith(f"{part}/")
        }

    def damaged(self) -> ModelError:
        return ModelError(f"{self.checkpoint}: is damaged; restore it from a copy, or {ELSEWHERE}")

    def _is_ours(self) -> bool:
        try:
            return bool(json.loads(self._manifest.read_text(encoding="utf-8"))["kind"] == KIND)
        except (OSError, ValueError, KeyError, TypeError):
            return False

    def _read_progress(self) -> Progress:
        try:
            with safe_open(self.checkpoint, "pt") as file:
                header = json.loads(file.metadata()["spanbridge"])
            if header["format"] > FORMAT:
                raise ModelError(
                    f"{self.checkpoint}: format {header['format']} is newer than {FORMAT}; "
                    "upgrade spanbridge"
                )
            saved, progress = dict(header["settings"]), from_table(Progress, header["progress"])
        except (SafetensorError, ValueError, KeyError, TypeError):
            raise self.damaged() from None
        settings: Any = self._header["settings"]
        if changes := [
            f"{key} was {json.dumps(saved.get(key))}, is {json.dumps(value)}"
            for key, value in settings.items()
            if saved.get(key) != value
        ]:
            raise InputError(
                f"{self.checkpoint}: is from another configuration ({'; '.join(changes)}); "
                f"restore those settings to resume, or {ELSEWHERE}"
            )
        return progress
