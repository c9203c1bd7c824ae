"""Documents for the formats' tests: one fixed, and a strategy for awkward ones."""

import warnings
from dataclasses import replace
from itertools import pairwise

from hypothesis import strategies as st

from spanbridge.document import Syntax
from spanbridge.errors import SpanbridgeWarning
from spanbridge.formats.assembly import DocumentBuilder

WORDS = ["door", "a", "_", "|", "[1]", "\\", "\\t", "#", "*", "a;b", "->", "New York", "😊", "é"]
WORDS += ["(", ")", "[SEP]", "1-2", "=", "e\u0301", "#Text=x"]
GAPS = [" ", " ", " ", "", "  ", "\n", "\r\n", "\n\n", "\t", "\u00a0", " \n \n ", "\u2028"]
TYPES = [None, "place", "sub-kind", "a|b (c)", "_", "*", "50%"]
SUBTYPES = ["entity-meronomy", "set-member", "part of", "a,b|c=d"]


def house():
    builder = DocumentBuilder("house", "house")
    builder.add_sentence(["We", "saw", "a", "house", "."], gaps=["", " ", " ", " ", ""])
    builder.add_sentence(["It", "was", "café", "-", "red", "."], gaps=[" ", " ", " ", "", "", ""])
    builder.add_sentence(["The", "door", "creaked", "."], gaps=["\n\n", " ", " ", ""])
    builder.add_mention("house", [(2, 4)], entity=1, type="place")
    builder.add_mention("it", [(5, 6)], entity=1, type="place")
    builder.add_mention("door", [(11, 13)], type="object")
    builder.add_link("door", "house", ["entity-meronomy"])
    return builder.build()


def parsed_house():
    heads = (1, -1, 3, 1, 1, 9, 9, 9, 9, -1, 9, 12, 13, -1, 13)
    relations = tuple("root" if head < 0 else "dep" for head in heads)
    syntax = Syntax(("NOUN",) * 15, ("NN",) * 15, heads, relations)
    return replace(house(), syntax=syntax, speakers=("Ann",) * 11 + ("Bo",) * 4)


@st.composite
def documents(draw):
    """Tokenised, with distinct mention spans that may nest, cross, and cross sentences."""
    builder = DocumentBuilder("sample", "sample")
    for words in draw(
        st.lists(st.lists(st.sampled_from(WORDS), min_size=1), min_size=1, max_size=3)
    ):
        builder.add_sentence(words, gaps=[draw(st.sampled_from(GAPS)) for _ in words])
    edge = st.integers(0, len(builder.tokens))
    pairs = st.lists(edge, min_size=2, max_size=2, unique=True).map(
        lambda pair: tuple(sorted(pair))
    )
    spans = draw(st.lists(pairs, unique=True, max_size=7))
    entities = {}
    for span in sorted(spans):
        entity = draw(st.integers(0, 3))
        if any(a < span[0] < b < span[1] for (a, b), other in entities.items() if other == entity):
            entity = span
        entities[span] = entity
        builder.add_mention(span, [span], entity=entity, type=draw(st.sampled_from(TYPES)))
    for anaphor, antecedent in pairwise(spans):
        if entities[anaphor] != entities[antecedent]:
            builder.add_link(
                anaphor, antecedent, draw(st.lists(st.sampled_from(SUBTYPES), max_size=2))
            )
    return builder.build()


@st.composite
def raw_documents(draw):
    """Untokenised, with mentions anywhere: in words, on spaces, twice, in pieces."""
    text = draw(st.text("ab .#_|\\\n\r\t😊", min_size=1, max_size=20))
    builder = DocumentBuilder(draw(st.sampled_from(["a", "../a\nb"])), "sample", text)
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=4, unique=True).map(sorted)
    found = draw(st.lists(edges, max_size=5))
    for key, each in enumerate(found):
        builder.add_span(key, zip(each[::2], each[1::2], strict=False), entity=key % 2)
    for key in range(1, len(found)):
        builder.add_link(key, key - 1, score=0.5, source="model")
    with warnings.catch_warnings(action="ignore", category=SpanbridgeWarning):
        return builder.build()


def annotation(document, *, labels=True):
    """Mentions, entities and links by token, which no change of spacing or numbering alters."""
    place = dict(zip(document.mentions, document.mention_tokens, strict=True))
    return {
        "words": document.words,
        "sentences": document.sentences,
        "mentions": sorted((place[m], labels and (m.type or "")) for m in document.mentions),
        "entities": sorted(sorted(map(place.get, chain)) for chain in document.entities.values()),
        "links": sorted(
            (place[link.anaphor], place[link.antecedent], labels and link.types)
            for link in document.links
        ),
    }


def pairs(document):
    return [(link.anaphor.text, link.antecedent.text) for link in document.links]
