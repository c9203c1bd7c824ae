"""Antecedent searches that several additions share."""

from __future__ import annotations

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


def topic(window: Window, types: tuple[str | None, ...]) -> Phrase | None:
    """The entity of these types that the window mentions most, nearer mentions weighing more."""
    weights: dict[int, float] = {}
    nearest: dict[int, Phrase] = {}
    for distance, phrase in enumerate(window):
        if phrase.type in types:
            weights[phrase.entity] = weights.get(phrase.entity, 0) + (distance + 3) ** -0.5
            nearest.setdefault(phrase.entity, phrase)
    return nearest[max(weights, key=weights.__getitem__)] if weights else None
