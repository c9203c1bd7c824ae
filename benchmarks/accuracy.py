"""A model's scores on a corpus, by every resolver, from raw text and with gold mentions.

The figures equal those of `spanbridge resolve` and `spanbridge score`, but the encoder runs once
for all resolvers. --parts takes steps out of the ranking, and fits each variant's threshold on the
corpus that it scores, so use it on dev only. It needs the train extra.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from spanbridge.document import Document
from spanbridge.encoding.arrays import log_sum_exp
from spanbridge.formats import read_documents, write_documents
from spanbridge.linking import Choices, Linker
from spanbridge.pipeline import RESOLVERS
from spanbridge.runtime.model import Model, open_model
from spanbridge.runtime.ranking import Ranking, anaphor_logits, rank_entities
from spanbridge.scoring import score
from spanbridge.scoring.report import Protocol
from spanbridge.scoring.summary import summarise
from spanbridge.training import tuning
from spanbridge.training.calibration import fit_decision, judge


def describe(gold: Sequence[Document], predicted: Sequence[Document]) -> str:
    pairs = list(zip(gold, predicted, strict=True))
    summary = summarise(pairs, Protocol(), intervals=True, thresholds=False, seed=0)
    cells = []
    for task in ("recognition", "resolution"):
        counts, (low, high) = getattr(summary.report, task), summary.intervals[task]
        cells.append(
            f"{task} P {counts.precision:.1f} R {counts.recall:.1f} "
            f"F1 {counts.f1:.1f} ({low:.1f} to {high:.1f})"
        )
    return "; ".join(cells)


def link_everything(model: Model, found: Sequence[Linker]) -> list[Document]:
    choices = Choices(model.manifest.resolver, threshold=0)
    unpruned = (Linker(model, each.reading, each.ruleset, prune=False) for each in found)
    return [replace(each.document, links=tuple(each.links(choices))) for each in unpruned]


def without_status(linker: Linker) -> Ranking:
    pairs = linker.pairs
    logits = log_sum_exp(pairs.bridging) - np.logaddexp(0, pairs.coreference)
    rows = np.flatnonzero(logits > -20)
    return rank_entities(pairs, rows, logits[rows], pairs.bridging[rows])


def by_mention(linker: Linker) -> Ranking:
    pairs = replace(linker.pairs, entities=np.arange(len(linker.pairs.entities)))
    logits = anaphor_logits(linker.model.manifest.network, linker.reading, pairs)
    rows = np.flatnonzero(logits > -20)
    return rank_entities(pairs, rows, logits[rows], pairs.bridging[rows])


def unpruned(linker: Linker) -> Ranking:
    return Linker(linker.model, linker.reading, None, prune=False).ranking(with_rules=False)


PARTS: dict[str, Callable[[Linker], Ranking]] = {
    "neural": lambda linker: linker.ranking(with_rules=False),
    "ranking mentions, not entities": by_mention,
    "without the status head": without_status,
    "without pruning": unpruned,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--model", default="small")
    parser.add_argument("--resolvers", nargs="+", choices=RESOLVERS, default=RESOLVERS)
    parser.add_argument("--parts", action="store_true")
    parser.add_argument("-o", "--output", type=Path, help="a folder for the predictions")
    options = parser.parse_args()
    model, gold = open_model(options.model), list(read_documents(options.gold))
    for mentions in ("predicted", "gold"):
        found = list(tuning.linkers(model, gold, mentions))
        results = {name: tuning.linked(model, gold, found, name) for name in options.resolvers}
        for name, predicted in results.items():
            print(f"{mentions} mentions, {name}: {describe(gold, predicted)}")
        results["everything"] = link_everything(model, found)
        if mentions == "gold":
            report = score(gold, results["everything"])
            print(f"antecedent accuracy on all gold anaphors: {report.antecedent_accuracy_all:.1f}")
        elif options.parts:
            for name, rank in PARTS.items():
                outcomes = judge(gold, found, [rank(linker) for linker in found])
                print(f"{name}: {outcomes.at(fit_decision(outcomes))}")
        for name, predicted in results.items() if options.output else ():
            write_documents(predicted, "json", options.output / f"{mentions}-{name}.jsonl")


if __name__ == "__main__":
    main()
