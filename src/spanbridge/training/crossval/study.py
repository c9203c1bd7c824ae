"""Runs the trials of a cross-validation that are not yet in its folder."""

from __future__ import annotations

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from spanbridge.errors import ConfigError, InputError, OutputError
from spanbridge.files import atomic_file
from spanbridge.network.devices import make_accelerator
from spanbridge.progress import note
from spanbridge.scoring.report import Protocol
from spanbridge.training.config import TrainingConfig
from spanbridge.training.corpus import load_corpus, require_links
from spanbridge.training.crossval.folds import Scheme, make_folds
from spanbridge.training.crossval.results import pool_results
from spanbridge.training.crossval.search import list_settings, with_setting
from spanbridge.training.crossval.trials import Trial

FORMAT = 1
PLAN = "crossval.json"


@dataclass(frozen=True)
class Options:
    scheme: Scheme
    protocol: Protocol
    seeds: int = 1
    sample: int | None = None
    only_folds: Collection[int] = ()
    keep_models: bool = False


def cross_validate(config: TrainingConfig, folder: Path, options: Options) -> dict[str, Any] | None:
    """The pooled results; None while some folds are still to run, and on all but one process."""
    settings = list_settings(config.search, options.sample)
    for setting in settings:
        with_setting(config, setting)  # a bad value is refused before hours of training
    corpus = load_corpus(replace(config.data, dev=()))
    source = ", ".join(config.data.train)
    folds = make_folds((document.id for document in corpus.train), options.scheme, source)
    if any(not 1 <= number <= len(folds) for number in options.only_folds):
        raise ConfigError(f"--fold must be from 1 to {len(folds)} under {options.scheme}")
    by_id = {document.id: document for document in corpus.train}
    for number, fold in enumerate(folds, 1):
        require_links([by_id[name] for name in fold.dev], f"{source}, dev part of fold {number}")
    accelerator = make_accelerator()
    shared = {"corpus": corpus.fingerprint(), "protocol": options.scheme} | asdict(config)
    shared = {key: value for key, value in shared.items() if key not in ("output", "search")}
    with accelerator.main_process_first():
        _claim(folder, shared, [fold._asdict() for fold in folds])
    seeds = range(config.seed, config.seed + options.seeds)
    trials = [
        [[Trial(folder, number, setting, seed) for seed in seeds] for setting in settings]
        for number in range(1, len(folds) + 1)
    ]
    every = [trial for fold in trials for of_setting in fold for trial in of_setting]
    for place, trial in enumerate(every, 1):
        if trial.finished or (options.only_folds and trial.fold not in options.only_folds):
            continue
        note(f"trial {place}/{len(every)}: fold {trial.fold}, seed {trial.seed}, {trial.setting}")
        train, dev, test = ([by_id[name] for name in part] for part in folds[trial.fold - 1])
        trial.run(config, replace(corpus, train=train, dev=dev), test, options.keep_models)
        accelerator.wait_for_everyone()
    if not accelerator.is_main_process:
        return None
    if waiting := sorted({trial.fold for trial in every if not trial.finished}):
        note(f"Folds still to run: {', '.join(map(str, waiting))}. Results come with the last.")
        return None
    return pool_results(folder, trials, corpus.train, options.protocol, config.data.mentions)


def _claim(folder: Path, shared: dict[str, Any], folds: list[dict[str, list[str]]]) -> None:
    """Record what all trials share, or check it against the record of an earlier start."""
    path = folder / PLAN
    if not path.exists():
        if folder.is_file() or any(folder.glob("[!.]*")):
            raise OutputError(f"{folder}: is not a cross-validation's folder; name a new one")
        with atomic_file(path) as partial:
            plan = {"format": FORMAT, "shared": shared, "folds": folds}
            partial.write_text(json.dumps(plan, indent=1) + "\n")
        return
    try:
        plan = json.loads(path.read_bytes())
        newer, earlier = plan["format"] > FORMAT, dict(plan["shared"])
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{path}: damaged; restore it or name a new folder") from None
    if newer:
        raise InputError(f"{path}: written by a newer release; upgrade spanbridge")
    if changed := _difference(earlier, json.loads(json.dumps(shared))):
        raise ConfigError(
            f"{path}: made by a run whose '{changed}' differs; "
            "restore that setting to resume, or name a new folder"
        )


def _difference(earlier: dict[str, Any], now: dict[str, Any]) -> str | None:
    """Keys that a later release adds are not differences."""
    for key, value in earlier.items():
        if isinstance(value, dict) and isinstance(now.get(key), dict):
            if inner := _difference(value, now[key]):
                return f"{key}.{inner}"
        elif now.get(key) != value:
            return key
    return None
