import json
from collections import Counter
from types import SimpleNamespace

import pytest

import spanbridge
from benchmarks import everyday
from spanbridge import Document, Link, Mention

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
