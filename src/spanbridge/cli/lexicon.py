"""The `lexicon` command."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Annotated

import typer

from spanbridge.errors import ConfigError, InputError, SpanbridgeWarning
from spanbridge.progress import note


def lexicon(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder to write to; its other files stay.")
    ],
    wordnet: Annotated[Path, typer.Option(help="WordNet 3's database folder.")] = Path(
        "/usr/share/wordnet"
    ),
    encoder: Annotated[
        str, typer.Option(help="The folder or hub name whose word embeddings the classifier uses.")
    ] = "sentence-transformers/all-MiniLM-L6-v2",
    gold: Annotated[
        Path | None, typer.Option(help="A training corpus: select the default rules instead.")
    ] = None,
    parsed: Annotated[
        Path | None,
        typer.Option(help="A model's output on the --gold texts. Default: the gold annotation."),
    ] = None,
) -> None:
    """Rebuild the rules' tables from WordNet, or select the default rules on a corpus.

    \b
    Examples:
      spanbridge lexicon -o src/spanbridge/lexicon/data
      spanbridge lexicon --gold train.jsonl --parsed parsed.jsonl -o src/spanbridge/lexicon/data
    """
    if output.exists() and not output.is_dir():
        raise ConfigError(f"{output}: is a file; give a folder to -o")
    if gold is not None:
        _select_rules(gold, parsed, output)
    elif parsed is not None:
        raise ConfigError("--parsed needs --gold, the corpus that was parsed")
    else:
        _build_tables(wordnet, encoder, output)


def _build_tables(wordnet: Path, encoder: str, output: Path) -> None:
    from spanbridge.lexicon.building import build_lexicon

    held_out = build_lexicon(wordnet, encoder, output)
    print(
        f"meronymy on held-out parts ({held_out.positives} pairs, {held_out.negatives} negatives): "
        f"AUC {held_out.auc:.1f}, precision {held_out.precision:.1f}, recall {held_out.recall:.1f}"
    )
    note(f"wrote the tables to {output}")


def _select_rules(gold: Path, parsed: Path | None, output: Path) -> None:
    from spanbridge.formats import read_documents
    from spanbridge.rules.selection import measure, save_default, select
    from spanbridge.scoring.pairing import pair_documents

    documents = list(read_documents(gold))
    pairs = pair_documents(documents, documents if parsed is None else read_documents(parsed))
    unparsed = sum(document.syntax is None for _, document in pairs)
    if 0 < unparsed < len(pairs):
        message = f"{parsed or gold}: left out {unparsed} of {len(pairs)} documents: no syntax"
        warnings.warn(message, SpanbridgeWarning, stacklevel=1)
        pairs = [pair for pair in pairs if pair[1].syntax is not None]
    ruleset = select(pairs)
    if not ruleset.names:
        raise InputError(f"{gold}: no rule finds any of its links; give a corpus with bridging")
    print("rule\tfired\trecognised\tresolved\tprecision")
    for name, counts in measure(ruleset, pairs).items():
        row = (name, counts.fired, counts.recognised, counts.resolved, f"{counts.precision:.3f}")
        print(*row, sep="\t")
    note(f"wrote {save_default(ruleset, output)}")
