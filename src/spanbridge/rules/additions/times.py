"""Times that are counted from another time, or lie inside one: "last week", "in May"."""

from __future__ import annotations

import re

from spanbridge.lexicon import wordlists as lists
from spanbridge.rules.discourse import Discourse, Window, first
from spanbridge.rules.phrases import Phrase

DATELINE_MENTIONS = 40
"""A full date among this many mentions at the start is taken for the date of writing."""

_YEAR = re.compile(r"(1\d|20)\d\d")
_SHIFTS = frozenset({"later", "earlier", "before", "after", "afterwards"})
_NEIGHBOURS = frozenset({"following", "next", "previous", "same"})
_WITHIN_YEAR = lists.MONTHS | lists.SEASONS


def is_deictic_time(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.type == "time"
        and (
            phrase.lemma in lists.DEICTIC_TIMES
            or phrase.lemma in lists.WEEKDAYS
            or phrase.determiner in ("this", "these")
            or not (lists.DEICTIC_ADJECTIVES.isdisjoint(phrase.adjectives) or phrase.prepositions)
        )
        and not has_year(phrase, discourse)
    )


def is_shifted_time(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.type == "time" and (
        discourse.words[phrase.stop - 1] in _SHIFTS
        or (phrase.determiner == "the" and not _NEIGHBOURS.isdisjoint(phrase.adjectives))
    )


def lacks_its_year(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.type == "time"
        and not phrase.prepositions
        and not _WITHIN_YEAR.isdisjoint(discourse.words[phrase.first : phrase.stop])
        and not has_year(phrase, discourse)
    )


def is_part_of_day(phrase: Phrase, discourse: Discourse) -> bool:
    return (
        phrase.lemma in lists.PARTS_OF_DAY
        and phrase.determiner in ("the", "this", "that")
        and not (phrase.prepositions or phrase.nouns)
    )


def time_of_writing(anaphor: Phrase, window: Window) -> Phrase | None:
    """The dateline; failing that, the closest "today"."""
    dateline = first(
        phrase
        for phrase in window.discourse.phrases[:DATELINE_MENTIONS]
        if phrase.stop <= anaphor.first
        and phrase.stop - phrase.first > 2
        and has_year(phrase, window.discourse)
        and not lists.MONTHS.isdisjoint(window.discourse.words[phrase.first : phrase.stop])
    )
    return dateline or first(window.with_head("today"))


def closest_year(anaphor: Phrase, window: Window) -> Phrase | None:
    return first(phrase for phrase in window if has_year(phrase, window.discourse))


def closest_day(anaphor: Phrase, window: Window) -> Phrase | None:
    return first(
        phrase
        for phrase in window
        if phrase.lemma in lists.WEEKDAYS
        or phrase.lemma in ("day", "today", "yesterday", "tomorrow")
    )


def has_year(phrase: Phrase, discourse: Discourse) -> bool:
    return phrase.type == "time" and any(
        map(_YEAR.fullmatch, discourse.words[phrase.first : phrase.stop])
    )
