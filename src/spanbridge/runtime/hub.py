"""Fetches from the Hugging Face hub: whole models, and frozen encoders to quantise and cache."""

from __future__ import annotations

import hashlib
import json
import tempfile
from pathlib import Path

from spanbridge.errors import ModelError
from spanbridge.files import atomic_file
from spanbridge.progress import note
from spanbridge.runtime.manifest import ADAPTERS, MANIFEST, TOKENIZER, EncoderSpec, HubWeights
from spanbridge.settings import CACHE_VARIABLE, cache_folder

WEIGHTS = "model.safetensors"
# Raise it when `build_encoder` changes, so that older cached graphs are not used.
GRAPH_VERSION = 1


def download_model(name: str) -> Path:
    from huggingface_hub import snapshot_download

    wanted = [MANIFEST, TOKENIZER, ADAPTERS, "*.onnx"]
    try:
        return Path(snapshot_download(name, allow_patterns=wanted))
    except Exception as error:  # the hub client raises its own errors and its HTTP library's
        raise ModelError(
            f"{name}: no such folder, and the Hugging Face hub did not give it "
            f"({type(error).__name__}); check the name and the connection"
        ) from None


def quantised_encoder(encoder: EncoderSpec, adapters: bytes = b"") -> bytes:
    """The int8 graph of a hub encoder, from the cache; downloaded and built the first time."""
    assert encoder.hub is not None
    recipe = json.dumps([GRAPH_VERSION, encoder.hub.sha256, encoder.layers]).encode() + adapters
    folder = cache_folder() / "encoders" / hashlib.sha256(recipe).hexdigest()[:16]
    # A graph is named by its own checksum, so that a damaged one is noticed and built again.
    for path in folder.glob("*.onnx"):
        graph = path.read_bytes()
        if hashlib.sha256(graph).hexdigest() == path.stem:
            return graph
        path.unlink()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            graph = _quantise(_download(encoder.hub, Path(scratch)), encoder, adapters)
        with atomic_file(folder / f"{hashlib.sha256(graph).hexdigest()}.onnx") as partial:
            partial.write_bytes(graph)
    except OSError as error:
        raise ModelError(
            f"{folder}: cannot cache the encoder ({error.strerror}); "
            f"free some space or set {CACHE_VARIABLE} to another folder"
        ) from None
    return graph


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(source: HubWeights, scratch: Path) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    kept = try_to_load_from_cache(source.repository, WEIGHTS, revision=source.revision)
    if isinstance(kept, str) and file_sha256(Path(kept)) == source.sha256:
        return Path(kept)
    note(f"Downloading the encoder {source.repository}; this happens once.")
    try:
        path = Path(
            hf_hub_download(source.repository, WEIGHTS, revision=source.revision, cache_dir=scratch)
        )
    except Exception as error:  # as above
        raise ModelError(
            f"{source.repository}: cannot download the encoder ({type(error).__name__}); "
            f"connect and run again, copy {cache_folder() / 'encoders'} from a machine "
            "that has it, or use the model small"
        ) from None
    if file_sha256(path) != source.sha256:
        raise ModelError(
            f"{source.repository}: the downloaded {WEIGHTS} has the wrong checksum and was "
            "discarded; run again, and check any proxy or mirror"
        )
    return path


def _quantise(path: Path, encoder: EncoderSpec, adapters: bytes) -> bytes:
    from safetensors import safe_open
    from safetensors.numpy import load

    from spanbridge.runtime import bert_graph

    with safe_open(path, "numpy") as file:
        names = {bert_graph.plain_name(key): key for key in file.keys()}  # noqa: SIM118
        graph = bert_graph.build_encoder(
            lambda name: file.get_tensor(names[name]),
            encoder.config,
            encoder.layers,
            load(adapters) if adapters else {},
        )
    serialised: bytes = graph.SerializeToString()
    return serialised
