"""The optimisation loop: epochs, dev scores, early stopping and checkpoints."""

from __future__ import annotations

import copy
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import gather_object
from torch import Tensor

from spanbridge.errors import ConfigError
from spanbridge.network.resolver import Network
from spanbridge.progress import note, progress_bar
from spanbridge.runtime.graphs import Graph
from spanbridge.training.checkpoint import Progress, Weights, load_checkpoint, save_checkpoint
from spanbridge.training.config import TrainingConfig
from spanbridge.training.examples import Example
from spanbridge.training.objective import Objective
from spanbridge.training.schedule import Step, plan_epoch, rate_factor

CHECKPOINT_SECONDS = 60
CLIP = 1.0


@dataclass(frozen=True)
class Job:
    config: TrainingConfig
    objective: Objective
    frozen_encoder: Graph | None
    examples: Callable[[int], Sequence[Example]]
    """An epoch's examples."""
    evaluate: Callable[[Network], dict[str, float]]
    """Dev scores, with `recognition` and `resolution` among them."""
    checkpoint: Path
    identity: dict[str, Any]


class Trainer:
    """Windows run one at a time and their gradients add up, within a process and across them."""

    def __init__(self, job: Job, accelerator: Accelerator) -> None:
        self.job, self.accelerator, self.settings = job, accelerator, job.config.optimiser
        self.network = job.objective.network
        self.average = copy.deepcopy(self.network) if self.settings.averaging else self.network
        self.trained = {n: p for n, p in self.network.named_parameters() if p.requires_grad}
        self.optimiser = torch.optim.AdamW(self._parameter_groups(), fused=True)
        self.progress = Progress()
        self.best: Weights = {}
        self.saved_at = time.monotonic()

    def run(self) -> Progress:
        """Train, or resume. The network is left with the weights that were best on dev."""
        if self.job.checkpoint.exists():
            self._restore()
        while not self._finished():
            self._epoch()
            self._evaluate()
            self._save()
        self.network.load_state_dict(self.best, strict=False)
        self.network.eval()
        return self.progress

    def _finished(self) -> bool:
        epoch = self.progress.epoch
        stalled = epoch - self.progress.best_epoch >= self.settings.patience
        return stalled or epoch >= self.settings.epochs

    def _parameter_groups(self) -> list[dict[str, Any]]:
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, parameter in self.trained.items():
            in_encoder = name.startswith("encoder.")
            rate = (
                self.settings.encoder_learning_rate if in_encoder else self.settings.learning_rate
            )
            decay = self.settings.weight_decay if parameter.dim() == 2 else 0.0
            groups.setdefault((rate, decay), []).append(parameter)
            # Every task has a gradient in every step, so the processes agree on what to update.
            parameter.grad = torch.zeros_like(parameter)
        return [{"params": p, "peak": r, "weight_decay": d} for (r, d), p in groups.items()]

    def _epoch(self) -> None:
        progress, settings = self.progress, self.settings
        examples = self.job.examples(progress.epoch)
        windows = {number: example.prepared.windows for number, example in enumerate(examples)}
        seed = f"{self.job.config.seed}/{progress.epoch}"
        groups = plan_epoch(windows, settings.batch_words, self.accelerator.num_processes, seed)
        total = sum(map(len, groups))
        done = sum(map(len, groups[: progress.group]))
        self.network.train()
        with progress_bar(f"epoch {progress.epoch + 1}/{settings.epochs}", total) as advance:
            advance(done)
            for group in groups[progress.group :]:
                memories: dict[int, list[Tensor]] = {}
                for step in group:
                    self._accumulate(step, examples, memories, seed)
                    self._update((progress.epoch + done / total) / settings.epochs)
                    done += 1
                    advance(1)
                progress.group += 1
                if time.monotonic() - self.saved_at > CHECKPOINT_SECONDS:
                    self._save()
        progress.losses = {name: value / total for name, value in progress.losses.items()}

    def _accumulate(
        self, step: Step, examples: Sequence[Example], memories: dict[int, list[Tensor]], seed: str
    ) -> None:
        objective = self.job.objective
        own: defaultdict[str, float] = defaultdict(float)
        for document, number, process in step:
            if process != self.accelerator.process_index:
                continue
            # Seeding each window makes dropout the same after a resume and on any process.
            torch.manual_seed(zlib.crc32(f"{seed}/{document}/{number}".encode()))
            example = examples[document]
            window = example.prepared.windows[number]
            if self.job.frozen_encoder:
                states = self.job.frozen_encoder(pieces=window.pieces)["states"]
            else:
                assert self.network.encoder is not None
                with objective.precision():
                    states = self.network.encoder(objective.tensor(window.pieces)).states
            earlier = memories.setdefault(document, [])
            parts = objective(example, window, objective.tensor(states).float(), earlier)
            losses = torch.stack(list(parts.values())) * example.weight / self.settings.batch_words
            self.accelerator.backward(losses.sum())
            for name, value in zip(parts, losses.tolist(), strict=True):
                own[name] += value
        for name, value in (pair for part in gather_object([own]) for pair in part.items()):
            self.progress.losses[name] = self.progress.losses.get(name, 0.0) + value

    def _update(self, done: float) -> None:
        parameters = list(self.trained.values())
        if self.accelerator.num_processes > 1:
            gradients = [p.grad for p in parameters if p.grad is not None]
            summed = self.accelerator.reduce(torch.cat([g.flatten() for g in gradients]), "sum")
            for own, part in zip(
                gradients, summed.split([g.numel() for g in gradients]), strict=True
            ):
                own.copy_(part.view_as(own))
        if not torch.nn.utils.clip_grad_norm_(parameters, CLIP, foreach=True).isfinite():
            raise ConfigError("training diverged; lower the learning rates under [optimiser]")
        factor = rate_factor(self.progress.step, self.settings.warmup_steps, done)
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * factor
        self.optimiser.step()
        self.optimiser.zero_grad(set_to_none=False)
        self.progress.step += 1
        if self.settings.averaging:
            weight = max(1 - self.settings.averaging, 8 / (self.progress.step + 7))
            averaged: list[Tensor] = [p for p in self.average.parameters() if p.requires_grad]
            with torch.no_grad():
                torch._foreach_lerp_(averaged, list(parameters), weight)

    def _evaluate(self) -> None:
        progress = self.progress
        progress.epoch, progress.group = progress.epoch + 1, 0
        scores = self.job.evaluate(self.average.eval())
        # Ties go to the later epoch: a network that has yet to find a link is still learning.
        if (score := scores["recognition"] + scores["resolution"]) >= progress.best_score:
            progress.best_score, progress.best_epoch = score, progress.epoch
            self.best = {
                name: value.clone() for name, value in self.average.trained_state().items()
            }
        losses = {name: round(value, 5) for name, value in progress.losses.items()}
        progress.history.append({"epoch": progress.epoch, "losses": losses, "dev": scores})
        progress.losses = {}
        if self.accelerator.is_main_process:
            shown = ", ".join(f"{name} {value:.1f}" for name, value in scores.items())
            note(f"epoch {progress.epoch}: loss {sum(losses.values()):.3f}; dev {shown}")

    def _save(self) -> None:
        self.saved_at = time.monotonic()
        if not self.accelerator.is_main_process:
            return
        parts = {"network": self.network.trained_state(), "best": self.best}
        if self.settings.averaging:
            parts["average"] = self.average.trained_state()
        for name, parameter in self.trained.items():
            for kind, value in self.optimiser.state[parameter].items():
                parts.setdefault(f"adam.{kind}", {})[name] = value
        save_checkpoint(self.job.checkpoint, self.job.identity, self.progress, parts)

    def _restore(self) -> None:
        self.progress, parts = load_checkpoint(self.job.checkpoint, self.job.identity)
        self.network.load_state_dict(parts.pop("network"), strict=False)
        self.best = parts.pop("best", {})
        if self.settings.averaging:
            self.average.load_state_dict(parts.pop("average"), strict=False)
        for kind, values in parts.items():
            for name, value in values.items():
                parameter = self.trained[name]
                state = self.optimiser.state[parameter]
                state[kind.removeprefix("adam.")] = value.to(parameter.device, copy=True)
        if self.accelerator.is_main_process:
            note(f"Resuming after step {self.progress.step} from {self.job.checkpoint}")
