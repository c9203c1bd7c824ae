"""Writes a trained network as a model folder."""

from __future__ import annotations

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from spanbridge.encoding.windows import WORD_FEATURES
from spanbridge.files import atomic_file
from spanbridge.network.export import export_stage
from spanbridge.network.resolver import Network
from spanbridge.runtime.manifest import ADAPTERS, TOKENIZER, Manifest, write_manifest


def export_heads(network: Network, manifest: Manifest) -> dict[str, bytes]:
    encoder, shape = manifest.encoder, manifest.network
    words = np.ones((5, shape.width), dtype=np.float32)
    pairs = np.array([[1, 2], [1, 3], [2, 3], [3, 4], [3, 5]])
    mentions = np.ones((5, shape.mention_width), dtype=np.float32)
    by_word, by_pair = {0: "word"}, {0: "row", 1: "candidate"}
    return {
        "words": export_stage(
            network.words,
            {
                "states": np.ones((len(encoder.layers), 7, encoder.width), dtype=np.float32),
                "edges": pairs,
                "features": np.ones((5, WORD_FEATURES), dtype=np.float32),
            },
            {"states": {1: "piece"}, "edges": by_word, "features": by_word},
        ),
        "relations": export_stage(
            network.relations,
            {"words": words, "heads": pairs[:, 0]},
            {"words": by_word, "heads": by_word},
        ),
        "mentions": export_stage(
            network.mentions,
            {"words": words, "spans": pairs[:3]},
            {"words": by_word, "spans": {0: "mention"}},
        ),
        "pairs": export_stage(
            network.pairs,
            {
                "anaphors": mentions[:3],
                "antecedents": mentions,
                "candidates": pairs[:3],
                "features": np.ones((3, 2, network.pairs.features.in_features), dtype=np.float32),
            },
            {
                "anaphors": {0: "row"},
                "antecedents": {0: "mention"},
                "candidates": by_pair,
                "features": by_pair,
            },
        ),
    }


def write_model(
    folder: Path, manifest: Manifest, tokenizer: str, graphs: dict[str, bytes], adapters: bytes
) -> None:
    """The manifest comes last, with the checksums, so a half-written model never opens."""
    files = {f"{name}.onnx": graph for name, graph in graphs.items()}
    files[TOKENIZER] = tokenizer.encode()
    if manifest.encoder.hub:
        del files["encoder.onnx"]
        files |= {ADAPTERS: adapters} if adapters else {}
    for name, content in files.items():
        with atomic_file(folder / name) as partial:
            partial.write_bytes(content)
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    write_manifest(replace(manifest, files=checksums), folder)
