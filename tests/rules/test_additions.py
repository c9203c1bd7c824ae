"""Each addition fires on one text, and on none of the near misses made from it by one change."""

import pytest

from spanbridge.rules.additions import ADDITIONS
from tests.rules.parses import links

TOWN = "[A town/NN | nsubj place] had [a cook/NN | obj person] . "
ADA = "[Ada/NNP | nsubj person] took [a cup/NN | obj object] . "

# Rule: the text, the link, and (old, new) near misses.
CASES = {
    "others": (
        TOWN + "[Others/NNS | nsubj place] shrank .",
        ("Others", "A town"),
        [("Others/NNS", "Others/NNS than:case [Hull/NNP | nmod place]")],
    ),
    "other-people": (
        "[We/PRP | nsubj person] beat [other:amod players/NNS | obj person] .",
        ("other players", "We"),
        [("other:amod", "good:amod"), ("person", "organization")],
    ),
    "other-same-head": (
        "[A town/NN | nsubj place] faced [a lake/NN | obj place] . "
        "[Another town/NN | nsubj place] shrank .",
        ("Another town", "A town"),
        [("Another town", "Another city"), ("Another", "This")],
    ),
    "other-category": (
        TOWN + "[Other:amod places/NNS | nsubj place] shrank .",
        ("Other places", "A town"),
        [("A town/NN", "It/PRP"), ("Other", "Quiet")],
    ),
    "contrast": (
        TOWN + "[A second:amod town/NN | nsubj place] shrank .",
        ("A second town", "A town"),
        [("second", "quiet"), ("second:amod town", "second:amod city")],
    ),
    "degree": (
        TOWN + "[A larger/JJR:amod city/NN | nsubj place] shrank .",
        ("A larger city", "A town"),
        [("larger/JJR", "large/JJ"), ("city/NN", "city/NN than:case [Hull/NNP | nmod place]")],
    ),
    "substitute-one": (
        ADA + "[A blue:amod one/NN | nsubj object] fell .",
        ("A blue one", "a cup"),
        [("A blue:amod one/NN", "One/PRP")],
    ),
    "quantifier": (
        "[Eggs/NNS | nsubj object] hit [Ada/NNP | obj person] . [Most/JJS | nsubj object] broke .",
        ("Most", "Eggs"),
        [("Most/JJS", "Most/JJS of:case [the plates/NNS | nmod object]")],
    ),
    "ellipsis": (
        ADA + "[The second/JJ | nsubj object] fell .",
        ("The second", "a cup"),
        [("second/JJ", "second:amod plate/NN")],
    ),
    "deictic-time": (
        "Dated [5:nummod May/NNP 2019:nummod | obl time] . Built [1902/CD | obl time] . "
        "Burned [last:amod week/NN | obl time] .",
        ("last week", "5 May 2019"),
        [("last", "one"), ("5:nummod May/NNP 2019:nummod", "2019/CD")],
    ),
    "shifted-time": (
        "Built [1902/CD | obl time] . Burned [the following:amod year/NN | obl time] .",
        ("the following year", "1902"),
        [("following", "wettest")],
    ),
    "month": (
        "Built [1902/CD | obl time] . Opened [June/NNP | obl time] .",
        ("June", "1902"),
        [("June/NNP", "June/NNP 1903:nummod"), ("June/NNP | obl time", "June/NNP | obl person")],
    ),
    "part-of-day": (
        "Sailed [Monday/NNP | obl time] . Landed [the evening/NN | obl time] .",
        ("the evening", "Monday"),
        [("the evening", "an evening"), ("Monday", "June")],
    ),
    "body-part": (
        ADA + "[The wrist/NN | nsubj object] ached .",
        ("The wrist", "Ada"),
        [
            ("The wrist", "Her:nmod:poss wrist"),
            ("wrist/NN | nsubj object", "head/NN | nsubj person"),
        ],
    ),
    "personal": (
        ADA + "Went [home/NN | obl place] .",
        ("home", "Ada"),
        [("home/NN", "a home/NN")],
    ),
    "civic": (
        "[Malta/NNP | nsubj place] had [a fort/NN | obj place] . "
        "[The population/NN | nsubj person] grew .",
        ("The population", "Malta"),
        [("The population", "The goat:compound population"), ("Malta/NNP", "It/PRP")],
    ),
    "definite-part": (
        "[A car/NN | nsubj object] hit [a tree/NN | obj plant] . "
        "[The old:amod engine/NN | nsubj object] stalled .",
        ("The old engine", "A car"),
        [("The old", "An old"), ("a tree", "an engine")],
    ),
    "definite-paired": (
        "[A ticket/NN | nsubj object] fell on:case [a garden/NN | obl place] . "
        "[The price/NN | nsubj abstract] showed .",
        ("The price", "A ticket"),
        [("price", "door")],
    ),
    "definite-place": (
        TOWN + "[The market/NN | nsubj place] shut .",
        ("The market", "A town"),
        [("The market", "A market"), ("The market", "The town")],
    ),
    "definite-thing": (
        ADA + "[The glaze/NN | nsubj substance] shone .",
        ("The glaze", "a cup"),
        [("nsubj substance", "nsubj abstract")],
    ),
    "definite-topic": (
        "[A trial/NN | nsubj event 1] began . [It/PRP | nsubj event 1] drew "
        "[interest/NN | obj abstract] . [The verdict/NN | nsubj abstract] came .",
        ("The verdict", "It"),
        [("The verdict", "The harsh:amod verdict"), ("nsubj abstract", "nsubj time")],
    ),
    "definite-category": (
        "[A plan/NN | nsubj abstract] pleased [Ada/NNP | obj person] . "
        "[The main:amod aim/NN | nsubj abstract] held .",
        ("The main aim", "A plan"),
        [("aim/NN", "aim/NN of:case [Bo/NNP | nmod person]")],
    ),
}


def test_every_addition_has_a_case():
    assert list(CASES) == [rule.name for rule in ADDITIONS]


@pytest.mark.parametrize("name", CASES)
def test_fires(name):
    text, link, _ = CASES[name]
    assert links(name, text) == [link]


@pytest.mark.parametrize(
    ("name", "old", "new"), [(name, *miss) for name, case in CASES.items() for miss in case[2]]
)
def test_near_miss(name, old, new):
    text = CASES[name][0]
    assert old in text
    assert links(name, text.replace(old, new)) == []


def test_without_a_dateline_time_is_counted_from_today():
    text = "Rained [today/NN | obl time] . Snows [tomorrow/NN | obl time] ."
    assert links("deictic-time", text) == [("tomorrow", "today")]
