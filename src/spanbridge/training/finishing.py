"""From a trained network to a model folder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from safetensors.numpy import save

from spanbridge.document import Document
from spanbridge.network.export import encoder_adapters, export_encoder
from spanbridge.network.resolver import Network
from spanbridge.progress import note
from spanbridge.runtime.graphs import open_graph
from spanbridge.runtime.manifest import Hybrid
from spanbridge.runtime.model import Model
from spanbridge.settings import data_path
from spanbridge.training import tuning
from spanbridge.training.config import TrainingConfig
from spanbridge.training.corpus import Corpus
from spanbridge.training.packaging import export_heads, write_model
from spanbridge.training.starting_point import (
    StartingPoint,
)
from spanbridge.training.state_cache import cached_encoder

SAMPLE_WINDOWS = 24


def finish(
    config: TrainingConfig, corpus: Corpus, start: StartingPoint, model: Model, network: Network
) -> Model:
    """Export, then fit everything else to the exported graphs, which are what users will run."""
    manifest = model.manifest
    files = export_heads(network, manifest)
    graphs = {name: open_graph(graph, name) for name, graph in files.items()}
    if isinstance(start.encoder, bytes):
        files["encoder"], adapters = start.encoder, start.adapters
    else:
        documents = corpus.train[:: max(1, len(corpus.train) // SAMPLE_WINDOWS)]
        sample = (w.pieces for d in documents for w in model.prepare(d.passage()).windows[:1])
        changes = encoder_adapters(start.encoder, sample)
        files["encoder"] = export_encoder(start.encoder, manifest.encoder, changes)
        adapters = save(changes)
    model = replace(model, graphs=graphs | {"encoder": cached_encoder(files["encoder"])})
    if config.hybrid.ruleset != "none" and manifest.labels.relations and not manifest.hybrid.rules:
        hybrid = _measure_rules(config, model, corpus.train)
        model = replace(model, manifest=replace(model.manifest, hybrid=hybrid))
    manifest = tuning.tune(model, corpus.dev, config)
    write_model(data_path(config.output), manifest, start.pieces.serialised, files, adapters)
    for name, scores in manifest.training["dev"].items():
        shown = ", ".join(f"{kind} {value:.1f}" for kind, value in scores.items())
        note(f"exported, {name}: dev {shown}")
    return replace(model, manifest=manifest)


def _measure_rules(config: TrainingConfig, model: Model, train: Sequence[Document]) -> Hybrid:
    parsed = tuning.unlinked(train, tuning.linkers(model, train, config.data.mentions))
    return tuning.measure_rules(config.hybrid.ruleset, train, parsed)
