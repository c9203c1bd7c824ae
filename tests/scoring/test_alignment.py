import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanbridge.document import Document
from spanbridge.errors import InputError
from spanbridge.scoring import Counts, score
from spanbridge.scoring.alignment import align
from tests.scoring.notation import document


@pytest.mark.parametrize(
    ("tokenised", "raw"),
    [
        ("Jo 's pub", "Jo's\r\n\t pub"),
        ("`` Jo 's '' pub", "“Jo’s” pub"),
        ("` ` Jo ' ' pub", '"Jo" pub'),
        ("a -LRB- 1\\/2 -RRB- pub", "a (1/2) pub"),
        ("a café ...", "a cafe\u0301…"),
        ("a 🍺 pub", "a\u00a0🍺\u200b pub"),
    ],
)
def test_spacing_and_typography_may_differ(tokenised, raw):
    gold = document(f"[{tokenised}|1] shut . [The bar|2>1] is dark .")
    predicted = document(f"\n[{raw}|1] shut.\n\n[The\nbar|2>1] is dark.")
    assert score([gold], [predicted]).resolution_mention == Counts(1, 1, 1)


def test_a_span_that_is_one_character_off_is_wrong():
    gold = document("[A pub|1] shut . [The bar|2>1] .")
    predicted = document("[A pub|1] shut. [The bar.|2>1]")
    assert score([gold], [predicted]).recognition == Counts(0, 1, 1)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (
            "A pub,  a car",
            "gold has 'bar' at character 10, the prediction has 'car' at character 10",
        ),
        ("A pub,", "gold has 'a bar' at character 8, the prediction ends at character 6"),
        ("a pub, a bar", "at character 0"),
    ],
)
def test_other_text_is_an_error_that_names_the_place(text, place):
    with pytest.raises(InputError, match=f"document inn: .*{place}"):
        align(Document("inn", "A pub , a bar"), Document("inn", text))


@given(
    st.lists(
        st.tuples(st.text("ab'“é(", min_size=1), st.text(" \n\t\u00a0"), st.booleans()), min_size=1
    )
)
def test_every_word_is_found_again_under_any_spacing(rows):
    gold, predicted, pairs = "", "", []
    for word, gap, retyped in rows:
        copy = word.replace("“", "``").replace("(", "-LRB-") if retyped else word
        gold, predicted = f"{gold} {word}", f"{predicted}{gap}{copy}"
        pairs.append(
            ((len(gold) - len(word), len(gold)), (len(predicted) - len(copy), len(predicted)))
        )
    alignment = align(Document("a", gold), Document("a", predicted))
    measured = [alignment.gold.measure(span) for span, _ in pairs]
    assert measured == [alignment.predicted.measure(span) for _, span in pairs]
    assert [alignment.predicted.offset(start) for start, _ in measured] == [b[0] for _, b in pairs]
