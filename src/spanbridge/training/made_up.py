"""Makes up bridging anaphors by removing an anchor that the text states.

"Its door" and "the door of the house" become "the door", linked to the house's earlier mention.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from spanbridge.document import ROOT, Document, Link, Mention, Syntax
from spanbridge.encoding.candidates import PRONOUNS

SOURCE = "made-up"
# A soft label: not every such phrase would be annotated as bridging.
SCORE = 0.6
PREPOSITIONS = frozenset(["of", "in", "at", "for"])
_SPEAKERS = ("i", "we", "you")


class Removal(NamedTuple):
    """The tokens `first:stop` state the anchor of `anaphor`. A possessor gives way to "the"."""

    anaphor: Mention
    antecedent: Mention
    first: int
    stop: int
    possessor: bool


def with_made_up_anaphors(document: Document, rate: float, chance: random.Random) -> Document:
    """Each possible removal is made with probability `rate`, or half that for a person."""
    if not (rate and document.syntax):
        return document
    chosen: list[Removal] = []
    for removal in _removals(document, document.syntax):
        clear = not chosen or chosen[-1].anaphor.end <= removal.anaphor.start
        if chance.random() < rate / (2 if removal.antecedent.type == "person" else 1) and clear:
            chosen.append(removal)
    return _rewritten(document, document.syntax, chosen) if chosen else document


def _removals(document: Document, syntax: Syntax) -> Iterator[Removal]:
    words = [word.lower() for word in document.words]
    ranges = dict(zip(document.mention_tokens, document.mentions, strict=True))
    anaphors = {link.anaphor for link in document.links if link.score > SCORE}
    for (first, stop), mention in ranges.items():
        head = syntax.head_of(first, stop)
        if mention != document.entities[mention.entity][0] or mention in anaphors:
            continue
        options = [
            ((first, end), first, end, True)
            for end in range(first + 1, head + 1)
            if syntax.upos[head] == "NOUN"
        ] + [
            ((at + 1, stop), at, stop, False)
            for at in range(head + 1, stop - 1)
            if words[at] in PREPOSITIONS and syntax.upos[head] != "PROPN"
        ]
        for span, start, end, possessor in options:
            if (anchor := ranges.get(span)) is None:
                continue
            word = syntax.head_of(*span)
            earlier = [m for m in document.entities[anchor.entity] if m.end <= mention.start]
            stated = syntax.relations[word] == ("nmod:poss" if possessor else "nmod")
            if stated and syntax.heads[word] == head and earlier:
                if PRONOUNS.get(words[word]) not in _SPEAKERS:
                    yield Removal(mention, earlier[-1], start, end, possessor)
                break


def _rewritten(document: Document, syntax: Syntax, removals: Sequence[Removal]) -> Document:
    words = list(document.words)
    rows = list(zip(syntax.upos, syntax.xpos, syntax.heads, syntax.relations, strict=True))
    kept, removed = [True] * len(words), [False] * len(words)
    for _, _, first, stop, possessor in removals:
        removed[first:stop] = [True] * (stop - first)
        kept[first + possessor : stop] = [False] * (stop - first - possessor)
        if possessor:
            opens = (first, words[first][:1].isupper()) in {
                (s, True) for s, _ in document.sentences
            }
            words[first] = "The" if opens else "the"
            rows[first] = ("DET", "DT", syntax.heads[syntax.head_of(first, stop)], "det")
    places = [0, *accumulate(kept)]
    text, tokens, parse = "", [], []
    for at in (at for at, keep in enumerate(kept) if keep):
        text += document.text[document.tokens[at - 1][1] if at else 0 : document.tokens[at][0]]
        tokens.append((len(text), len(text) + len(words[at])))
        text += words[at]
        upos, xpos, head, relation = rows[at]
        parse.append((upos, xpos, places[head] if head != ROOT and kept[head] else ROOT, relation))
    moved = {}
    for mention, (first, stop) in zip(document.mentions, document.mention_tokens, strict=True):
        if not all(removed[first:stop]):
            start, end = tokens[places[first]][0], tokens[places[stop] - 1][1]
            moved[mention] = replace(mention, start=start, end=end, text=text[start:end], parts=())
    made = [Link(r.anaphor, r.antecedent, SCORE, source=SOURCE) for r in removals]
    taken = {link.anaphor for link in made}
    links = [*made, *(link for link in document.links if link.anaphor not in taken)]
    return Document(
        id=document.id,
        text=text,
        tokens=tuple(tokens),
        sentences=tuple((places[first], places[stop]) for first, stop in document.sentences),
        mentions=tuple(sorted(moved.values(), key=lambda mention: mention.span)),
        links=tuple(sorted(_moved_links(links, document, moved), key=lambda x: x.anaphor.span)),
        syntax=Syntax(*zip(*parse, strict=True)),
    )


def _moved_links(
    links: Sequence[Link], document: Document, moved: dict[Mention, Mention]
) -> Iterator[Link]:
    """A removed antecedent gives way to the last earlier mention of its entity."""

    def antecedent(mention: Mention) -> Mention | None:
        chain = reversed(document.entities[mention.entity])
        return next((moved[m] for m in chain if m.span <= mention.span and m in moved), None)

    for link in links:
        if link.anaphor in moved and (found := antecedent(link.antecedent)):
            others = ((antecedent(other.antecedent), other) for other in link.alternatives)
            alternatives = tuple(replace(other, antecedent=m) for m, other in others if m)
            yield replace(
                link, anaphor=moved[link.anaphor], antecedent=found, alternatives=alternatives
            )
