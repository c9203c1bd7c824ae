import json
import re
from collections import Counter
from types import SimpleNamespace

import pytest

import spanbridge
from benchmarks import everyday
from spanbridge import Document, Link, Mention
from spanbridge.encoding.windows import stem
from spanbridge.formats import read_documents

CASE = everyday.Case("c", "parts", "A car hit a wall. The wheel fell off.", (18, 27), ((0, 5),))
NO_LINK = everyday.Case("n", "none", CASE.text, None, ())


def link(anaphor, antecedent):
    return Link(Mention(*anaphor, "this", 0), Mention(*antecedent, "that", 1), 0.5)


def test_the_cases_are_balanced_and_their_offsets_true():
    records = [json.loads(line) for line in everyday.CASES.read_text("utf-8").splitlines()]
    kinds = ["parts", "roles", "sets", "comparatives", "none"]
    assert Counter(record["kind"] for record in records) == dict.fromkeys(kinds, 12)
    assert len({record["text"] for record in records}) == 60
    for record in records:
        anaphor, antecedents = record["anaphor"], record["antecedents"]
        assert record["labels"] == "model-labelled"
        assert bool(anaphor) == bool(antecedents) == (record["kind"] != "none")
        for span in filter(None, [anaphor, *antecedents]):
            assert record["text"][span["start"] : span["end"]] == span["text"]
        assert all(antecedent["end"] < anaphor["start"] for antecedent in antecedents)


@pytest.mark.parametrize(
    ("case", "links", "strict", "lenient"),
    [
        (CASE, [link((18, 27), (0, 5))], True, True),
        (CASE, [link((10, 16), (0, 5)), link((18, 27), (0, 5))], False, True),
        (CASE, [link((18, 27), (10, 16))], False, False),
        (CASE, [link((22, 27), (0, 5))], False, False),
        (CASE, [], False, False),
        (NO_LINK, [], True, True),
        (NO_LINK, [link((18, 27), (0, 5))], False, False),
    ],
)
def test_criteria(case, links, strict, lenient):
    outcome = everyday.Outcome(case, tuple(links))
    assert (outcome.strict, outcome.lenient) == (strict, lenient)


def test_a_model_that_finds_nothing_is_right_only_where_there_is_nothing(monkeypatch, capsys):
    silent = SimpleNamespace(pipe=lambda texts: (Document("d", text) for text in texts))
    monkeypatch.setattr(spanbridge, "load", lambda *_, **__: silent, raising=False)
    everyday.main(["--show-errors"])
    printed = " ".join(capsys.readouterr().out.split())
    assert "none 12/12 100% 12/12 100% all 12/60 20% 12/60 20%" in printed
    assert printed.count("predicted: no link") == 48


def test_no_training_text_paraphrases_a_case_or_links_its_nouns():
    def words(text):
        return re.findall("[a-z]+", text.lower())

    def heads(anaphor, antecedent):
        return stem(words(anaphor)[-1]), stem(words(antecedent)[-1])

    corpus = list(read_documents(everyday.CASES.parents[1] / "corpus"))
    bags = [set(words(document.text)) for document in corpus]
    linked = {
        heads(link.anaphor.text, mention.text)
        for document in corpus
        for link in document.links
        for mention in document.entities[link.antecedent.entity]
        if words(link.anaphor.text) and words(mention.text)
    }
    leaked = []
    for case in everyday.read_cases():
        bag = set(words(case.text))
        similar = any(len(bag & other) / len(bag | other) > 1 / 3 for other in bags)
        spans = [(case.anaphor, antecedent) for antecedent in case.antecedents[:1]]
        pairs = {heads(*(case.text[slice(*span)] for span in pair)) for pair in spans}
        if similar or pairs & linked:
            leaked.append(case.id)
    assert leaked == []
