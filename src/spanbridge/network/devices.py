"""Where training runs, and in what precision."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial

import torch
from accelerate import Accelerator

Precision = Callable[[], AbstractContextManager[object]]


def make_accelerator() -> Accelerator:
    # Without a GPU, Accelerate joins the processes up only when told to use the CPU.
    return Accelerator(cpu=not torch.accelerator.is_available(), mixed_precision="no")


def has_bfloat16(device: torch.device) -> bool:
    """In hardware; emulated, it is slower than full precision."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def low_precision(setting: str, device: torch.device) -> Precision:
    if setting == "bf16" or (setting == "auto" and has_bfloat16(device)):
        return partial(torch.autocast, device.type, torch.bfloat16)
    return nullcontext
