"""The page's data and markup, without a browser."""

import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanbridge import Document, Mention
from spanbridge.errors import InputError
from spanbridge.view import page_html
from spanbridge.view.comparison import compare, with_gold
from spanbridge.view.data import document_data
from tests.view.samples import GOLD, PREDICTED, document


def covered(data, mention):
    return ["".join(data["pieces"][first:stop]) for first, stop in mention["parts"]]


@given(st.text("ab \n\r🏠\u0301<", min_size=1), st.data())
def test_pieces_give_back_the_text_and_any_nested_or_crossing_mentions(text, draw):
    offset = st.integers(0, len(text))
    spans = sorted(map(sorted, draw.draw(st.lists(st.tuples(offset, offset)))))
    mentions = tuple(Mention(a, b, text[a:b], entity) for entity, (a, b) in enumerate(spans))
    data = document_data(Document("d", text, mentions=mentions))
    assert "".join(data["pieces"]) == text
    assert [covered(data, each) for each in data["mentions"]] == [[m.text] for m in mentions]


def test_a_discontinuous_mention_covers_only_its_parts():
    mention = Mention(0, 18, "a man came who ran", 0, parts=((0, 5), (11, 18)))
    data = document_data(Document("d", mention.text, mentions=(mention,)))
    assert covered(data, data["mentions"][0]) == ["a man", "who ran"]


def test_verdicts_on_a_gold_with_other_spacing():
    arrows = compare(GOLD, PREDICTED)
    assert [(a.link.anaphor.text, a.kind, a.found) for a in arrows] == [
        ("The door", "right", None),
        ("The door", "missed", 0.9),
        ("the porch light", "wrong", None),
        ("the porch light", "missed", 0.3),
        ("Its owner", "spurious", None),
        ("one", "missed", None),
        ("Another dog", "right", None),
        ("Another dog", "missed", 0.6),
    ]
    assert [mention.text for mention in arrows[2].expected] == ["the house"]
    assert arrows[5].link.anaphor.start == PREDICTED.text.index("one")


def test_a_gold_mention_takes_in_the_whole_of_an_escape():
    text = "A car. The lid (top) fell"
    gold = document(text, [["A car"], ["The lid (top)"]], [("The lid (top)", "A car")])
    [missed] = compare(gold, Document("walk", "A car . The lid -LRB- top -RRB- fell"))
    assert missed.link.anaphor.text == "The lid -LRB- top -RRB-"


def test_gold_is_found_by_id_or_by_text_and_may_hold_more():
    spare, renamed = Document("spare", "Other."), dataclasses.replace(PREDICTED, id="notes")
    assert [gold for _, gold in with_gold([PREDICTED, renamed], [spare, GOLD])] == [GOLD, GOLD]


@pytest.mark.parametrize(
    ("documents", "gold", "message"),
    [
        ([], None, "no documents"),
        ([Document("other", "Other.")], [GOLD], "other: no gold document"),
        ([Document("walk", "Other.")], [GOLD], "the texts differ"),
    ],
)
def test_refusals(documents, gold, message):
    with pytest.raises(InputError, match=message):
        page_html(documents, gold)


def test_documents_that_share_an_id_are_told_apart_by_text():
    namesake = Document(GOLD.id, "Other.")
    pairs = with_gold([PREDICTED, namesake], [GOLD, namesake])
    assert [gold for _, gold in pairs] == [GOLD, namesake]
