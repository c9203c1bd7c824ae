"""Each rule fires on one text, and on none of the near misses made from it by one change."""

import pytest

from spanbridge.rules import RuleSet
from tests.rules.parses import links, pause

# Rule: the context, the sentence with the anaphor, the link, and (old, new) near misses.
CASES = {
    "building-part": (
        "[A house/NN | nsubj place] faced [a garden/NN | obj place] .",
        "[The door/NN | nsubj object] creaked .",
        ("The door", "A house"),
        [
            ("The door", "The barn:compound door"),
            ("door/NN", "door/NN of:case [a shed/NN | nmod place]"),
            ("door/NN", "roof/NN"),
        ],
    ),
    "relative": (
        "[Mira/NNP | nsubj person] met [her:nmod:poss aunt/NN | obj person] .",
        "[The husband/NN | nsubj person] waited .",
        ("The husband", "Mira"),
        [("The husband", "The new:amod husband"), ("husband", "child")],
    ),
    "public-office": (
        "[Lyon/NNP | nsubj place 1] grew . [Lyon/NNP | nsubj place 1] passed "
        "[Nice/NNP | obj place] .",
        "[The mayor/NN | nsubj person] cheered .",
        ("The mayor", "Lyon"),
        [("The mayor", "The Italian:amod mayor"), ("mayor", "baker")],
    ),
    "professional-role": (
        "[Acme/NNP | nsubj organization 1] grew . [Acme/NNP | nsubj organization 1] bought "
        "[Zenith/NNP | obj organization] .",
        "[The chairman/NN | nsubj person] smiled .",
        ("The chairman", "Acme"),
        [("The chairman", "A chairman"), ("The chairman", "The Zenith/NNP:compound chairman")],
    ),
    "percentage": (
        "[Ten:nummod percent/NN of:case [the firms/NNS | nmod organization] | nsubj abstract] "
        "hired [cooks/NNS | obj person] .",
        "[Six:nummod percent/NN | nsubj organization] closed .",
        ("Six percent", "the firms"),
        [("| nsubj organization", "| obj organization"), ("of:case", "in:case")],
    ),
    "number": (
        "[Divers/NNS | nsubj person] found [coins/NNS | obj object] .",
        "[Two/CD | nsubj person] left .",
        ("Two", "Divers"),
        [("Two/CD | nsubj", "Two/CD | obj"), ("/NNS", "/NN"), ("Two", "1990")],
    ),
    "argument": (
        "[Residents/NNS of:case [Leeds/NNP | nmod place 1] | nsubj person] voted ."
        + pause(3)
        + "[Leeds/NNP | nsubj place 1] beat [York/NNP | obj place] .",
        "[The residents/NNS | nsubj person] danced .",
        ("The residents", "Leeds"),
        [("The residents/NNS", "A resident/NN"), ("of:case [Leeds", "of:case [Hull")],
    ),
    "argument-subject": (
        "[An experiment/NN | nsubj event] filled [a room/NN | obj place] .",
        "[The result/NN | nsubj abstract] pleased .",
        ("The result", "An experiment"),
        [("result/NN | nsubj", "result/NN | obj"), ("The result", "The odd:amod result")],
    ),
    "meronym": (
        "[A car/NN | nsubj object] carried [a poet/NN | obj person] .",
        "[The engine/NN | nsubj object] stalled .",
        ("The engine", "A car"),
        [("The engine", "An engine"), ("A car", "A song")],
    ),
    "comparative": (
        "[A town/NN | nsubj place] faced [a lake/NN | obj place] .",
        "[Other:amod towns/NNS | nsubj place] shrank .",
        ("Other towns", "A town"),
        [("towns/NNS", "towns/NNS than:case [Hull/NNP | nmod place]"), ("Other", "Small")],
    ),
    "subset": (
        "[Boats/NNS | nsubj object] arrived .",
        "[Wooden:amod boats/NNS | nsubj object] sank .",
        ("Wooden boats", "Boats"),
        [("Wooden:amod", "The"), ("boats", "rafts"), ("object] arrived", "event] arrived")],
    ),
    "time-subset": (
        "[The 1920s/NNS | nsubj time] roared .",
        "[1923/CD | nsubj time] dragged .",
        ("1923", "The 1920s"),
        [("1923", "1933"), ("The 1920s/NNS", "1920/CD")],
    ),
    "one": (
        "[Jurors/NNS | nsubj person] argued .",
        "[One:nummod juror/NN | nsubj person] wept .",
        ("One juror", "Jurors"),
        [("One:nummod", "A"), ("Jurors/NNS", "A juror/NN")],
    ),
    "location": (
        "[France/NNP | nsubj place] beat [Peru/NNP | obj place] .",
        "[Lyon/NNP | nsubj place] cheered .",
        ("Lyon", "France"),
        [("France", "Japan"), ("Lyon/NNP | nsubj place", "Lyon/NNP | nsubj person")],
    ),
    "same-head": (
        "[Horses/NNS | nsubj animal] grazed .",
        "[A horse/NN | nsubj animal] bolted .",
        ("A horse", "Horses"),
        [("A horse", "A thin:amod grey:amod horse"), ("Horses/NNS", "A horse/NN")],
    ),
    "the-rest": (
        "[Five:nummod guests/NNS | nsubj person] took [a taxi/NN | obj object] .",
        "[The rest/NN | nsubj person] walked .",
        ("The rest", "Five guests"),
        [("The rest", "A rest"), ("Five:nummod", "Tired:amod")],
    ),
    "apposition": (
        "[Directors/NNS | nsubj person] met .",
        "[Ada/NNP ,:punct director/NN:appos | nsubj person] spoke .",
        ("Ada , director", "Directors"),
        [("director/NN:appos", "cook/NN:appos"), ("Directors/NNS", "A director/NN")],
    ),
}
RULES = {rule.name: rule for rule in RuleSet.named("all").rules}


def test_every_published_rule_has_a_case():
    assert list(CASES) == list(RULES)
    assert [rule.number for rule in RULES.values()] == list(range(1, 18))


@pytest.mark.parametrize("name", CASES)
def test_fires(name):
    context, sentence, link, _ = CASES[name]
    assert links(name, f"{context} {sentence}") == [link]


@pytest.mark.parametrize(
    ("name", "old", "new"), [(name, *miss) for name, case in CASES.items() for miss in case[3]]
)
def test_near_miss(name, old, new):
    text = " ".join(CASES[name][:2])
    assert old in text
    assert links(name, text.replace(old, new)) == []


WINDOWS = [2, 2, None, 4, 2, 2, 2, 3, 2, 3, 2, 6, None, None, 4, 2, None]


@pytest.mark.parametrize(("name", "window"), list(zip(CASES, WINDOWS, strict=True)))
def test_window(name, window):
    context, sentence, link, _ = CASES[name]
    assert links(name, context + pause((window or 50) - 1) + sentence) == [link]
    if window is not None:
        assert links(name, context + pause(window) + sentence) == []


def test_a_number_falls_back_on_a_plural_object():
    text = (
        "[Ada/NNP | nsubj person] found [coins/NNS | obj object] . [Some/DT | nsubj object] shone ."
    )
    assert links("number", text) == [("Some", "coins")]


def test_a_comparative_falls_back_on_its_category():
    text = (
        "[A town/NN | nsubj place] had [a cook/NN | obj person] . [Others/NNS | nsubj place] won ."
    )
    assert links("comparative", text) == [("Others", "A town")]


def test_one_of():
    text = (
        "[Jurors/NNS | nsubj person 1] argued . "
        "[One/CD of:case [the jurors/NNS | nmod person 1] | nsubj person] wept ."
    )
    assert links("one", text) == [("One of the jurors", "Jurors")]


def test_a_river_has_no_mayor():
    text = "[Avon/NNP:compound River/NNP | nsubj place] rose . [The mayor/NN | nsubj person] ran ."
    assert links("public-office", text) == []


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("isnotes", [5, 1, 6, 7, 2, 3, 4, 8, 9]),
        ("bashi", [5, 1, 6, 7, 2, 3, 4, 8, 9, 10]),
        ("arrau", [5, 12, 17, 13, 6, 10, 1, 11, 16, 14, 15]),
    ],
)
def test_published_orders(name, numbers):
    assert [rule.number for rule in RuleSet.named(name).rules] == numbers


@pytest.mark.parametrize(
    "anaphor",
    [
        "[The other:amod door/NN | nsubj object]",
        "[[Ada/NNP | nmod:poss person] door/NN | nsubj object]",
        "[A door/NN | nsubj object] fell . [The door/NN | nsubj object]",
    ],
    ids=["comparative", "contains a mention", "repeats a head"],
)
def test_isnotes_exclusions(anaphor):
    text = f"[A house/NN | nsubj place] stood . {anaphor} creaked ."
    excluded = links("building-part", text)[-1]
    assert excluded[1] == "A house"
    assert excluded not in links(RuleSet.named("isnotes"), text)


def test_comparatives_reach_further_in_arrau_than_in_bashi():
    context, sentence, link, _ = CASES["comparative"]
    assert links(RuleSet.named("bashi"), context + pause(2) + sentence) == [link]
    assert links(RuleSet.named("bashi"), context + pause(5) + sentence) == []
    assert links(RuleSet.named("arrau"), context + pause(5) + sentence) == [link]
