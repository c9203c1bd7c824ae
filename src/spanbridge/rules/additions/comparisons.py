"""Anaphors that compare with their antecedent, or leave its noun out: "others", "a bigger one"."""

from __future__ import annotations

from spanbridge.lexicon import wordlists as lists
from spanbridge.rules.anaphors import names_its_standard
from spanbridge.rules.discourse import Discourse
from spanbridge.rules.phrases import Phrase

_OTHERS = frozenset({"other", "others", "another", "al."})
_AMOUNTS = lists.QUANTIFIERS | {"more", "less", "fewer"}
_MARKERS = lists.COMPARING_ADJECTIVES | lists.ORDINALS


def is_others(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.lemma in _OTHERS and not names_its_standard(phrase, discourse)


def has_other(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        "other" in phrase.adjectives or phrase.determiner == "another"
    ) and not names_its_standard(phrase, discourse)


def is_other_people(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.type == "person" and has_other(phrase, discourse)


def has_contrast(phrase: Phrase, discourse: Discourse) -> bool:
    """An adjective that sets it beside something else: "new", "second", "larger"."""
    return (
        bool(phrase.adjectives)
        and phrase.type != "time"
        and (not _MARKERS.isdisjoint(phrase.adjectives) or has_degree(phrase, discourse))
        and not names_its_standard(phrase, discourse)
    )


def has_degree(phrase: Phrase, discourse: Discourse) -> bool:
    """An adjective in the comparative degree."""
    return (
        bool(phrase.adjectives)
        and any(
            discourse.syntax.xpos[at] == "JJR" for at in discourse.children(phrase.head, "amod")
        )
        and not names_its_standard(phrase, discourse)
    )


def is_substitute_one(phrase: Phrase, discourse: Discourse) -> bool:
    """Not the pronoun of "one never knows"."""
    return (
        phrase.lemma == "one"
        and phrase.upos != "PRON"
        and phrase.type != "time"
        and "of" not in phrase.prepositions
    )


def is_bare_quantifier(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.lemma in _AMOUNTS and not phrase.prepositions and not phrase.has_clause


def lacks_its_noun(phrase: Phrase, discourse: Discourse) -> bool:
    """As "the second" and "the largest" do."""
    return (
        phrase.determiner == "the"
        and phrase.upos in ("ADJ", "NUM")
        and phrase.type != "time"
        and "of" not in phrase.prepositions
    )
