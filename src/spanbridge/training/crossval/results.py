"""Chooses a setting for each fold on its dev documents, and pools the folds' test predictions."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from spanbridge.document import Document
from spanbridge.files import atomic_file
from spanbridge.formats import write_documents
from spanbridge.scoring import score
from spanbridge.scoring.layout import Block, Table, figure
from spanbridge.scoring.render import describe_protocol
from spanbridge.scoring.report import Protocol
from spanbridge.training.crossval.trials import Trial

FORMAT = 1
TASKS = ("recognition", "resolution")
MEASURES = ("precision", "recall", "f1")

Trials = Sequence[Sequence[Sequence[Trial]]]
"""By fold, setting and seed."""


def pool_results(
    folder: Path, trials: Trials, gold: Sequence[Document], protocol: Protocol, mentions: str
) -> dict[str, Any]:
    """Also writes each seed's pooled predictions and `results.json`."""
    dev = {t.folder: t.dev_resolution() for fold in trials for seeds in fold for t in seeds}
    names = [name for name in next(iter(dev.values())) if all(name in d for d in dev.values())]
    resolvers = {}
    for name in names:
        chosen = [
            max(fold, key=lambda seeds: fmean(dev[trial.folder][name] for trial in seeds))
            for fold in trials
        ]
        reports = {}
        for of_seed in zip(*chosen, strict=True):
            predicted = [document for trial in of_seed for document in trial.predictions(name)]
            write_documents(predicted, "json", folder / f"seed-{of_seed[0].seed}" / f"{name}.jsonl")
            reports[str(of_seed[0].seed)] = score(
                gold,
                predicted,
                harsh=protocol.harsh,
                gold_coreference_filter=protocol.gold_coreference_filter,
            ).to_dict()
        means = {
            task: {key: fmean(r[task][key] for r in reports.values()) for key in MEASURES}
            for task in TASKS
        }
        resolvers[name] = means | {"settings": [s[0].setting for s in chosen], "seeds": reports}
    results = {
        "format": FORMAT,
        "protocol": protocol.to_dict(),
        "mentions": mentions,
        "documents": len(gold),
        "folds": len(trials),
        "settings": len(trials[0]),
        "resolvers": resolvers,
    }
    with atomic_file(folder / "results.json") as partial:
        partial.write_text(json.dumps(results, indent=1) + "\n")
    return results


def result_blocks(results: dict[str, Any], protocol: Protocol) -> Iterator[Block]:
    rows = []
    for name, found in results["resolvers"].items():
        seeds = list(found["seeds"].values())
        row = [name]
        for task in TASKS:
            row += [figure(found[task][key]) for key in MEASURES]
            row[-1] += f" ± {stdev(s[task]['f1'] for s in seeds):.1f}" if len(seeds) > 1 else ""
        rows.append(row)
    yield describe_protocol(protocol, results["documents"])
    yield (
        f"Folds: {results['folds']}. Mentions: {results['mentions']}. "
        f"Gold anaphors: {seeds[0]['recognition']['gold']}. "
        f"Settings tried on each fold's dev documents: {results['settings']}. "
        f"Seeds: {len(seeds)}{', as mean ± standard deviation' if len(seeds) > 1 else ''}."
    )
    yield Table(["Resolver", "Recognition P", "R", "F1", "Resolution P", "R", "F1"], rows)
