import pytest

from spanbridge.document import Document, Mention, Syntax
from spanbridge.errors import InputError
from spanbridge.pairs.extraction import extract, mentions_by_head
from tests.pairs.corpus import parse


def tree(written):
    """Tokens are word/UPOS/head/relation, with heads counted from 1."""
    words, upos, heads, relations = zip(*(one.split("/") for one in written.split()), strict=True)
    starts = [sum(len(word) + 1 for word in words[:at]) for at in range(len(words))]
    return Document(
        "tree",
        " ".join(words),
        tuple((start, start + len(word)) for start, word in zip(starts, words, strict=True)),
        ((0, len(words)),),
        syntax=Syntax(upos, upos, tuple(int(head) - 1 for head in heads), relations),
    )


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "Doors/NOUN/0/root Of/ADP/4/case stone/NOUN/4/compound houses/NOUN/1/nmod",
            [("door", "door", "of", "house", "house")],
        ),
        (
            "Texas/PROPN/3/nmod:poss ’s/PART/1/case coast/NOUN/0/root",
            [("coast", "coast", "'s", "texas", "<name>")],
        ),
        (
            "delay/NOUN/0/root because/ADP/4/case of/ADP/2/fixed fog/NOUN/1/nmod",
            [("delay", "delay", "because of", "fog", "fog")],
        ),
        ("cats/NOUN/2/nsubj sleep/VERB/0/root in/ADP/4/case boxes/NOUN/2/obl", []),
        ("some/DET/0/root of/ADP/3/case cats/NOUN/1/nmod", []),
        ("day/NOUN/0/root after/ADP/3/case day/NOUN/1/nmod", []),
        ("meeting/NOUN/0/root today/NOUN/1/nmod:unmarked", []),
    ],
)
def test_pairs(written, expected):
    assert extract(tree(written))[1] == expected


def test_names_keep_their_word_and_get_their_type():
    assert extract(parse("Peru's coast fell."))[1] == [("coast", "coast", "'s", "peru", "<place>")]


def test_a_pronoun_is_an_argument_but_makes_no_pair():
    nouns, pairs = extract(parse("its door fell. the door stood."))
    assert [(noun.lemma, noun.has_argument) for noun in nouns] == [("door", True), ("door", False)]
    assert pairs == []


def test_a_modifying_noun_is_not_a_use():
    nouns, _ = extract(tree("stone/NOUN/2/compound house/NOUN/0/root"))
    assert [noun.lemma for noun in nouns] == ["house"]


def test_a_head_belongs_to_its_shortest_mention():
    parsed = tree("cats/NOUN/0/root and/CCONJ/3/cc dogs/NOUN/1/conj")
    mentions = (Mention(0, 4, "cats", 0), Mention(0, 13, "cats and dogs", 1))
    assert mentions_by_head(Document(**vars(parsed) | {"mentions": mentions})) == {0: mentions[0]}


def test_no_syntax_is_an_error():
    with pytest.raises(InputError, match="has no syntax"):
        extract(Document("raw", "the door"))
