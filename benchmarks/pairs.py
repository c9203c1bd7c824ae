"""Speed and peak memory of `mine` and `label` at two corpus sizes, and with ten million pairs.

    python benchmarks/pairs.py [--words 200000 2000000] [--pairs 10000000]

The corpus is one file of made-up parsed text with Zipf-distributed nouns, so parsing is left out.
Each command runs in a process of its own; times are CPU seconds and include its start.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

NOUNS = 200_000
SENTENCES = 40
# Five nouns and two pairs in twenty words: a little denser than Wikipedia.
SENTENCE = [
    ("the", "DET", 1, "det"),
    (None, "NOUN", 6, "nsubj"),
    ("of", "ADP", 4, "case"),
    ("the", "DET", 4, "det"),
    (None, "NOUN", 1, "nmod"),
    ("often", "ADV", 6, "advmod"),
    ("moved", "VERB", -1, "root"),
    ("a", "DET", 9, "det"),
    ("small", "ADJ", 9, "amod"),
    (None, "NOUN", 6, "obj"),
    ("to", "ADP", 12, "case"),
    ("the", "DET", 12, "det"),
    (None, "NOUN", 6, "obl"),
    ("in", "ADP", 16, "case"),
    ("an", "DET", 16, "det"),
    ("old", "ADJ", 16, "amod"),
    (None, "NOUN", 12, "nmod"),
    ("very", "ADV", 18, "advmod"),
    ("slowly", "ADV", 6, "advmod"),
    (".", "PUNCT", 6, "punct"),
]


def write_corpus(path: Path, words: int) -> None:
    import numpy as np

    from spanbridge.document import ROOT, Document, Syntax
    from spanbridge.formats import write_documents

    chance = np.random.default_rng(0)
    width, size = len(SENTENCE), len(SENTENCE) * SENTENCES
    forms, tags, heads, relations = zip(*SENTENCE * SENTENCES, strict=True)
    heads = tuple(ROOT if head < 0 else at - at % width + head for at, head in enumerate(heads))
    sentences = tuple((first, first + width) for first in range(0, size, width))

    def documents() -> Iterator[Document]:
        for number in range(words // size):
            ranks = (NOUNS ** chance.random(size)).astype(int).tolist()
            text = [form or f"n{rank}" for form, rank in zip(forms, ranks, strict=True)]
            ends = (np.cumsum([len(word) + 1 for word in text]) - 1).tolist()
            tokens = tuple((end - len(word), end) for word, end in zip(text, ends, strict=True))
            syntax = Syntax(tags, tags, heads, relations)
            yield Document(str(number), " ".join(text), tokens, sentences, syntax=syntax)

    write_documents(documents(), "json", path)


def write_pairs(folder: Path, count: int) -> None:
    """A mined folder that holds only counts: `count` distinct pairs, frequent nouns among them."""
    from spanbridge.pairs import counts, store

    folder.mkdir()
    with counts.database() as connection:
        connection.sql(
            f"""SELECT 'n' || (i % {NOUNS}) AS anaphor, 1 AS count,
                'n' || (i // {NOUNS} * (1 + i % 7) + 1) AS antecedent FROM range({count}) t(i)"""
        ).write_parquet(str(folder / counts.PAIRS_FILE))
    store.write_json(folder / store.MANIFEST, "mined", {"shards": []})


def prepare(write: Callable[[Path, int], None], path: Path, size: int) -> None:
    """Run apart from this process, whose own memory would count towards its children's peak."""
    process = multiprocessing.get_context("spawn").Process(target=write, args=(path, size))
    process.start()
    process.join()
    if process.exitcode:
        sys.exit(f"could not write {path}")


def measure(name: str, output: Path, *arguments: object) -> None:
    command = [sys.executable, "-m", "spanbridge", *map(str, arguments), "-o", str(output)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    words = json.loads((output / "manifest.json").read_text())["words"]
    seconds = usage.ru_utime + usage.ru_stime
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    stored = sum(path.stat().st_size for path in output.iterdir()) / words
    cells = f"{words:,} | {seconds:.1f} | {words / seconds:,.0f} | {peak:.0f} | {stored:.1f}"
    print(f"| {name} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--words", type=int, nargs="+", default=[200_000, 2_000_000])
    parser.add_argument("--pairs", type=int, default=10_000_000, help="0 skips this run")
    options = parser.parse_args()
    print("| Command | Words | CPU s | Words a second | Peak MB | Bytes a word |")
    print("|---|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for words in options.words:
            corpus, mined = root / f"{words}.jsonl", root / f"mined-{words}"
            prepare(write_corpus, corpus, words)
            measure("mine", mined, "mine", corpus)
            measure("label", root / f"labels-{words}", "label", mined)
        if options.pairs:
            prepare(write_pairs, root / "pairs", options.pairs)
            name = f"label, {options.pairs:,} pairs"
            measure(name, root / "labels", "label", mined, "--pairs", root / "pairs")


if __name__ == "__main__":
    main()
