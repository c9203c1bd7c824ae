"""The multi-task network, and a way to run it wherever ONNX graphs would run."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import nn

from spanbridge.encoding.arrays import Array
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

    def graphs(self) -> dict[str, Graph]:
        return {name: as_graph(stage) for name, stage in self.named_children()}


def as_graph(stage: nn.Module) -> Callable[..., dict[str, Array]]:
    """Call a stage on NumPy arrays, by name, as its exported graph is called."""

    def run(**inputs: Array) -> dict[str, Array]:
        device = next(stage.parameters()).device
        with torch.no_grad():
            outputs = stage(**{k: torch.as_tensor(v, device=device) for k, v in inputs.items()})
        return {name: value.float().cpu().numpy() for name, value in outputs._asdict().items()}

    return run
