"""Finds a model by name, checks its files and opens it."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from spanbridge.document import Passage
from spanbridge.encoding.pieces import PieceEncoder
from spanbridge.encoding.windows import Prepared, prepare
from spanbridge.errors import ModelError
from spanbridge.runtime import hub
from spanbridge.runtime.graphs import Graph, open_graph
from spanbridge.runtime.manifest import (
    ADAPTERS,
    MANIFEST,
    RESTORE,
    TOKENIZER,
    Manifest,
    read_manifest,
)

PACKAGED = Path(__file__).parent.parent / "models"
PACKAGED_NAMES = ("small", "base")
STAGES = ("words", "relations", "mentions", "pairs")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@dataclass(frozen=True)
class Model:
    """A manifest with the means to run it: ONNX graphs, or during training PyTorch modules."""

    manifest: Manifest
    pieces: PieceEncoder
    graphs: Mapping[str, Graph]

    def prepare(self, passage: Passage) -> Prepared:
        encoder = self.manifest.encoder
        return prepare(passage, self.pieces, encoder.window, encoder.context)


def find_model(name: str | os.PathLike[str]) -> Path:
    """The folder of a packaged model, a local model or a model on the Hugging Face hub."""
    if isinstance(name, str) and name in PACKAGED_NAMES:
        return PACKAGED / name
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if isinstance(name, str) and _HUB_NAME.fullmatch(name) and not folder.parent.is_dir():
        return hub.download_model(name)
    raise ModelError(f"{name}: no such model folder; give small, base, a folder or a hub name")


def open_model(name: str | os.PathLike[str]) -> Model:
    folder = find_model(name)
    manifest = read_manifest(folder)
    graphs = {}
    for stage in STAGES:
        file = f"{stage}.onnx"
        graphs[stage] = open_graph(read_checked(folder, manifest, file), str(folder / file))
    pieces = read_pieces(folder, manifest)
    graphs["encoder"] = open_graph(read_encoder(folder, manifest), str(folder / "encoder.onnx"))
    return Model(manifest, pieces, graphs)


def read_pieces(folder: Path, manifest: Manifest) -> PieceEncoder:
    serialised = read_checked(folder, manifest, TOKENIZER).decode("utf-8")
    return PieceEncoder(serialised, manifest.encoder.specials)


def read_encoder(folder: Path, manifest: Manifest) -> bytes:
    if manifest.encoder.hub:
        return hub.quantised_encoder(manifest.encoder, read_adapters(folder, manifest))
    return read_checked(folder, manifest, "encoder.onnx")


def read_adapters(folder: Path, manifest: Manifest) -> bytes:
    """Empty if the hub's encoder is used as it is."""
    return read_checked(folder, manifest, ADAPTERS) if ADAPTERS in manifest.files else b""


def read_checked(folder: Path, manifest: Manifest, name: str) -> bytes:
    path = folder / name
    try:
        content = path.read_bytes()
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}; {RESTORE}") from None
    if hashlib.sha256(content).hexdigest() != manifest.files.get(name):
        raise ModelError(f"{path}: damaged, as its checksum is not that in {MANIFEST}; {RESTORE}")
    return content
