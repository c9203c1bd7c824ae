import json
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given

from spanbridge.document import Document, Syntax
from spanbridge.errors import InputError
from spanbridge.formats.gloss import Gloss, gloss, write
from spanbridge.formats.tokens import tokenised
from tests.formats.annotated import BARE_TEXTS, documents, linked

HOUSE = linked("We saw the house. The door was open.", ("The door", "the house"))


def phrases(document):
    return [insertion.text.strip(" []") for insertion in gloss(document).insertions]


def test_the_antecedent_follows_the_anaphor():
    assert gloss(HOUSE).text == "We saw the house. The door [of the house] was open."


@pytest.mark.parametrize(
    ("anaphor", "types", "connective"),
    [
        ("other dogs", ("comparison-relative",), "than"),
        ("other dogs", (), "than"),
        ("the other ear", ("entity-meronomy",), "of"),
        ("another dog", ("comparison-relative",), "besides"),
        ("a similar dog", ("comparison-relative",), "to"),
        ("taller dogs", ("comparison-relative",), "compared with"),
        ("a red one", ("comparison-sense",), "like"),
        ("two puppies", ("set-subset",), "among"),
        ("the wool", ("entity-resultative",), "from"),
        ("the ears", ("part_attrib_of",), "of"),
    ],
)
def test_wording_follows_the_subtype(anaphor, types, connective):
    document = linked(f"I like poodles and {anaphor}.", (anaphor, "poodles"), types=types)
    assert phrases(document) == [f"{connective} poodles"]


def test_a_pronoun_gives_way_to_the_name_of_its_entity():
    text = "A ship came, the Alma Rose. It leaked. The crew left."
    document = linked(text, ("The crew", "It"), corefer=["A ship", "the Alma Rose", "It"])
    assert phrases(document) == ["of the Alma Rose"]


def test_a_pronoun_alone_takes_its_object_form():
    assert phrases(linked("They met. The leader spoke.", ("The leader", "They"))) == ["of them"]
    assert phrases(linked("US troops. The flag.", ("The flag", "US"))) == ["of US"]


@pytest.mark.parametrize(
    ("text", "antecedent", "expected"),
    [
        ("A house stood there. The door.", "A house", "a house"),
        ("Paris slept. The door.", "Paris", "Paris"),
        ("Barns burn, as barns do. The door.", "Barns", "barns"),
        ("We saw The Hague. The door.", "The Hague", "The Hague"),
        ("We saw the old\r\n    house. The door.", "the old\r\n    house", "the old house"),
        ("We saw the inn's yard. The door.", "the inn's", "the inn"),
        ("We saw a hut with The door.", "a hut with The door", "a hut"),
    ],
)
def test_the_antecedent_is_made_to_fit(text, antecedent, expected):
    assert phrases(linked(text, ("The door", antecedent))) == [f"of {expected}"]


@pytest.mark.parametrize(("tag", "expected"), [("NOUN", "of barns"), ("PROPN", "of Barns")])
def test_tags_tell_a_name_from_a_sentence_capital(tag, expected):
    document = tokenised(linked("Barns. Doors", ("Doors", "Barns")))
    syntax = Syntax((tag, "PUNCT", "NOUN"), ("_",) * 3, (-1, 0, -1), ("root", "punct", "root"))
    assert phrases(replace(document, syntax=syntax)) == [expected]


def test_a_possessive_stays_after_the_gloss():
    document = linked("A car, and the driver's hat.", ("the driver's", "A car"))
    assert gloss(document).text == "A car, and the driver [of a car]'s hat."


def test_the_inner_of_two_nested_anaphors_is_glossed_first():
    text = "A farm, a kit: the key to the barn."
    document = linked(text, ("the key to the barn", "a kit"), ("the barn", "A farm"))
    assert gloss(document).text == "A farm, a kit: the key to the barn [of a farm] [of a kit]."


def test_offsets_at_and_inside_an_insertion():
    glossed = gloss(HOUSE)
    assert glossed.to_glossed(18, 26) == (18, 26)
    assert glossed.to_glossed(27, 30) == (42, 45)
    assert glossed.to_original(28, 30) == (26, 26)
    assert glossed.to_original(18, 41) == (18, 26)
    with pytest.raises(InputError, match="36 characters"):
        glossed.to_glossed(0, 37)


@given(documents())
def test_the_original_and_its_offsets_are_recoverable(document):
    [line] = write(document, Counter()).splitlines()
    glossed = Gloss.from_record(json.loads(line))
    assert glossed == gloss(document)
    assert glossed.restore() == document.text
    assert len(glossed.insertions) == len(document.links)
    for at, character in enumerate(document.text):
        start, end = glossed.to_glossed(at, at + 1)
        assert glossed.text[start:end] == character
        assert glossed.to_original(start, end) == (at, at + 1)


@pytest.mark.parametrize("text", BARE_TEXTS)
def test_text_without_links_is_unchanged(text):
    assert json.loads(write(Document("notes", text), Counter()))["text"] == text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "upgrade spanbridge"),
        ({"kind": None}, "not a gloss"),
        ({"text": "Edited."}, "do not match"),
        ({"insertions": [{}]}, "damaged"),
    ],
)
def test_a_record_that_cannot_be_trusted_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        Gloss.from_record(gloss(HOUSE).to_record() | change)
