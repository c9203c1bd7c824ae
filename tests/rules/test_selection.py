from dataclasses import replace

from spanbridge.document import Link
from spanbridge.formats import write_documents
from spanbridge.lexicon.tables import read_rows
from spanbridge.rules import RuleSet
from spanbridge.rules.selection import RuleCounts, measure, select
from tests.rules.parses import parse


def annotated(name, notation, *links):
    document = parse(notation)
    mentions = document.mentions
    gold = tuple(Link(mentions[anaphor], mentions[antecedent]) for anaphor, antecedent in links)
    return replace(document, id=name, links=gold)


CITY = "[Peru/NNP | nsubj place] beat [Chile/NNP | obj place] . [Lima/NNP | nsubj place] sang ."
HORSES = "[Horses/NNS | nsubj animal] grazed . [A horse/NN | nsubj animal] bolted ."
REST = "[Five:nummod guests/NNS | nsubj person] left . [The rest/NN | nsubj person] stayed ."
CORPUS = [
    annotated("right", CITY, (2, 0)),
    annotated("wrong-antecedent", CITY, (2, 1)),
    annotated("no-anaphor", CITY),
    annotated("horses", HORSES, (1, 0)),
    annotated("rest", REST),
]
PAIRS = [(document, replace(document, links=())) for document in CORPUS]
POOL = RuleSet.of(["the-rest", "location", "same-head", "percentage"])


def test_measure_counts_each_rule():
    counts = measure(POOL, iter(PAIRS))
    assert counts == {
        "the-rest": RuleCounts(1, 0, 0),
        "location": RuleCounts(3, 2, 1),
        "same-head": RuleCounts(1, 1, 1),
        "percentage": RuleCounts(0, 0, 0),
    }
    assert [one.precision for one in counts.values()] == [0, 1 / 3, 1, 0]


def test_select_orders_by_precision_and_drops_what_does_not_help():
    selected = select(iter(PAIRS), POOL)
    assert selected.names == ("same-head", "location")
    assert RuleSet.of(selected.names) == selected


def test_select_drops_a_rule_that_adds_nothing_to_an_earlier_one():
    twin = replace(POOL.rules[2], name="twin")
    assert select(PAIRS, POOL.with_rule(twin)).names == ("twin", "location")


def test_nothing_is_selected_from_nothing():
    assert select([]).names == ()


def test_the_command_stores_the_selection(cli, tmp_path):
    gold = tmp_path / "gold.jsonl"
    write_documents([*CORPUS, replace(CORPUS[0], id="unparsed", syntax=None)], "json", gold)
    outcome = cli("lexicon", "--gold", gold, "--parsed", gold, "-o", tmp_path)
    assert outcome.code == 0
    assert "left out 1 of 6 documents" in outcome.err
    assert "location\t3\t2\t1\t0.333" in outcome.out
    assert read_rows(tmp_path / "default-rules.tsv") == [["same-head"], ["location"]]


def test_the_command_refuses_a_corpus_on_which_no_rule_helps(cli, tmp_path):
    gold = tmp_path / "gold.jsonl"
    write_documents(CORPUS[-1:], "json", gold)
    outcome = cli("lexicon", "--gold", gold, "-o", tmp_path)
    assert outcome.code == 1
    assert "no rule" in outcome.err
    assert not (tmp_path / "default-rules.tsv").exists()
