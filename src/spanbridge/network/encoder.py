"""Any Hugging Face encoder, reduced to the layers that the heads read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from spanbridge.network.layers import Dropout


class Encoded(NamedTuple):
    states: Tensor
    """[layer, piece, width]"""


class Encoder(nn.Module):
    def __init__(self, transformer: Any, layers: Sequence[int]) -> None:
        super().__init__()
        self.transformer = transformer
        self.layers = tuple(layers)
        for name, module in list(transformer.named_modules()):
            if isinstance(module, nn.Dropout) and name.endswith("output.dropout"):
                transformer.set_submodule(name, Dropout(module.p))

    def forward(self, pieces: Tensor) -> Encoded:
        """`pieces` is [1, piece]."""
        hidden = self.transformer(input_ids=pieces, output_hidden_states=True).hidden_states
        return Encoded(torch.cat([hidden[layer] for layer in self.layers]))

    def freeze_below(self, layer: int) -> None:
        """Keep the embeddings, and the first `layer` layers, as they are."""
        for name, parameter in self.transformer.named_parameters():
            numbers = [int(part) for part in name.split(".") if part.isdigit()]
            if "embeddings" in name or (numbers and numbers[0] < layer):
                parameter.requires_grad_(False)
