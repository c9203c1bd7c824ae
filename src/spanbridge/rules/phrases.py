"""A mention as the rules see it: its head, its role and its modifiers, read from UD syntax."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from spanbridge.document import ROOT, Document, Syntax
from spanbridge.lexicon.lemmas import noun_lemma

_PLURAL_TAGS = ("NNS", "NNPS")
_PLURAL_PRONOUNS = frozenset({"we", "us", "our", "they", "them", "their", "these", "those"})


class Phrase(NamedTuple):
    """Words are in lower case. Modifiers count only if they lie inside the mention."""

    position: int
    """In `document.mentions`."""
    first: int
    stop: int
    head: int
    """The head token; `first:stop` is the range of tokens."""
    sentence: int
    entity: int
    type: str | None
    is_new: bool
    """No earlier mention has its entity."""
    lemma: str
    upos: str
    plural: bool
    relation: str
    """The head's relation to its governor, without a subtype: `nsubj`, `obj`, `obl`..."""
    determiner: str
    """Empty if there is none."""
    possessed: bool
    counted: bool
    adjectives: tuple[str, ...]
    nouns: tuple[str, ...]
    """The lemmas of the nouns that premodify it."""
    prepositions: tuple[str, ...]
    """Those of the phrases that follow and modify the head."""
    has_clause: bool


def list_dependents(syntax: Syntax) -> list[list[int]]:
    dependents: list[list[int]] = [[] for _ in syntax.heads]
    for token, head in enumerate(syntax.heads):
        if head != ROOT:
            dependents[head].append(token)
    return dependents


def read_phrases(
    document: Document, syntax: Syntax, words: Sequence[str], dependents: Sequence[list[int]]
) -> list[Phrase]:
    """One phrase for each mention that holds a token and is not a clause-sized markable."""
    relations, sentences = syntax.relations, document.sentence_of_token
    phrases = []
    seen: set[int] = set()
    for position, (mention, (first, stop)) in enumerate(
        zip(document.mentions, document.mention_tokens, strict=True)
    ):
        if mention.clausal or first >= stop:
            continue
        head = first if stop - first == 1 else syntax.head_of(first, stop)
        upos = syntax.upos[head]
        determiner, possessed, counted, has_clause = "", False, False, False
        adjectives: tuple[str, ...] = ()
        nouns: tuple[str, ...] = ()
        prepositions: tuple[str, ...] = ()
        for token in dependents[head] if stop - first > 1 else ():
            if not first <= token < stop:
                continue
            relation = relations[token]
            if relation == "det":
                determiner = words[token]
            elif relation in ("amod", "det:predet"):
                adjectives += (words[token],)
            elif relation == "compound":
                nouns += (noun_lemma(words[token]),)
            elif relation == "nmod:poss":
                possessed = True
            elif relation == "nummod":
                counted = True
            elif relation in ("nmod", "obl"):
                prepositions += tuple(
                    words[at] for at in dependents[token] if relations[at] == "case"
                )
            elif relation.startswith("acl"):
                has_clause = True
        phrases.append(
            Phrase(
                position,
                first,
                stop,
                head,
                sentences[first] if sentences else 0,
                mention.entity,
                mention.type,
                mention.entity not in seen,
                noun_lemma(words[head]) if upos in ("NOUN", "PROPN") else words[head],
                upos,
                syntax.xpos[head] in _PLURAL_TAGS or words[head] in _PLURAL_PRONOUNS,
                relations[head].partition(":")[0],
                determiner,
                possessed,
                counted,
                adjectives,
                nouns,
                prepositions,
                has_clause,
            )
        )
        seen.add(mention.entity)
    return phrases
