"""The antecedent searches of the 17 published rules."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import islice

from spanbridge.document import ROOT
from spanbridge.lexicon import wordlists as lists
from spanbridge.lexicon.lemmas import noun_lemma
from spanbridge.lexicon.meronymy import load_meronymy
from spanbridge.lexicon.places import wholes_of
from spanbridge.rules.anaphors import SHORT, decade_of, noun_after_one
from spanbridge.rules.discourse import Discourse, Window, first, position_of
from spanbridge.rules.phrases import Phrase


def most_connected(anaphor: Phrase, window: Window) -> Phrase | None:
    """Scaling connectivity to 0-1 among the candidates, as published, would not move the best."""
    candidates = other_nouns(anaphor, window)
    if not candidates:
        return None
    return best(candidates, window.discourse.knowledge.connectivity(anaphor, candidates), above=0)


def closest_unrelated_person(anaphor: Phrase, window: Window) -> Phrase | None:
    return first(
        phrase
        for phrase in window
        if phrase.type == "person" and phrase.lemma not in lists.RELATIVES
    )


def most_salient_polity(anaphor: Phrase, window: Window) -> Phrase | None:
    return window.most_salient(_is_polity)


def most_salient_organization(anaphor: Phrase, window: Window) -> Phrase | None:
    return window.most_salient(_is_organization_name)


def closest_whole_of_percentage(anaphor: Phrase, window: Window) -> Phrase | None:
    discourse = window.discourse
    return first(
        phrase
        for phrase in window
        if (governor := discourse.syntax.heads[phrase.head]) != ROOT
        and discourse.words[governor] in lists.PERCENT
        and discourse.preposition(phrase) == "of"
    )


def closest_plural_argument(anaphor: Phrase, window: Window) -> Phrase | None:
    plurals = [phrase for phrase in window if phrase.plural]
    return first(phrase for phrase in plurals if phrase.relation == "nsubj") or first(
        phrase for phrase in plurals if phrase.relation == "obj"
    )


def closest_known_argument(anaphor: Phrase, window: Window) -> Phrase | None:
    """After "residents of Leeds" anywhere in the text, "residents" looks for "Leeds"."""
    uses = window.discourse.index(_governing_noun)
    if anaphor.lemma not in uses:
        return None
    filled = window.discourse.index(_governing_noun_and_head)
    return first(
        phrase
        for phrase in window
        if phrase.upos != "PRON" and (anaphor.lemma, phrase.lemma) in filled
    )


def closest_whole(anaphor: Phrase, window: Window) -> Phrase | None:
    meronymy = load_meronymy()
    if anaphor.lemma not in meronymy.rows:
        return None
    candidates = [phrase for phrase in other_nouns(anaphor, window) if phrase.upos == "NOUN"]
    scores = meronymy.log_odds(anaphor.lemma, [phrase.lemma for phrase in candidates])
    return first(phrase for phrase, score in zip(candidates, scores, strict=True) if score > 0)


def closest_alike(anaphor: Phrase, window: Window) -> Phrase | None:
    """The same head and category; else the same head; else a noun of the same category."""
    return (
        closest_same_head(anaphor, window)
        or first(window.with_head(anaphor.lemma))
        or first(
            phrase
            for phrase in window
            if phrase.type == anaphor.type and phrase.upos in ("NOUN", "PROPN")
        )
    )


def closest_same_head(anaphor: Phrase, window: Window) -> Phrase | None:
    return first(_of_its_category(anaphor, window.with_head(anaphor.lemma)))


def closest_decade(anaphor: Phrase, window: Window) -> Phrase | None:
    decade = decade_of(anaphor, window.discourse)
    return first(window.having(decade_of, (decade[0], True))) if decade else None


def closest_plural_of_one(anaphor: Phrase, window: Window) -> Phrase | None:
    noun = noun_after_one(anaphor, window.discourse)
    return first(_of_its_category(anaphor, window.having(_plural_head, noun))) if noun else None


def closest_holonym(anaphor: Phrase, window: Window) -> Phrase | None:
    wholes = wholes_of(window.discourse.text(anaphor).removeprefix("the "))
    named = window.discourse.index(_short_name) if wholes else {}
    nearest = (
        phrase
        for name in wholes
        if name in named
        for phrase in islice(_of_its_category(anaphor, window.having(_short_name, name)), 1)
    )
    return max(nearest, key=position_of, default=None)


def closest_plural_same_head(anaphor: Phrase, window: Window) -> Phrase | None:
    return first(_of_its_category(anaphor, window.having(_plural_head, anaphor.lemma)))


def closest_number(anaphor: Phrase, window: Window) -> Phrase | None:
    return first(
        phrase
        for phrase in window
        if phrase.counted or (phrase.upos == "NUM" and not decade_of(phrase, window.discourse))
    )


def closest_plural_of_apposition(anaphor: Phrase, window: Window) -> Phrase | None:
    discourse = window.discourse
    return first(
        phrase
        for token in discourse.children(anaphor.head, "appos")
        for phrase in window.having(_plural_head, noun_lemma(discourse.words[token]))
        if phrase.type in ("person", None)
    )


def other_nouns(anaphor: Phrase, window: Window) -> list[Phrase]:
    return [
        phrase
        for phrase in window
        if phrase.upos in ("NOUN", "PROPN") and phrase.lemma != anaphor.lemma
    ]


def best(candidates: Sequence[Phrase], scores: Sequence[float], *, above: float) -> Phrase | None:
    """The first candidate with the top score, if that is high enough."""
    top = max(scores, default=above)
    return candidates[scores.index(top)] if top > above else None


def _of_its_category(anaphor: Phrase, phrases: Iterable[Phrase]) -> Iterable[Phrase]:
    return (phrase for phrase in phrases if phrase.type == anaphor.type)


def _is_polity(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.type == "place"
        and phrase.upos == "PROPN"
        and lists.NOT_POLITICAL.isdisjoint(discourse.words[phrase.first : phrase.stop])
    )


def _is_organization_name(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.type == "organization" and phrase.upos == "PROPN"


def _plural_head(phrase: Phrase, discourse: Discourse) -> str | None:
    return phrase.lemma if phrase.plural else None


def _short_name(phrase: Phrase, discourse: Discourse) -> str | None:
    if phrase.upos != "PROPN" or phrase.stop - phrase.first > SHORT + 2:
        return None
    return discourse.text(phrase).removeprefix("the ")


def _governing_noun(phrase: Phrase, discourse: Discourse) -> str | None:
    """The noun that this phrase modifies, as a compound, a possessor or after a preposition."""
    governor = discourse.syntax.heads[phrase.head]
    if phrase.relation not in ("nmod", "compound") or governor == ROOT:
        return None
    return noun_lemma(discourse.words[governor])


def _governing_noun_and_head(phrase: Phrase, discourse: Discourse) -> Hashable:
    return (_governing_noun(phrase, discourse), phrase.lemma)
