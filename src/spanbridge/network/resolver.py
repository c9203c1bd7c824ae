"""The multi-task network, and a way to run it wherever ONNX graphs would run."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext

import torch
from torch import Tensor, nn

from spanbridge.encoding.arrays import Array
from spanbridge.network.devices import Precision
from spanbridge.network.encoder import Encoder
from spanbridge.network.mentions import MentionStage
from spanbridge.network.pairs import PairStage
from spanbridge.network.words import RelationStage, WordStage
from spanbridge.runtime.graphs import Graph
from spanbridge.runtime.manifest import Manifest


class Network(nn.Module):
    """`encoder` is None when a frozen, quantised encoder supplies the states."""

    def __init__(self, manifest: Manifest, encoder: Encoder | None) -> None:
        super().__init__()
        self.encoder = encoder
        self.words = WordStage(manifest)
        self.relations = RelationStage(manifest)
        self.mentions = MentionStage(manifest)
        self.pairs = PairStage(manifest)

    def graphs(self, precision: Precision = nullcontext) -> dict[str, Graph]:
        return {
            name: as_graph(stage, precision if name == "encoder" else nullcontext)
            for name, stage in self.named_children()
        }

    def trained_state(self) -> dict[str, Tensor]:
        """The state dictionary without the frozen weights, which may be most of it."""
        frozen = {name for name, value in self.named_parameters() if not value.requires_grad}
        return {name: value for name, value in self.state_dict().items() if name not in frozen}


def as_graph(
    stage: nn.Module, precision: Precision = nullcontext
) -> Callable[..., dict[str, Array]]:
    """Call a stage on NumPy arrays, by name, as its exported graph is called."""

    def run(**inputs: Array) -> dict[str, Array]:
        device = next(stage.parameters()).device
        with torch.no_grad(), precision():
            outputs = stage(**{k: torch.as_tensor(v, device=device) for k, v in inputs.items()})
        return {name: value.float().cpu().numpy() for name, value in outputs._asdict().items()}

    return run
