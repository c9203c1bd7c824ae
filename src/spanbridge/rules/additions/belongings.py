"""Nouns that belong to something unsaid: "the coast", "home", "the lid"."""

from __future__ import annotations

from spanbridge.lexicon import wordlists as lists
from spanbridge.lexicon.meronymy import load_meronymy
from spanbridge.rules.additions.searches import topic
from spanbridge.rules.anaphors import is_bare_definite
from spanbridge.rules.antecedents import best, other_nouns
from spanbridge.rules.discourse import Discourse, Window
from spanbridge.rules.phrases import Phrase

CLEAR_LOG_ODDS = 0.5
STRONG_CONNECTIVITY = 3.3
"""A root log-likelihood ratio reads as a z-score: this is p < 0.001."""

_THINGS = ("place", "object", "plant", "animal", "substance")
_NOT_PEOPLE_OR_TIMES = (*_THINGS, "organization", "event", "abstract", None)


def is_body_part(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.lemma in lists.BODY_PARTS
        and phrase.type in ("object", None)
        and _has_no_owner(phrase)
    )


def is_personal(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.lemma in lists.PERSONAL_NOUNS and _has_no_owner(phrase)


def is_civic(phrase: Phrase, discourse: Discourse) -> bool:
    return (phrase.lemma in lists.CIVIC_NOUNS and _has_no_owner(phrase)) or (
        phrase.upos == "NOUN"
        and not lists.LOCAL_ADJECTIVES.isdisjoint(phrase.adjectives)
        and not (phrase.possessed or phrase.prepositions)
    )


def is_plain_definite(phrase: Phrase, discourse: Discourse) -> bool:
    """A common noun after "the", perhaps with adjectives."""
    return phrase.determiner == "the" and phrase.type != "time" and _has_no_owner(phrase)


def is_definite_place(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.type == "place" and is_plain_definite(phrase, discourse)


def is_definite_thing(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.type in _THINGS and is_plain_definite(phrase, discourse)


def is_timeless_bare_definite(phrase: Phrase, discourse: Discourse) -> bool:
    return is_bare_definite(phrase, discourse) and phrase.type != "time"


def most_salient_place_name(anaphor: Phrase, window: Window) -> Phrase | None:
    return window.most_salient(_is_place_name)


def likeliest_whole(anaphor: Phrase, window: Window) -> Phrase | None:
    meronymy = load_meronymy()
    if anaphor.lemma not in meronymy.rows:
        return None
    candidates = [phrase for phrase in other_nouns(anaphor, window) if phrase.upos == "NOUN"]
    scores = meronymy.log_odds(anaphor.lemma, [phrase.lemma for phrase in candidates])
    return best(candidates, scores, above=CLEAR_LOG_ODDS)


def strongly_connected(anaphor: Phrase, window: Window) -> Phrase | None:
    candidates = other_nouns(anaphor, window)
    if not candidates:
        return None
    scores = window.discourse.knowledge.connectivity(anaphor, candidates)
    return best(candidates, scores, above=STRONG_CONNECTIVITY)


def topical_thing(anaphor: Phrase, window: Window) -> Phrase | None:
    return topic(window, _THINGS)


def topical_matter(anaphor: Phrase, window: Window) -> Phrase | None:
    return topic(window, _NOT_PEOPLE_OR_TIMES)


def _has_no_owner(phrase: Phrase) -> bool:
    return (
        phrase.upos == "NOUN"
        and phrase.determiner not in ("a", "an")
        and not (phrase.possessed or phrase.prepositions or phrase.has_clause or phrase.nouns)
    )


def _is_place_name(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.type == "place" and phrase.upos == "PROPN"
