"""The surface form of an anaphor, by which both papers sort their errors."""

from __future__ import annotations

import re

from spanbridge.document import Document, Mention, Span, Syntax

FORMS = ("definite", "indefinite", "bare", "name", "other")

_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_INDEFINITE = frozenset({"a", "an", "another", "any", "some"})
_OTHER_DETERMINERS = frozenset(
    {"this", "that", "these", "those", "my", "your", "his", "her", "its", "our", "their"}
    | {"all", "both", "each", "either", "every", "neither", "no"}
)
_DETERMINERS = _INDEFINITE | _OTHER_DETERMINERS | {"the"}
_PRONOUNS = frozenset(
    {"i", "me", "you", "he", "him", "she", "it", "we", "us", "they", "them", "one", "none"}
)
_SPECIFIERS = ("det", "nmod:poss", "nummod")


def forms_of(document: Document) -> list[str]:
    """The form of each mention: from the document's syntax, or failing that from its words."""
    if document.syntax is None:
        return [_form_by_words(mention, document.text) for mention in document.mentions]
    return [_form_by_syntax(document, document.syntax, span) for span in document.mention_tokens]


def is_unmodified(mention: Mention) -> bool:
    """One word, perhaps after a determiner."""
    words = _WORD.findall(mention.text.lower())
    return len(words) <= 1 or (len(words) == 2 and words[0] in _DETERMINERS)


def _form_by_syntax(document: Document, syntax: Syntax, tokens: Span) -> str:
    first, stop = tokens
    if first >= stop:
        return "other"
    head = syntax.head_of(first, stop)
    if syntax.upos[head] == "PROPN":
        return "name"
    specifiers = {
        document.words[at].lower()
        for at in range(first, head)
        if syntax.heads[at] == head and syntax.relations[at].startswith(_SPECIFIERS)
    }
    opening = specifiers | {document.words[first].lower()}
    if "the" in opening:
        return "definite"
    if opening & _INDEFINITE:
        return "indefinite"
    return "bare" if syntax.upos[head] == "NOUN" and not specifiers else "other"


def _form_by_words(mention: Mention, text: str) -> str:
    words = _WORD.findall(mention.text)
    if not words:
        return "other"
    opening = words[0].lower()
    if opening in _OTHER_DETERMINERS | _PRONOUNS or opening.isdigit():
        return "other"
    content = words[1:] if opening in _DETERMINERS else words
    before = text[max(0, mention.start - 10) : mention.start].rstrip(" ")
    # A lone word has its capital anyway where a sentence starts.
    capital_counts = len(words) > 1 or before[-1:].isalnum() or before.endswith(",")
    if content and capital_counts and all(word[0].isupper() for word in content):
        return "name"
    if opening == "the":
        return "definite"
    return "indefinite" if opening in _INDEFINITE else "bare"
