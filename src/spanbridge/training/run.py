"""One training run, from a configuration to a model folder."""

from __future__ import annotations

import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from spanbridge.errors import ConfigError, OutputError
from spanbridge.network.devices import low_precision, make_accelerator
from spanbridge.network.encoder import Encoder
from spanbridge.network.resolver import Network, as_graph
from spanbridge.progress import track
from spanbridge.runtime.graphs import Graph
from spanbridge.runtime.manifest import Manifest
from spanbridge.runtime.model import Model
from spanbridge.settings import data_path
from spanbridge.training import tuning
from spanbridge.training.checkpoint import save_weights
from spanbridge.training.config import TrainingConfig
from spanbridge.training.corpus import Corpus, load_corpus, require_links
from spanbridge.training.examples import Example, build_example
from spanbridge.training.finishing import SAMPLE_WINDOWS, finish
from spanbridge.training.loop import Job, Trainer
from spanbridge.training.made_up import with_made_up_anaphors
from spanbridge.training.objective import Objective
from spanbridge.training.rule_scores import add_rule_scores
from spanbridge.training.silver import open_parser, with_silver_labels
from spanbridge.training.starting_point import (
    WEIGHTS,
    StartingPoint,
    load_weights,
    starting_point,
)
from spanbridge.training.state_cache import cached_encoder

CHECKPOINT = WEIGHTS.with_name("checkpoint.safetensors")


def train(config: TrainingConfig, corpus: Corpus | None = None) -> Model | None:
    """Train, or resume, and write the model to `config.output`. The main process returns it."""
    accelerator = make_accelerator()
    precision = low_precision(config.optimiser.precision, accelerator.device)
    folder = data_path(config.output)
    _check_output(folder)
    if corpus is None and not config.data.dev:
        raise ConfigError(
            "the key 'data.dev' is missing; the threshold is chosen on those documents"
        )
    corpus = corpus or load_corpus(config.data)
    require_links(corpus.dev, ", ".join(config.data.dev) or "the dev documents")
    start = starting_point(config)
    if start.folder and start.folder.resolve() == folder.resolve():
        raise ConfigError("'output' must differ from 'start_from', which would be overwritten")
    if config.data.parser:
        parser = open_parser(config.data.parser, "data.parser")
        corpus = replace(corpus, train=with_silver_labels(corpus.train, parser))
    manifest = Manifest(
        encoder=start.manifest.encoder,
        network=start.manifest.network,
        labels=corpus.labels(start.manifest.labels),
        scheme=config.data.scheme or start.manifest.scheme,
    )
    needs_syntax = config.hybrid.training_alpha or config.resolver not in (None, "neural")
    if needs_syntax and not manifest.labels.relations:
        raise ConfigError('the rules need syntax; give data.syntax, or set data.parser = "small"')
    frozen = cached_encoder(start.encoder) if isinstance(start.encoder, bytes) else None
    model = Model(manifest, start.pieces, {"encoder": frozen} if frozen else {})
    examples = [build_example(document, model) for document in corpus.train]
    examples += [build_example(document, model, config.loss.extra) for document in corpus.extra]
    if config.hybrid.training_alpha:
        hybrid = add_rule_scores(config, corpus.train, examples)
        model = replace(model, manifest=replace(manifest, hybrid=hybrid))
    if frozen:
        with accelerator.local_main_process_first():
            _fill_cache(frozen, examples)
    network = _network(config, start, model, examples).to(accelerator.device)

    def epoch_examples(epoch: int) -> list[Example]:
        rate, chance = config.data.made_up, random.Random(f"{config.seed}/{epoch}")
        rewritten = corpus.train if rate else ()
        documents = [*rewritten, *corpus.distilled[epoch :: config.optimiser.epochs]]
        fresh = [build_example(with_made_up_anaphors(d, rate, chance), model) for d in documents]
        return examples[len(rewritten) :] + fresh

    def evaluate(current: Network) -> dict[str, float]:
        running = replace(model, graphs={**model.graphs, **current.graphs(precision)})
        return tuning.dev_scores(running, corpus.dev, config.data.mentions)

    objective = Objective(network, manifest.network, config.loss, precision)
    identity = _identity(config, corpus)
    job = Job(config, objective, frozen, epoch_examples, evaluate, folder / CHECKPOINT, identity)
    progress = Trainer(job, accelerator).run()
    if not accelerator.is_main_process:
        return None
    save_weights(folder / WEIGHTS, network.trained_state())
    record = {
        "config": _portable(config),
        "data": corpus.counts(),
        "best_epoch": progress.best_epoch,
        "epochs": progress.history,
    }
    model = replace(model, manifest=replace(model.manifest, training=record))
    return finish(config, corpus, start, model, network)


def _portable(config: TrainingConfig) -> dict[str, Any]:
    """A model may be published, so where it was written is no part of its record."""
    return {key: value for key, value in asdict(config).items() if key not in ("output", "search")}


def _check_output(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise OutputError(f"{folder}: is a file; set 'output' to a folder")
    ours = (folder / CHECKPOINT).exists() or not folder.exists()
    if not ours and any(path.name != CHECKPOINT.parent.name for path in folder.iterdir()):
        raise OutputError(f"{folder}: holds files but no checkpoint; set 'output' to a new folder")


def _fill_cache(encoder: Graph, examples: Sequence[Example]) -> None:
    windows = [window for example in examples for window in example.prepared.windows]
    pool = ThreadPoolExecutor(torch.get_num_threads())
    try:
        jobs = pool.map(lambda window: len(encoder(pieces=window.pieces)), windows)
        for _ in track(jobs, "caching states", len(windows)):
            pass
    finally:
        pool.shutdown(cancel_futures=True)


def _network(
    config: TrainingConfig, start: StartingPoint, model: Model, examples: Sequence[Example]
) -> Network:
    torch.manual_seed(config.seed)
    network = Network(model.manifest, start.encoder if isinstance(start.encoder, Encoder) else None)
    if start.weights:
        load_weights(network, start.weights)
        return network
    encode = as_graph(network.encoder.eval()) if network.encoder else model.graphs["encoder"]
    windows = [window for example in examples for window in example.prepared.windows]
    sample = windows[:: max(1, len(windows) // SAMPLE_WINDOWS)]
    states = [
        torch.from_numpy(encode(pieces=window.pieces)["states"][:, 1:-1]) for window in sample
    ]
    network.words.standardise_for(torch.cat(states, dim=1))
    return network


def _identity(config: TrainingConfig, corpus: Corpus) -> dict[str, Any]:
    """What a checkpoint must share with a run to be resumed by it. Later steps may differ."""
    tables = asdict(config)
    identity = {"seed": config.seed, "start_from": config.start_from, "data": corpus.fingerprint()}
    for section in ("encoder", "network", "loss", "optimiser"):
        identity |= {f"{section}.{key}": value for key, value in (tables[section] or {}).items()}
    identity["data.made_up"] = config.data.made_up
    identity["hybrid.training_alpha"] = config.hybrid.training_alpha
    if config.hybrid.training_alpha:
        identity |= {"hybrid.ruleset": config.hybrid.ruleset, "hybrid.parser": config.hybrid.parser}
    return identity
