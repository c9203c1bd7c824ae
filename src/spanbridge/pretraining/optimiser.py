"""AdamW in two phases: the new heads alone, then everything with warm-up and linear decay."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from spanbridge.pretraining.config import PretrainConfig
from spanbridge.pretraining.model import PretrainingModel

HEADS_RAMP = 10


def rate_factor(step: int, config: PretrainConfig) -> float:
    """The share of the peak learning rate at a step, counted from 1 through both phases."""
    alone, steps = config.heads.steps_alone, config.training.steps
    if step <= alone:
        return min(1.0, step / HEADS_RAMP)
    step, warmup = step - alone, config.training.warmup_steps
    return step / warmup if step <= warmup else (steps - step + 1) / (steps - warmup)


class Optimiser:
    def __init__(
        self, model: PretrainingModel, config: PretrainConfig, *, trained_mlm: bool, scaled: bool
    ) -> None:
        self._config = config
        model.ano.requires_grad_(config.heads.ano)
        pretrained = [model.encoder, model.mlm] if trained_mlm else [model.encoder]
        new = [model.boundary, model.sbo] if trained_mlm else [model.boundary, model.sbo, model.mlm]
        self._pretrained = _trainable(pretrained)
        groups = [
            {"params": members, "peak": peak, "weight_decay": decay}
            for parameters, peak in (
                (self._pretrained, config.training.learning_rate),
                (_trainable(new), config.heads.learning_rate),
                (_trainable([model.ano]), config.heads.ano_learning_rate),
            )
            for decay, members in (
                (config.training.weight_decay, [p for p in parameters if p.ndim > 1]),
                (0.0, [p for p in parameters if p.ndim <= 1]),
            )
            if members
        ]
        device = model.piece_counts.device.type
        self._adam = torch.optim.AdamW(groups, fused=device in ("cpu", "cuda"))
        self._scaler = torch.amp.GradScaler(device, enabled=scaled)
        self._scaler.scale(torch.zeros((), device=model.piece_counts.device))  # starts it
        self.skips_overflows = scaled

    def begin(self, step: int) -> list[nn.Parameter]:
        """Set the step's rates, and return the parameters that it moves."""
        for parameter in self._pretrained:
            # With these off, autograd records nothing below the heads.
            parameter.requires_grad_(step > self._config.heads.steps_alone)
        for group in self._adam.param_groups:
            group["lr"] = group["peak"] * rate_factor(step, self._config)
        return [p for group in self._adam.param_groups for p in group["params"] if p.requires_grad]

    def backward(self, loss: Tensor) -> None:
        torch.autograd.backward(self._scaler.scale(loss))

    def finish(self, moving: list[nn.Parameter]) -> float:
        """Clip and apply the gradients, and return their norm before clipping."""
        self._scaler.unscale_(self._adam)
        norm = nn.utils.clip_grad_norm_(moving, self._config.training.clip, foreach=True)
        self._scaler.step(self._adam)
        self._scaler.update()
        self._adam.zero_grad()
        return float(norm)

    def state(self) -> tuple[dict[str, Tensor], dict[str, Any]]:
        """Adam's tensors, and the loss scale's plain numbers."""
        moments = {
            f"{index}.{name}": tensor
            for index, state in self._adam.state_dict()["state"].items()
            for name, tensor in state.items()
        }
        return moments, self._scaler.state_dict()

    def restore(self, moments: Mapping[str, Tensor], loss_scale: dict[str, Any]) -> None:
        states: defaultdict[int, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in moments.items():
            index, name = key.split(".")
            states[int(index)][name] = tensor
        self._adam.load_state_dict(self._adam.state_dict() | {"state": dict(states)})
        if loss_scale:
            self._scaler.load_state_dict(loss_scale)


def _trainable(modules: list[Any]) -> list[nn.Parameter]:
    return [p for module in modules for p in module.parameters() if p.requires_grad]
