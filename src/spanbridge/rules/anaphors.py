"""The anaphor tests of the 17 published rules, and the ISNotes set's exclusions."""

from __future__ import annotations

import re
from bisect import bisect_left

from spanbridge.lexicon import wordlists as lists
from spanbridge.lexicon.lemmas import noun_lemma
from spanbridge.rules.discourse import Discourse, head_lemma, position_of
from spanbridge.rules.phrases import Phrase

SHORT = 3
"""The most tokens in a "short" phrase."""

_YEAR = re.compile(r"(?:mid-)?(1\d\d|20\d)\d(s|'s|’s)?")


def is_building_part(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.lemma in lists.BUILDING_PARTS
        and phrase.upos == "NOUN"
        and not phrase.nouns
        and {"of", "at", "in"}.isdisjoint(phrase.prepositions)
    )


def is_relative(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.lemma in lists.RELATIVES
        and phrase.upos == "NOUN"
        and not (phrase.nouns or phrase.adjectives or phrase.possessed)
        and "of" not in phrase.prepositions
        and discourse.knowledge.takes_arguments(phrase.lemma, unknown=True)
    )


def is_public_office(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.lemma in lists.PUBLIC_OFFICES
        and "of" not in phrase.prepositions
        and not has_name(phrase, discourse)
    )


def is_professional_role(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.lemma in lists.PROFESSIONAL_ROLES
        and phrase.determiner not in ("a", "an")
        and not phrase.prepositions
        and not has_name(phrase, discourse)
        and not any(inner.type == "organization" for inner in inner_phrases(phrase, discourse))
    )


def is_percentage_subject(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.lemma in lists.PERCENT
        and phrase.relation == "nsubj"
        and "of" not in phrase.prepositions
    )


def is_number_subject(phrase: Phrase, discourse: Discourse) -> bool:
    if phrase.relation != "nsubj" or phrase.prepositions:
        return False
    if phrase.upos == "NOUN" and phrase.counted:
        return not phrase.determiner and phrase.lemma not in lists.PERCENT
    return (phrase.upos == "NUM" and decade_of(phrase, discourse) is None) or (
        phrase.lemma in lists.QUANTIFIERS and not phrase.has_clause
    )


def takes_argument(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        is_unmodified(phrase)
        and phrase.determiner not in lists.INDEFINITE_DETERMINERS
        and discourse.knowledge.takes_arguments(phrase.lemma)
    )


def is_subject_taking_argument(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.relation == "nsubj"
        and is_unmodified(phrase)
        and discourse.knowledge.takes_arguments(phrase.lemma)
    )


def is_bare_definite(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.determiner == "the" and is_unmodified(phrase)


def is_comparative(phrase: Phrase, discourse: Discourse) -> bool:
    markers = lists.COMPARATIVE_MARKERS
    return (
        phrase.determiner == "another"
        or phrase.lemma in ("other", "others", "another")
        or not markers.isdisjoint(phrase.adjectives)
        or discourse.words[phrase.stop - 1] == "else"
    ) and not names_its_standard(phrase, discourse)


def is_modified(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.upos == "NOUN"
        and bool(phrase.adjectives or phrase.nouns or phrase.has_clause)
        and phrase.lemma not in lists.LIGHT_HEADS
    )


def is_year_or_decade(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.type in ("time", None) and decade_of(phrase, discourse) is not None


def starts_with_one(phrase: Phrase, discourse: Discourse) -> bool:
    if discourse.words[phrase.first] != "one":
        return False
    noun = noun_after_one(phrase, discourse)
    return noun is not None and noun not in lists.LIGHT_HEADS


def is_short_place_name(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.upos == "PROPN"
        and phrase.type in ("place", "organization", None)
        and phrase.stop - phrase.first <= SHORT
    )


def is_short_singular(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.upos == "NOUN"
        and not phrase.plural
        and phrase.stop - phrase.first <= SHORT
        and phrase.lemma not in lists.LIGHT_HEADS
    )


def is_the_rest(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.lemma == "rest" and discourse.text(phrase) == "the rest"


def is_name_with_apposition(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.upos == "PROPN"
        and phrase.type in ("person", None)
        and bool(discourse.children(phrase.head, "appos"))
    )


def contains_mention(phrase: Phrase, discourse: Discourse) -> bool:
    return bool(inner_phrases(phrase, discourse))


def repeats_head(phrase: Phrase, discourse: Discourse) -> bool:
    """A "the" phrase whose head an earlier phrase has: probably coreferent."""
    return (
        phrase.determiner == "the"
        and discourse.index(head_lemma)[phrase.lemma][0].position < phrase.position
    )


def is_unmodified(phrase: Phrase) -> bool:
    """A common noun with no more than a determiner."""
    return phrase.upos == "NOUN" and not (
        phrase.adjectives
        or phrase.nouns
        or phrase.prepositions
        or phrase.possessed
        or phrase.counted
        or phrase.has_clause
    )


def names_its_standard(phrase: Phrase, discourse: Discourse) -> bool:
    """As "other towns than Leeds" and "such towns as Leeds" do."""
    words = discourse.words[phrase.first : phrase.stop + 1]
    return "than" in words or "as" in words


def has_name(phrase: Phrase, discourse: Discourse) -> bool:
    """Beside the head there is a name, or an adjective made from one ("Italian")."""
    upos, written = discourse.syntax.upos, discourse.document.words
    opens_sentence = not phrase.first or (
        phrase.sentence != discourse.document.sentence_of_token[phrase.first - 1]
    )
    return any(
        upos[at] == "PROPN"
        or (
            upos[at] == "ADJ"
            and written[at][0].isupper()
            and not (opens_sentence and at == phrase.first)
        )
        for at in range(phrase.first, phrase.stop)
        if at != phrase.head
    )


def inner_phrases(phrase: Phrase, discourse: Discourse) -> list[Phrase]:
    phrases = discourse.phrases
    start = bisect_left(phrases, phrase.first, key=_first_token)
    rank = bisect_left(phrases, phrase.position, lo=start, key=position_of)
    stop = bisect_left(phrases, phrase.stop, lo=rank, key=_first_token)
    return [
        inner for inner in phrases[start:stop] if inner is not phrase and inner.stop <= phrase.stop
    ]


def decade_of(phrase: Phrase, discourse: Discourse) -> tuple[str, bool] | None:
    """For "1923" and "the 1920s": "192", and whether the whole decade is meant."""
    match = _YEAR.fullmatch(discourse.words[phrase.head])
    return (match[1], match[2] is not None) if match else None


def noun_after_one(phrase: Phrase, discourse: Discourse) -> str | None:
    """The lemma "member" in "one member" and in "one of the members"."""
    if phrase.head != phrase.first:
        return phrase.lemma if phrase.upos == "NOUN" else None
    for token in discourse.children(phrase.head, "nmod"):
        if token < phrase.stop and discourse.syntax.upos[token] == "NOUN":
            return noun_lemma(discourse.words[token])
    return None


def _first_token(phrase: Phrase) -> int:
    return phrase.first
