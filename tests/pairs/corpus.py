"""Made-up parsed text, and a fake parser for it."""

import random
import re
import time
from pathlib import Path

import pyarrow.parquet as pq

from spanbridge.document import ROOT, Document, Mention, Syntax
from spanbridge.formats import write_documents
from spanbridge.pairs.mining import ModelParser
from spanbridge.pairs.store import read_manifest

WHOLES = {
    "house": ["door", "roof", "window"],
    "car": ["wheel", "engine", "door"],
    "tree": ["branch", "root", "leaf"],
    "book": ["page", "cover", "author"],
}
TAGS = {"the": "DET", "of": "ADP", "in": "ADP", "'s": "PART", "its": "PRON", ".": "PUNCT"}
TAGS |= dict.fromkeys(["saw", "fell", "stood"], "VERB")
TYPES = {"Peru": "place", "Ada": "person"}


def parse(passage):
    """Parses "the X of the Y fell ." and "Y 's X fell ."; any unknown word is a noun."""
    text = getattr(passage, "text", passage)
    tokens = [match.span() for match in re.finditer(r"'s|\w+|\S", text)]
    words = [text[start:end] for start, end in tokens]
    upos = ["PROPN" if word in TYPES else TAGS.get(word, "NOUN") for word in words]
    heads, relations = [ROOT] * len(words), ["dep"] * len(words)
    nouns = [at for at, tag in enumerate(upos) if tag in ("NOUN", "PROPN")]
    for before, noun in zip([None, *nouns], nouns, strict=False):
        first = noun - (noun > 0 and words[noun - 1] == "the")
        if first and upos[first - 1] == "ADP" and before == first - 2:
            heads[noun], relations[noun] = before, "nmod"
            heads[first - 1], relations[first - 1] = noun, "case"
        elif noun and words[noun - 1] == "its":
            heads[noun - 1], relations[noun - 1] = noun, "nmod:poss"
        elif noun and words[noun - 1] == "'s":
            heads[before], relations[before] = noun, "nmod:poss"
            heads[noun - 1], relations[noun - 1] = before, "case"
    stops = sorted({at + 1 for at, word in enumerate(words) if word == "."} | {len(words)} - {0})
    mentions = [
        Mention(*tokens[at], words[at], entity, TYPES.get(words[at]))
        for entity, at in enumerate(nouns)
    ]
    return Document(
        getattr(passage, "id", "made-up"),
        text,
        tuple(tokens),
        tuple(zip([0, *stops], stops, strict=False)),
        tuple(mentions),
        syntax=Syntax(tuple(upos), tuple(upos), tuple(heads), tuple(relations)),
    )


def make_parser():
    return parse


def make_slow_parser():
    return lambda passage: time.sleep(0.05) or parse(passage)


PARSER = ModelParser("fake", make_parser)


def story(seed, sentences=12):
    chance = random.Random(seed)
    lines = []
    for _ in range(sentences):
        whole = chance.choice(list(WHOLES))
        part = chance.choice(WHOLES[whole])
        forms = [f"the {part} of the {whole} fell.", f"the {whole} stood. the {part} fell."]
        lines.append(chance.choice(forms))
    return " ".join(lines)


def write_stories(folder, seeds):
    folder.mkdir(exist_ok=True)
    for seed in seeds:
        (folder / f"story-{seed:03}.txt").write_text(story(seed))
    return folder


def write_parsed(path, *texts):
    documents = [parse(text) if isinstance(text, str) else text for text in texts]
    write_documents(documents, "json", path)
    return path


def totals(folder):
    return [pq.read_table(folder / f"{name}.parquet").to_pylist() for name in ("pairs", "nouns")]


def rows(folder, kind):
    names = read_manifest(folder, kind)["shards"]
    return [row for name in names for row in pq.read_table(folder / name).to_pylist()]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}
