"""Prints the unlabelled text that `base` labels for `small`, as JSON lines.

It takes TNE's texts and the openings of Wikipedia's articles, and leaves out any that shares ten
words in a row with GUMBridge's dev or test split, which draw on the same sites.
"""

import argparse
import gzip
import json
import re
from collections.abc import Iterator
from itertools import chain

from spanbridge.formats import read_documents
from spanbridge.settings import data_path

DATA = data_path("$SPANBRIDGE_DATA")
OPENING_WORDS = 450
RUN = 10


def runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall("[a-z]+", text.lower())
    return {tuple(words[at : at + RUN]) for at in range(len(words) - RUN + 1)}


def tne() -> Iterator[tuple[str, str]]:
    for path in sorted(DATA.glob("tne/*.jsonl.gz")):
        with gzip.open(path) as lines:
            for record in map(json.loads, lines):
                yield f"tne-{record['id']}", record["text"]


def wikipedia() -> Iterator[tuple[str, str]]:
    for article in read_documents(DATA / "wikipedia"):
        kept, words = [], 0
        for paragraph in article.text.split("\n\n"):
            kept.append(paragraph)
            if (words := words + len(paragraph.split())) >= OPENING_WORDS:
                yield f"wikipedia-{article.id}", "\n\n".join(kept)
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=1_500_000)
    wanted = parser.parse_args().words
    held_out = read_documents([DATA / "gumbridge/dev", DATA / "gumbridge/test"])
    barred = set(chain.from_iterable(runs(document.text) for document in held_out))
    for name, text in chain(tne(), wikipedia()):
        if barred.isdisjoint(runs(text)):
            print(json.dumps({"id": name, "text": text}))
            if (wanted := wanted - len(text.split())) <= 0:
                break


if __name__ == "__main__":
    main()
