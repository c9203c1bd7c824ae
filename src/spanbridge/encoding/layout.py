"""Where layout and punctuation say that a sentence starts."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from spanbridge.document import Span
from spanbridge.encoding.arrays import Flags

_LINE_END = r"(?:\r\n|\r(?!\n)|[\n\x85\u2028])"
_BLANK_LINE = re.compile(rf"{_LINE_END}[^\S\r\n]*{_LINE_END}|[\f\u2029]")
_ITEM = re.compile(
    rf"""{_LINE_END}[^\S\r\n]*(?=
        (?:[-*+–]|\#{{1,6}}|\d{{1,2}}[.)])[^\S\r\n] | [•◦▪‣·]  # a bullet, number or heading
        | (?:[A-Z][\w.'’-]{{0,20}}\ ){{0,2}}[A-Z0-9][\w.'’-]{{0,20}}:\s  # a speaker's turn
    )""",
    re.VERBOSE,
)
_HEADING = re.compile(r"(?:^|(?<=[\r\n]))#{1,6} [^\r\n]*")
_STOPS = frozenset({".", "!", "?", "...", "?!", "!!", "!!!", "??"})
_CLOSERS = frozenset("\"')]")


def has_paragraphs(text: str) -> bool:
    return _BLANK_LINE.search(text) is not None


def layout_starts(text: str, tokens: Sequence[Span]) -> Flags:
    """[word]: after a blank line or a Markdown heading, or at a bullet or a `Name:` turn."""
    places = [
        found.end() for rule in (_BLANK_LINE, _ITEM, _HEADING) for found in rule.finditer(text)
    ]
    starts = np.zeros(len(tokens) + 1, dtype=bool)
    starts[np.searchsorted([start for start, _ in tokens], places)] = True
    return starts[:-1]


def after_stop(words: Sequence[str]) -> Flags:
    """[word]: follows a full stop, question or exclamation mark, and any closing quotes."""
    follows = np.zeros(len(words), dtype=bool)
    stopped = False
    for at, word in enumerate(words):
        follows[at] = stopped
        stopped = word in _STOPS or (stopped and word in _CLOSERS)
    return follows


def likely_starts(words: Sequence[str], tokens: Sequence[Span]) -> Flags:
    """[word]: a guess from punctuation, used to cut windows before the network has run."""
    starts = after_stop(words)
    for at in np.flatnonzero(starts).tolist():
        spaced = tokens[at][0] > tokens[at - 1][1]
        opens = words[at] not in _STOPS and words[at] not in (",", ";", ":", ")", "]")
        closes = words[at] in _CLOSERS and at + 1 < len(words) and tokens[at + 1][0] > tokens[at][1]
        starts[at] = (
            spaced
            and opens
            and not closes
            and not (words[at][:1].islower() and words[at - 1] != ".")
        )
    return starts
