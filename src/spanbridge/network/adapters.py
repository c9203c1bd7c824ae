"""Low-rank adapters (Hu et al. 2022): small trained changes to a frozen encoder's matrices."""

from __future__ import annotations

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from spanbridge.encoding.arrays import Array


class AdaptedLinear(nn.Module):
    """Computes with `weight + up @ down`, of which only `up` and `down` are trained."""

    def __init__(self, linear: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        self.down = nn.Parameter(torch.randn(rank, linear.in_features) * linear.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(linear.out_features, rank))
        self._cast: Tensor | None = None

    def forward(self, values: Tensor) -> Tensor:
        rows = values.flatten(0, -2)
        if torch.is_autocast_enabled(rows.device.type):
            rows = rows.to(torch.get_autocast_dtype(rows.device.type))
        result = nn.functional.linear(rows, self._weight_as(rows.dtype), self.bias)
        if len(self.down):
            result = result.addmm_(rows @ self.down.T, self.up.T.to(result.dtype))
        return result.view(*values.shape[:-1], -1)

    def _weight_as(self, dtype: torch.dtype) -> Tensor:
        """Autocast would convert the frozen matrix again for every window."""
        if dtype == self.weight.dtype:
            return self.weight
        if self._cast is None:
            self._cast = self.weight.detach().to(dtype)
        return self._cast


def add_adapters(transformer: nn.Module, rank: int, first_layer: int) -> None:
    """Freeze `transformer`, and adapt the linear maps of its layers from `first_layer` up."""
    transformer.requires_grad_(False)
    for name, module in list(transformer.named_modules()):
        numbers = [int(part) for part in name.split(".") if part.isdigit()]
        if isinstance(module, nn.Linear) and numbers:
            adapted = AdaptedLinear(module, rank if numbers[0] >= first_layer else 0)
            transformer.set_submodule(name, adapted)


def adapter_weights(state: Mapping[str, Tensor]) -> dict[str, Array]:
    """The adapters in a state dictionary, in the half precision in which a model stores them."""
    return {
        name: value.cpu().half().numpy()
        for name, value in state.items()
        if name.endswith((".up", ".down")) and value.numel()
    }
