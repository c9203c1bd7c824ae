import pickle
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanbridge.document import Document, Link, Mention, Syntax
from spanbridge.errors import ConfigError, InputError
from spanbridge.rules import RULESETS, Proposal, Rule, RuleSet
from spanbridge.rules.discourse import REACH
from spanbridge.rules.knowledge import Knowledge
from spanbridge.rules.ruleset import BUILT_IN
from tests.rules.parses import SmallAssociations, links, parse

HOUSE = (
    "[We/PRP | nsubj person] walked to:case [the house/NN | obl place] . "
    "[The door/NN | nsubj object] opened ."
)


def is_door(phrase, discourse):
    return phrase.lemma == "door"


def closest_person(anaphor, window):
    return next((phrase for phrase in window if phrase.type == "person"), None)


OWN = Rule("own-door", is_door, closest_person, window=1)


@pytest.mark.parametrize("name", RULESETS)
def test_each_set_links_the_door_to_the_house(name):
    assert links(RuleSet.named(name), HOUSE) == [("The door", "the house")]


def test_the_default_set_works_from_packaged_tables_alone():
    [proposal] = RuleSet.named("default").propose(parse(HOUSE))
    assert (proposal.anaphor, proposal.antecedent) == (2, 1)


def test_names_give_the_default_set_back():
    default = RuleSet.named("default")
    assert RuleSet.of(default.names) == default


def test_the_first_rule_to_fire_wins():
    base, document = RuleSet.of(["meronym"]), parse(HOUSE)
    assert base.with_rule(OWN).propose(document) == [Proposal(2, 0, "own-door")]
    assert base.with_rule(OWN, position=1).propose(document) == [Proposal(2, 1, "meronym")]
    assert base.names == ("meronym",)


def test_a_rule_that_finds_no_antecedent_gives_way_but_keeps_its_category():
    ruleset, document = RuleSet.of(["meronym"]).with_rule(replace(OWN, window=0)), parse(HOUSE)
    assert ruleset.propose(document) == [Proposal(2, 1, "meronym")]
    assert ruleset.categories(document) == [None, "meronym", "own-door"]


def test_a_coreferent_mention_is_no_anaphor():
    text = "[It/PRP | nsubj object 1] stuck . " + HOUSE.replace("object", "object 1")
    assert links("meronym", text) == []


def test_links_are_not_read():
    document = parse(HOUSE)
    misleading = replace(document, links=(Link(document.mentions[2], document.mentions[0]),))
    assert links("meronym", misleading) == [("The door", "the house")]


def test_clausal_markables_are_skipped_but_counted_in_positions():
    document = parse(HOUSE)
    we, house, door = document.mentions
    ruleset = RuleSet.of(["meronym"])
    skipped = replace(document, mentions=(replace(we, clausal=True), house, door))
    assert ruleset.propose(skipped) == [Proposal(2, 1, "meronym")]
    assert ruleset.propose(replace(document, mentions=(replace(house, clausal=True), door))) == []


def test_pickles_with_a_rule_of_ones_own():
    ruleset = RuleSet(BUILT_IN).with_rule(OWN)
    assert pickle.loads(pickle.dumps(ruleset)) == ruleset


def test_a_search_looks_at_a_bounded_number_of_mentions():
    sizes = []
    counting = Rule("count", is_door, lambda _, window: sizes.append(len(list(window))), None)
    RuleSet((counting,)).propose(parse("See " + "[door/NN | obj object] " * 400 + "."))
    assert sizes[:3] == [0, 1, 2]
    assert max(sizes) == REACH


def test_unbounded_windows_reach_past_that_bound():
    filler = "See " + "[it/PRP | obj object] " * 2 * REACH + "."
    text = f"[Peru/NNP | nsubj place] won . {filler} [Lima/NNP | nsubj place] sang ."
    assert links("location", text) == [("Lima", "Peru")]


def test_the_ratio_threshold_follows_the_scale_of_the_counts():
    for scale in (1.0, 0.3):
        knowledge = Knowledge(SmallAssociations(scale))
        assert knowledge.takes_arguments("resident")
        assert not knowledge.takes_arguments("child")
        assert not knowledge.takes_arguments("unheard")


def test_an_empty_document_has_no_proposals():
    assert RuleSet.named("default").propose(Document("empty", "")) == []
    assert RuleSet.named("default").categories(Document("empty", "")) == []


def test_mentions_without_syntax_are_refused():
    with pytest.raises(InputError, match="test: the rules need syntax"):
        RuleSet.named("default").propose(replace(parse(HOUSE), syntax=None))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: RuleSet.named("isnote"), "did you mean 'isnotes'"),
        (lambda: RuleSet.of(["meronyms"]), "did you mean 'meronym'"),
        (lambda: RuleSet((OWN,)).with_rule(OWN), "two rules are named own-door"),
        (lambda: replace(OWN, name="two words"), "cannot name a rule"),
        (lambda: replace(OWN, window=-1), "window is negative"),
        (
            lambda: links(RuleSet((replace(OWN, antecedent=lambda self, _: self),)), HOUSE),
            "does not precede",
        ),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ConfigError, match=message):
        mistake()


WORDS = "the other others one door house 1920s 1923 % of rest mayor Lyon France today May than"
TAGS = [("NOUN", "NN"), ("NOUN", "NNS"), ("PROPN", "NNP"), ("NUM", "CD"), ("ADJ", "JJR")]
RELATIONS = "nsubj obj det amod compound nmod nmod:poss nummod case appos acl:relcl"


@st.composite
def garbled_documents(draw):
    """What a bad parser might give: cycles, crossing mentions, mentions across sentences."""
    words = draw(st.lists(st.sampled_from(WORDS.split()), min_size=2, max_size=25))
    size = len(words)

    def column(values):
        return tuple(draw(st.lists(values, min_size=size, max_size=size)))

    starts = [sum(len(word) + 1 for word in words[:at]) for at in range(size)]
    tokens = tuple((start, start + len(word)) for start, word in zip(starts, words, strict=True))
    text, cut = " ".join(words), draw(st.integers(1, size - 1))
    spans = {
        (tokens[first][0], tokens[min(first + more, size - 1)][1])
        for first, more in zip(
            column(st.integers(0, size - 1)), column(st.integers(0, 3)), strict=True
        )
    }
    types = column(st.sampled_from([None, "time", "place", "person"]))
    entities = column(st.integers(0, size))
    mentions = tuple(
        Mention(start, end, text[start:end], entities[at], types[at])
        for at, (start, end) in enumerate(sorted(spans))
    )
    upos, xpos = zip(*column(st.sampled_from(TAGS)), strict=True)
    heads, relations = column(st.integers(-1, size - 1)), column(st.sampled_from(RELATIONS.split()))
    syntax = Syntax(upos, xpos, heads, relations)
    return Document("garbled", text, tokens, ((0, cut), (cut, size)), mentions, (), syntax)


@given(garbled_documents())
def test_any_parse_gives_well_formed_proposals(document):
    for rule in (*BUILT_IN, *RuleSet.named("isnotes").rules):
        ruleset = RuleSet((rule,)).with_associations(SmallAssociations())
        categories = ruleset.categories(document)
        for proposal in ruleset.propose(document):
            anaphor = document.mentions[proposal.anaphor]
            antecedent = document.mentions[proposal.antecedent]
            assert antecedent.end <= anaphor.start
            assert antecedent.entity != anaphor.entity
            assert categories[proposal.anaphor] == rule.name
