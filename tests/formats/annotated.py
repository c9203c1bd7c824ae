"""Documents for the tests of the corpus formats and exports."""

from hypothesis import strategies as st

from spanbridge.document import Document, Link, Mention
from spanbridge.formats.assembly import DocumentBuilder

ODD_WORDS = [
    "New York",
    "[SEP]",
    "#",
    "_",
    "|",
    "(",
    ")",
    "\\s",
    "=1",
    "%20",
    "😀",
    "e\u0301",
    "a\u00a0b",
]
GAPS = [" ", " ", "", "\n", "\r\n", "\n\n  ", "\t", "\u2028", " \u200b "]
BARE_TEXTS = ["", " \n", ".", "\u200b", "We walked up to the"]


def linked(text, *pairs, types=(), corefer=(), **fields):
    """Untokenised text with (anaphor, antecedent) links, given as strings at their first use."""
    names = dict.fromkeys([*corefer, *(name for pair in pairs for name in pair)])
    mentions = {
        name: Mention(
            text.index(name), text.index(name) + len(name), name, 0 if name in corefer else at
        )
        for at, name in enumerate(names, 1)
    }
    links = [Link(mentions[a], mentions[b], types=types, **fields) for a, b in pairs]
    ordered = sorted(mentions.values(), key=lambda mention: mention.span)
    return Document("notes", text, mentions=tuple(ordered), links=tuple(links))


@st.composite
def documents(draw):
    """Odd words and gaps; nested, crossing and discontinuous mentions; links in any direction."""
    builder = DocumentBuilder("notes", "notes")
    word = st.sampled_from(["the", "door", "It", "house", *ODD_WORDS])
    for words in draw(st.lists(st.lists(word, min_size=1, max_size=6), min_size=1, max_size=3)):
        gaps = [draw(st.sampled_from(GAPS)) for _ in words]
        speakers = [draw(st.sampled_from(["", "Ann", "Ann", "B\n|B"])) for _ in words]
        builder.add_sentence(words, gaps=gaps, speakers=speakers)
    builder.add_text(draw(st.sampled_from(GAPS)))
    edges = st.integers(0, len(builder.tokens))
    cuts = st.sets(edges, min_size=2, max_size=4).map(sorted)
    spans = draw(st.lists(cuts, max_size=8, unique_by=lambda c: (c[0], c[len(c) // 2 * 2 - 1])))
    entities = [draw(st.integers(0, 4)) for _ in spans]
    for key, cut in enumerate(spans):
        builder.add_mention(
            key,
            zip(cut[::2], cut[1::2], strict=False),
            entity=entities[key],
            type=draw(st.sampled_from([None, "place", "object"])),
            clausal=draw(st.booleans()),
        )
    keys = range(len(spans))
    pairs = [(a, b) for a in keys for b in keys if entities[a] != entities[b]]
    for pair in draw(st.lists(st.sampled_from(pairs), max_size=5, unique=True)) if pairs else []:
        builder.add_link(
            *pair,
            draw(st.lists(st.sampled_from(["set-member", "other"]), unique=True)),
            score=draw(st.sampled_from([1.0, 0.8125, 1e-07])),
            source=draw(st.sampled_from(["gold", "model", "rule:set member"])),
        )
    return builder.build()
