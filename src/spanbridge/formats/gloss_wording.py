"""The words of a gloss: a connective for the link, and a readable name for its antecedent."""

from __future__ import annotations

import re
from functools import cached_property

from spanbridge.document import Document, Link, Mention

_BY_SUBTYPE = {
    "entity-resultative": "from",
    "comparison-relative": "compared with",
    "comparison-sense": "like",
    "comparison-time": "relative to",
    "set-member": "among",
    "set-subset": "among",
    "other": "related to",
}
_BY_MARKER = {
    **dict.fromkeys(["other", "others", "more", "less", "fewer", "better", "worse"], "than"),
    **dict.fromkeys(["another", "else", "additional", "further"], "besides"),
    **dict.fromkeys(["next", "following", "subsequent"], "after"),
    **dict.fromkeys(["previous", "preceding"], "before"),
    **dict.fromkeys(["same", "such"], "as"),
    "similar": "to",
    "different": "from",
}
_OBJECT_FORMS = {
    form: forms[0]
    for forms in (
        ("me", "i", "my", "mine", "myself"),
        ("you", "your", "yours", "yourself", "yourselves"),
        ("him", "he", "his", "himself"),
        ("her", "she", "hers", "herself"),
        ("it", "its", "itself"),
        ("us", "we", "our", "ours", "ourselves"),
        ("them", "they", "their", "theirs", "themselves"),
        *((word,) for word in ("this", "that", "these", "those", "here", "there")),
    )
    for form in forms
}
_OPENER = re.compile(
    r"an?|the|this|that|these|those|my|your|his|her|its|our|their|some|any|each|every|all|both"
    r"|no|many|most|several|other|another|such|one|two|three|four|five|six|seven|eight|nine|ten"
)
_WORD = re.compile(r"\w+")
_POSSESSIVE = re.compile(r"(?<=\w) ?['’]s\Z|(?<=s) ?['’]\Z")
_DANGLING = re.compile(
    r"(?:[\s,;:(]|\b(?:and|or|of|with|in|on|at|for|to|from|that|which|whose))+\Z"
)
_SENTENCE_BREAK = re.compile(r"(?:\A|[.!?:][\"'”’)]*\s|\n|[\"“‘])[\s\"'“‘(*#>•-]*\Z")
_LOOK_BEHIND = 40
_SHORT_WORDS = 8


def insertion_point(anaphor: Mention) -> int:
    """The anaphor's end, or just before its possessive: "the door [of the house]'s handle"."""
    return anaphor.start + len(_without_possessive(anaphor.text))


class Wording:
    """Phrases for the links of one document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._ranked: dict[int, list[Mention]] = {}

    def phrase(self, link: Link) -> str:
        return f"{_connective(link)} {self._antecedent(link)}".strip()

    def _antecedent(self, link: Link) -> str:
        mention = link.antecedent
        if _is_pronoun(mention) or _encloses(mention, link.anaphor):
            others = self._informative_mentions(mention.entity)
            mention = next((each for each in others if not _encloses(each, link.anaphor)), mention)
        if _is_pronoun(mention):
            return _OBJECT_FORMS[mention.text.lower()]
        text = self._document.text
        name = " ".join(text[start:end] for start, end in mention.parts or [mention.span])
        if _encloses(mention, link.anaphor) and not mention.parts:
            name = _DANGLING.sub("", text[mention.start : link.anaphor.start]) or name
        name = _without_possessive(" ".join(name.split()))
        return name[:1].lower() + name[1:] if self._has_sentence_capital(mention) else name

    def _informative_mentions(self, entity: int) -> list[Mention]:
        """An entity's mentions but for pronouns: short ones first, then names, then by place."""
        if entity not in self._ranked:
            self._ranked[entity] = sorted(
                (each for each in self._document.entities.get(entity, ()) if not _is_pronoun(each)),
                key=lambda each: (len(each.text.split()) > _SHORT_WORDS, not self._is_name(each)),
            )
        return self._ranked[entity]

    def _is_name(self, mention: Mention) -> bool:
        words = _WORD.findall(mention.text)
        if len(words) == 1 and self._has_sentence_capital(mention):
            return False
        return bool(words) and words[-1][0].isupper()

    def _has_sentence_capital(self, mention: Mention) -> bool:
        """Whether the mention's first word has a capital only because it opens a sentence."""
        first = _WORD.match(mention.text)
        if not first or not first[0].istitle() or not self._opens_sentence(mention.start):
            return False
        word = first[0].lower()
        if _OPENER.fullmatch(word):
            return True
        tag = self._tags.get(mention.start)
        if tag in ("PROPN", "NOUN", "VERB", "NUM"):
            return tag != "PROPN"
        return word != "i" and word in self._words

    def _opens_sentence(self, offset: int) -> bool:
        before = _SENTENCE_BREAK.search(self._document.text, max(0, offset - _LOOK_BEHIND), offset)
        return before is not None or offset in self._sentence_starts

    @cached_property
    def _sentence_starts(self) -> set[int]:
        return {self._document.tokens[first][0] for first, _ in self._document.sentences}

    @cached_property
    def _tags(self) -> dict[int, str]:
        tags = self._document.syntax.upos if self._document.syntax else ()
        return {start: tag for (start, _), tag in zip(self._document.tokens, tags, strict=False)}

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(self._document.text))


def _connective(link: Link) -> str:
    subtype = link.types[0] if link.types else ""
    if not subtype or any(each.startswith("comparison") for each in link.types):
        for word in _WORD.findall(link.anaphor.text.lower())[:3]:
            if word in _BY_MARKER:
                return _BY_MARKER[word]
    return _BY_SUBTYPE.get(subtype, "of")


def _without_possessive(text: str) -> str:
    return text if text.startswith(("'", "‘")) else _POSSESSIVE.sub("", text)


def _is_pronoun(mention: Mention) -> bool:
    acronym = len(mention.text) > 1 and mention.text.isupper()  # US, IT
    return mention.text.lower() in _OBJECT_FORMS and not acronym


def _encloses(outer: Mention, inner: Mention) -> bool:
    return any(
        start <= inner.start and inner.end <= end for start, end in outer.parts or [outer.span]
    )
