import dataclasses
import json
import re

import pytest

import spanbridge
from spanbridge.formats import write_documents
from tests.view.samples import GOLD, PREDICTED, TEXT


def shown(markup):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', markup)[1])["documents"]


@pytest.fixture(autouse=True)
def loads(tmp_path, monkeypatch):
    """Writes the inputs, and lists the arguments of each load of a stand-in model."""
    monkeypatch.chdir(tmp_path)
    write_documents([PREDICTED], "json", tmp_path / "links.jsonl")
    write_documents([GOLD], "json", tmp_path / "gold.jsonl")
    (tmp_path / "raw.txt").write_text(TEXT, encoding="utf-8")
    calls = []

    def load(model, **settings):
        calls.append((model, settings))
        return lambda passage: dataclasses.replace(PREDICTED, id=passage.id)

    monkeypatch.setattr(spanbridge, "load", load, raising=False)
    return calls


def test_annotated_input_needs_no_model(cli, tmp_path, loads):
    outcome = cli("view", "links.jsonl", "-o", "page.html")
    assert (outcome.code, outcome.out, outcome.err, loads) == (0, "", "", [])
    [document] = shown((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert [link["score"] for link in document["links"]] == [0.9, 0.3, 0.2, 0.6]


def test_raw_text_is_resolved_with_one_load_and_compared(cli, tmp_path, loads):
    (tmp_path / "copy.txt").write_text(TEXT, encoding="utf-8")
    options = ["--model", "base", "--resolver", "rules", "--threshold", "0.1"]
    outcome = cli("view", "raw.txt", "links.jsonl", "copy.txt", "--gold", "gold.jsonl", *options)
    assert loads == [("base", {"resolver": "rules", "threshold": 0.1})]
    firsts = [(each["id"], each["links"][0]["kind"]) for each in shown(outcome.out)]
    assert firsts == [("raw", "right"), ("walk", "right"), ("copy", "right")]


def test_an_empty_file_gives_an_empty_page(cli, tmp_path):
    (tmp_path / "empty.txt").touch()
    outcome = cli("view", "empty.txt")
    assert (outcome.code, shown(outcome.out)[0]["pieces"]) == (0, [])


def test_one_bad_file_is_named_and_the_rest_are_shown(cli, tmp_path):
    outcome = cli("view", "absent.txt", "links.jsonl", "-o", "page.html")
    assert outcome.code == 1 and "absent.txt" in outcome.err
    assert len(shown((tmp_path / "page.html").read_text(encoding="utf-8"))) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt", "-o", "page.html"], "absent.txt"),
        (["links.jsonl", "--gold", "absent.jsonl", "-o", "page.html"], "absent.jsonl"),
        (["links.jsonl", "--gold", "raw.txt", "-o", "page.html"], "raw.txt: the gold has no"),
        (["links.jsonl", "-o", "links.jsonl"], "input"),
        (["links.jsonl", "--gold", "gold.jsonl", "-o", "gold.jsonl"], "input"),
        (["raw.txt", "--threshold", "2", "-o", "page.html"], "--threshold"),
    ],
)
def test_a_fault_is_one_line_and_changes_no_file(cli, tmp_path, arguments, message):
    (tmp_path / "page.html").write_text("old")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    outcome = cli("view", *arguments)
    assert outcome.code and message in outcome.err and outcome.err.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
