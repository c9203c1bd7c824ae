"""Anaphor recognition by string on GUMBridge's test split, for the corpus authors' language models.

    python benchmarks/language_models.py [NAME=PREDICTED ...] [--json]

Reads gumbridge/test and gumbridge/llm-predictions under $SPANBRIDGE_DATA. Each PREDICTED is a
resolver's output for the test split; it is scored by the same code and tested against the best
language model. The models chose antecedents for gold anaphors only, so they have no resolution F1.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from spanbridge.document import Document
from spanbridge.errors import InputError, SpanbridgeError
from spanbridge.formats import read_documents
from spanbridge.scoring import Counts, bootstrap, score_document
from spanbridge.scoring.layout import Table, bounds, figures, to_text
from spanbridge.scoring.pairing import check_predictions
from spanbridge.scoring.render import describe_bootstrap
from spanbridge.scoring.strings import match_strings
from spanbridge.settings import data_path

SEED = 0


def score_language_model(path: Path, gold: Sequence[Document]) -> tuple[str, list[Counts]]:
    """The model's name, and its counts for each gold document."""
    answers = json.loads(path.read_text(encoding="utf-8"))
    counts, model = [], path.stem
    for document in gold:
        if document.id not in answers:
            raise InputError(f"{path}: has no answer for {document.id}; fetch the file again")
        ((model, answer),) = answers[document.id].items()
        anaphors = {link.anaphor.span: link.anaphor.text for link in document.links}
        counts.append(match_strings(anaphors.values(), answer["bridging_anaphora"]))
    return model, counts


def score_resolver(path: str, gold: Sequence[Document]) -> list[Counts]:
    pairs = check_predictions(gold, list(read_documents(path)), path)
    return [score_document(*pair).recognition_strings for pair in pairs]


def measure(corpus: Path, resolvers: dict[str, str]) -> dict[str, Any]:
    files = sorted((corpus / "llm-predictions").glob("*.json"))
    if not files:
        raise InputError(f"{corpus / 'llm-predictions'}: no JSON files; set SPANBRIDGE_DATA")
    gold = list(read_documents(corpus / "test"))
    models = dict(score_language_model(path, gold) for path in files)
    best = max(models, key=lambda name: sum(models[name], Counts()).f1)
    series = models | {name: score_resolver(path, gold) for name, path in resolvers.items()}
    systems = {
        name: {
            **sum(counts, Counts()).to_dict(),
            "interval": bootstrap.interval(counts, seed=SEED),
            "against_best": asdict(bootstrap.paired(counts, models[best], seed=SEED)),
        }
        for name, counts in sorted(series.items(), key=lambda item: -sum(item[1], Counts()).f1)
    }
    return {"format": 1, "documents": len(gold), "best_language_model": best, "systems": systems}


def page(result: dict[str, Any]) -> str:
    rows = [
        [
            name,
            *figures(Counts(row["correct"], row["predicted"], row["gold"])),
            bounds(*row["interval"]),
            *(row[count] for count in ("correct", "predicted", "gold")),
            "{difference:+.1f} (p {p_value:.4f})".format(**row["against_best"]),
        ]
        for name, row in result["systems"].items()
    ]
    header = ["System", "P", "R", "F1", "Interval", "Correct", "Predicted", "Gold", "Against best"]
    preamble = (
        f"Anaphor strings as multisets, pooled over {result['documents']} documents. The last "
        f"column is a paired test against {result['best_language_model']}. "
    )
    return to_text([preamble + describe_bootstrap(SEED), Table(header, rows)])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("resolvers", nargs="*", metavar="NAME=PREDICTED")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    arguments = parser.parse_args()
    if not all("=" in resolver for resolver in arguments.resolvers):
        parser.error("write each resolver as NAME=PREDICTED")
    resolvers = dict(resolver.split("=", 1) for resolver in arguments.resolvers)
    try:
        result = measure(data_path("$SPANBRIDGE_DATA/gumbridge"), resolvers)
    except SpanbridgeError as error:
        sys.exit(f"error: {error}")
    print(json.dumps(result, indent=2) if arguments.json else page(result).rstrip())


if __name__ == "__main__":
    main()
