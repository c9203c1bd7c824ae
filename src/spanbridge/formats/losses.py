"""Counting what a format has no place for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from spanbridge.document import GOLD, Document


def count_losses(document: Document, losses: Counter[str], *, held: Collection[str]) -> None:
    """Count each optional part of the document, but for those that the format holds."""
    mentions, links = document.mentions, document.links
    present = {
        "entity types": sum(mention.type is not None for mention in mentions),
        "clause marks": sum(mention.clausal for mention in mentions),
        "gaps in mentions": sum(bool(mention.parts) for mention in mentions),
        "subtypes": sum(len(link.types) for link in links),
        "scores": sum(link.score != 1 for link in links),
        "link sources": sum(link.source != GOLD for link in links),
        "alternatives": sum(len(link.alternatives) for link in links),
        "parsed sentences": len(document.sentences) if document.syntax else 0,
        "speakers": len(set(document.speakers) - {""}),
    }
    losses.update({what: count for what, count in present.items() if count and what not in held})
