"""The nouns of a parsed document, and the head pairs of "X preposition Y" and "Y's X"."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from spanbridge.document import ROOT, Document, Mention, Syntax
from spanbridge.errors import InputError
from spanbridge.lexicon.associations import head_key
from spanbridge.lexicon.lemmas import noun_lemma

WINDOW = 2
"""Linked nouns are at most this many sentences apart."""

POSSESSIVE = "'s"
_CLITICS = frozenset({"'s", "’s", "'", "’"})
_INSIDE_A_NOUN = ("compound", "flat", "fixed", "goeswith", "nmod:desc")


class Noun(NamedTuple):
    """A common or proper noun that heads a phrase."""

    word: int
    lemma: str
    key: str
    has_argument: bool


class Pair(NamedTuple):
    """X is the anaphor and Y the antecedent. A name's key is its type; any other is its lemma."""

    anaphor: str
    anaphor_key: str
    preposition: str
    antecedent: str
    antecedent_key: str


def mentions_by_head(document: Document) -> dict[int, Mention]:
    """The shortest mention that each token heads: of "cats and dogs", *cats* heads "cats"."""
    syntax = _syntax_of(document)
    spans = zip(document.mention_tokens, document.mentions, strict=True)
    longest_first = sorted(spans, key=lambda item: item[0][0] - item[0][1])
    return {
        syntax.head_of(first, stop): mention
        for (first, stop), mention in longest_first
        if first < stop and not mention.clausal
    }


def extract(document: Document) -> tuple[list[Noun], list[Pair]]:
    """The document's nouns, in order, and its pairs."""
    syntax, words = _syntax_of(document), document.words
    arguments = _arguments(syntax, words)
    with_argument = {syntax.heads[at] for at in arguments}
    mentions = mentions_by_head(document)
    nouns = {}
    for at, upos in enumerate(syntax.upos):
        if upos in ("NOUN", "PROPN") and not syntax.relations[at].startswith(_INSIDE_A_NOUN):
            lemma = words[at].lower() if upos == "PROPN" else noun_lemma(words[at])
            key = head_key(words[at], upos, mentions[at].type if at in mentions else None)
            nouns[at] = Noun(at, lemma, key, at in with_argument)
    pairs = []
    for at, preposition in arguments.items():
        x, y = nouns.get(syntax.heads[at]), nouns.get(at)
        # "day after day" would later link every repeated noun, which is coreference.
        if x and y and x.lemma != y.lemma:
            pairs.append(Pair(x.lemma, x.key, preposition, y.lemma, y.key))
    return list(nouns.values()), pairs


def _arguments(syntax: Syntax, words: tuple[str, ...]) -> dict[int, str]:
    """The preposition of each token that is a possessor or a prepositional modifier of a noun."""
    markers: dict[int, list[str]] = defaultdict(list)
    for at, (head, relation) in enumerate(zip(syntax.heads, syntax.relations, strict=True)):
        if relation == "case":
            markers[head].append(words[at].lower())
        elif relation == "fixed" and syntax.relations[head] == "case":
            markers[syntax.heads[head]].append(words[at].lower())
    arguments = {}
    for at, relation in enumerate(syntax.relations):
        if relation.startswith("nmod") and syntax.heads[at] != ROOT:
            if relation == "nmod:poss" or _CLITICS.issuperset(markers.get(at, ["none"])):
                arguments[at] = POSSESSIVE
            elif at in markers:
                arguments[at] = " ".join(word for word in markers[at] if word not in _CLITICS)
    return arguments


def _syntax_of(document: Document) -> Syntax:
    if document.syntax is None:
        raise InputError(f"{document.id}: has no syntax; parse it first, or give CoNLL-U")
    return document.syntax
