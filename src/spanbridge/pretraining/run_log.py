"""Reports a run: every update in a JSON-lines file, and a digest on standard error."""

from __future__ import annotations

import json
import time
import warnings
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Any

from spanbridge.errors import SpanbridgeWarning
from spanbridge.pretraining.config import PretrainConfig
from spanbridge.pretraining.optimiser import rate_factor
from spanbridge.pretraining.run_folder import FORMAT, Progress
from spanbridge.pretraining.trainer import Measures
from spanbridge.progress import note


class RunLog:
    """Only the first process's log is `active`."""

    def __init__(self, path: Path, config: PretrainConfig, *, active: bool) -> None:
        self._path, self._config, self._active = path, config, active
        self._recent: list[Measures] = []
        self._recent_pieces, self._recent_seconds = 0, 0.0
        self._started = time.perf_counter(), time.process_time()

    def say(self, message: str) -> None:
        if self._active:
            note(message)

    def warn(self, message: str) -> None:
        if self._active:
            warnings.warn(message, SpanbridgeWarning, stacklevel=2)

    def update(self, progress: Progress, measures: Measures, pieces: int, seconds: float) -> None:
        step, config = progress.step, self._config
        alone = step <= config.heads.steps_alone
        rate = 0.0 if alone else config.training.learning_rate * rate_factor(step, config)
        self._write("update", progress, measures, pieces=pieces, encoder_learning_rate=rate)
        self._recent.append(measures)
        self._recent_pieces += pieces
        self._recent_seconds += seconds
        if step % config.output.report_every == 0 or step == config.total_steps:
            speed = self._recent_pieces / self._recent_seconds
            self.say(
                f"step {step}/{config.total_steps}{' (heads alone)' if alone else ''}: "
                f"{_losses(self._recent)}, {speed:,.0f} pieces/s"
            )
            self._recent, self._recent_pieces, self._recent_seconds = [], 0, 0.0

    def held_out(self, progress: Progress, measures: Measures) -> None:
        self._write("held_out", progress, measures)
        accuracy = "no anchors"
        if measures.anchors:
            accuracy = (
                f"ANO accuracy {measures.ano_accuracy:.1%} of {measures.anchors} anchors "
                f"(chance {measures.ano_chance:.1%})"
            )
        self.say(f"held out at step {progress.step}: {_losses([measures])}, {accuracy}")

    def _write(self, event: str, progress: Progress, measures: Measures, **more: Any) -> None:
        if not self._active:
            return
        record = {
            "format": FORMAT,
            "event": event,
            "step": progress.step,
            "epoch": progress.position.epoch,
            "encoder_pieces": progress.encoder_pieces,
            **asdict(measures),
            **more,
            "seconds": round(time.perf_counter() - self._started[0], 3),
            "cpu_seconds": round(time.process_time() - self._started[1], 3),
        }
        with self._path.open("a", encoding="utf-8") as log:
            log.write(json.dumps(record) + "\n")


def _losses(measures: list[Measures]) -> str:
    parts = []
    for name in ("mlm", "sbo", "ano"):
        values = [value for item in measures if (value := getattr(item, name)) is not None]
        parts.append(f"{name.upper()} {fmean(values):.3f}" if values else f"{name.upper()} none")
    return ", ".join(parts)
