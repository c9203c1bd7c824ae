import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanbridge import Passage
from spanbridge.encoding.layout import layout_starts
from spanbridge.encoding.tokens import split_at, tokenise
from spanbridge.encoding.windows import prepare
from spanbridge.runtime.model import open_model

BITS = [
    "We ",
    "saw ",
    "a house",
    ". ",
    "\n\n",
    "\r\n",
    "- ",
    "é",
    "😀",
    "[SEP]",
    "x" * 90,
    "\u200b",
]
TEXTS = st.lists(st.sampled_from(BITS), max_size=80).map("".join) | st.text()


@pytest.fixture(scope="module")
def pieces():
    return open_model("small").pieces


@given(TEXTS)
def test_tokens_are_ordered_and_cover_every_letter(text):
    tokens = tokenise(text)
    edges = [edge for token in tokens for edge in token]
    assert edges == sorted(edges) and all(start < end for start, end in tokens)
    joined = "".join(text[start:end] for start, end in tokens)
    assert [c for c in joined if c.isalnum()] == [c for c in text if c.isalnum()]
    assert not any(char.isspace() for char in joined)


def test_a_given_span_splits_a_token():
    assert split_at([(0, 8), (9, 12)], [(3, 8), (9, 12)]) == [(0, 3), (3, 8), (9, 12)]


@given(text=TEXTS, size=st.integers(16, 64), share=st.floats(0, 1))
def test_windows_hold_every_word_once_within_their_size(pieces, text, size, share):
    prepared = prepare(Passage(text), pieces, size, int(share * (size - 16)))
    expected = pieces(prepared.words)
    seen = []
    for window in prepared.windows:
        assert window.pieces.shape[1] <= size
        seen += [tuple(window.pieces[0, first : last + 1]) for first, last in window.edges]
    assert seen == expected


def test_a_special_piece_in_the_text_is_only_text(pieces):
    [found] = pieces(["[SEP]"])
    assert pieces.specials.closing not in found


@pytest.mark.parametrize(
    ("text", "openers"),
    [
        ("A title\n\nThe body", ["The"]),
        ("Bring\n- milk\n• eggs\n2. bread", ["-", "•", "2"]),
        ("Ann: hello\nBob Lee: hi", ["Bob"]),
        ("# Doors\nThey open", ["They"]),
        ("A wrapped\n    Line of\r\nprose", []),
    ],
)
def test_layout_starts_sentences(text, openers):
    tokens = tokenise(text)
    starts = np.flatnonzero(layout_starts(text, tokens))
    assert [text[slice(*tokens[at])] for at in starts] == openers
