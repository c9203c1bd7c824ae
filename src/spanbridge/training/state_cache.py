"""Keeps a frozen encoder's states on disk, so that epochs, folds and runs compute them once."""

from __future__ import annotations

import hashlib

import numpy as np
import torch

from spanbridge.encoding.arrays import Array
from spanbridge.files import atomic_file
from spanbridge.runtime.graphs import Graph, open_graph
from spanbridge.settings import cache_folder


def cached_encoder(serialised: bytes) -> Graph:
    """States are filed under the checksums of the graph and the pieces, so none is ever stale."""
    encode = open_graph(serialised, "the quantised encoder")
    folder = cache_folder() / "states" / hashlib.sha256(serialised).hexdigest()[:16]

    def run(pieces: Array) -> dict[str, Array]:
        path = folder / f"{hashlib.sha256(pieces.tobytes()).hexdigest()[:32]}.npy"
        try:
            states = np.load(path)
        except (OSError, ValueError, EOFError):
            states = torch.from_numpy(encode(pieces=pieces)["states"]).half().numpy()
            with atomic_file(path) as partial, partial.open("wb") as file:
                np.save(file, states)
        # torch converts half precision many times faster than NumPy does.
        return {"states": torch.from_numpy(states).float().numpy()}

    return run
