import pytest

from spanbridge.analysis.forms import forms_of, is_unmodified
from tests.scoring.notation import document, parsed


@pytest.mark.parametrize(
    ("tree", "form"),
    [
        ("The/DET/2/det lid/NOUN/0/root", "definite"),
        ("all/DET/3/det:predet the/DET/3/det lids/NOUN/0/root", "definite"),
        ("only/ADV/3/advmod a/DET/3/det lid/NOUN/0/root", "indefinite"),
        ("lids/NOUN/0/root of/ADP/4/case the/DET/4/det pans/NOUN/1/nmod", "bare"),
        ("the/DET/2/det Andes/PROPN/0/root", "name"),
        ("its/PRON/2/nmod:poss lid/NOUN/0/root", "other"),
        ("two/NUM/2/nummod lids/NOUN/0/root", "other"),
        ("they/PRON/0/root", "other"),
    ],
)
def test_forms_by_syntax(tree, form):
    words = " ".join(token.partition("/")[0] for token in tree.split())
    assert forms_of(parsed(document(f"[{words}|1]"), tree)) == [form]


def test_forms_by_words():
    text = document("[Guests|1] in [Lima|2] like [the pier|3], [a bar|4], [its roof|5] and [%|6].")
    assert forms_of(text) == ["bare", "name", "definite", "indefinite", "other", "other"]


def test_unmodified_is_one_word_and_perhaps_a_determiner():
    text = document("[any rifts|1], [output|2], [deep rifts|3], [the rift in it|4]")
    assert [is_unmodified(mention) for mention in text.mentions] == [True, True, False, False]
