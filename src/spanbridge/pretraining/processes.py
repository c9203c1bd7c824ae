"""The processes that `accelerate launch` started, or this one alone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import torch
from accelerate import PartialState
from accelerate.utils import reduce
from torch import Tensor, nn


class Processes:
    def __init__(self) -> None:
        # Without a GPU, Accelerate joins the processes up only when told to use the CPU.
        self._state = PartialState(cpu=not torch.accelerator.is_available())
        self.device: torch.device = self._state.device
        self.count: int = self._state.num_processes
        self.index: int = self._state.process_index
        self.is_first = self.index == 0

    def share(self, items: int, size: int) -> list[slice]:
        """This process's micro-batches. Where they are cut does not depend on the processes."""
        starts = range(0, items, size)[self.index :: self.count]
        return [slice(start, start + size) for start in starts]

    def total(self, values: Tensor | Sequence[int]) -> list[float]:
        """Sum over the processes."""
        tensor = torch.as_tensor(values, device=self.device)
        summed: list[float] = reduce(tensor, "sum").tolist()
        return summed

    def sum_gradients(self, parameters: Iterable[nn.Parameter]) -> None:
        """Once an update. A process may have had no anchor, or no micro-batch at all."""
        for parameter in parameters:
            if parameter.grad is None:
                parameter.grad = torch.zeros_like(parameter)
            if self.count > 1:
                parameter.grad = reduce(parameter.grad, "sum")

    def wait(self) -> None:
        self._state.wait_for_everyone()

    def close(self) -> None:
        if self.count > 1:
            self.wait()
            self._state.destroy_process_group()
