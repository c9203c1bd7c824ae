"""Antecedent searches that several additions share."""

from __future__ import annotations

from collections.abc import Iterable

from spanbridge.rules.discourse import Window, first
from spanbridge.rules.phrases import Phrase

NOUN_TAGS = ("NOUN", "PROPN")


def closest_of_category(anaphor: Phrase, window: Window) -> Phrase | None:
    return first(phrase for phrase in window if phrase.type == anaphor.type)


def closest_noun_of_category(anaphor: Phrase, window: Window) -> Phrase | None:
    return first(
        phrase for phrase in window if phrase.type == anaphor.type and phrase.upos in NOUN_TAGS
    )


def topic_of_category(anaphor: Phrase, window: Window) -> Phrase | None:
    return topic(window, (anaphor.type,))


def topical_person(anaphor: Phrase, window: Window) -> Phrase | None:
    return topic(window, ("person",))


def topic(window: Iterable[Phrase], types: tuple[str | None, ...]) -> Phrase | None:
    """The nearest mention of the most prominent entity of these types."""
    weights, nearest = prominence(window)
    fitting = (entity for entity, phrase in nearest.items() if phrase.type in types)
    entity = max(fitting, key=weights.__getitem__, default=None)
    return None if entity is None else nearest[entity]


def prominence(window: Iterable[Phrase]) -> tuple[dict[int, float], dict[int, Phrase]]:
    """For each entity, its mentions counted with nearer ones weighing more, and its nearest."""
    weights: dict[int, float] = {}
    nearest: dict[int, Phrase] = {}
    for distance, phrase in enumerate(window, 3):
        entity = phrase.entity
        if entity in weights:
            weights[entity] += distance**-0.5
        else:
            weights[entity], nearest[entity] = distance**-0.5, phrase
    return weights, nearest
