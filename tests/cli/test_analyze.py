import json

import pytest

from tests.analysis.corpus import GOLD, NEURAL, RULES
from tests.scoring.notation import save


@pytest.fixture
def files(tmp_path):
    corpora = {"gold": GOLD, "rules": RULES, "neural": NEURAL}
    return [save(tmp_path / f"{name}.jsonl", *documents) for name, documents in corpora.items()]


def test_the_terminal_gets_every_table(cli, files):
    result = cli("analyze", *files)
    assert (result.code, result.err) == (0, "")
    page = " ".join(result.out.split())
    for title in ("Paired bootstrap", "By rule category", "By genre", "By subtype", "By distance"):
        assert title in page
    assert "rules 5 4 75.0 60.0 66.7" in page
    assert "All 5 20.0 40.0 40.0 20.0 20.0 20.0" in page
    assert 'likes [the old pier] . (predicted "Peru"; gold "ports")' in page


def test_json_with_systems_chosen_by_option(cli, files):
    gold, rules, neural = files
    options = ["--rules", "a", "--neural", "b", "--ruleset", "arrau", "--to", "json"]
    record = json.loads(cli("analyze", gold, f"a={rules}", f"b={neural}", *options).out)
    assert record["format"] == 1
    assert record["overall"]["b"]["resolution"]["f1"] == 40
    assert record["overlap"]["categories"]["All"]["recognition"]["model_only"] == 2
    mentions = {name: row["gold_mentions"] for name, row in record["categories"].items()}
    assert sum(mentions.values()) == 9
    assert 0 < mentions["Other"] < 9


def test_the_suffix_chooses_markdown(cli, files, tmp_path):
    result = cli("analyze", *files, "-o", tmp_path / "analysis.md")
    assert (result.code, result.out) == (0, "")
    assert "## Overall\n\n| System | Anaphors |" in (tmp_path / "analysis.md").read_text()


def test_an_input_is_never_overwritten(cli, files):
    before = files[1].read_bytes()
    result = cli("analyze", *files, "-o", files[1])
    assert (result.code, files[1].read_bytes()) == (1, before)
    assert "is also an input" in result.err


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (["--neural", "bert"], "no system is named 'bert'"),
        (["--ruleset", "gum"], "gum"),
        (["--genre-pattern", "("], "genre pattern"),
        (["rules=other.jsonl"], "two systems are named 'rules'"),
        (["sieve="], "NAME=PREDICTED"),
    ],
)
def test_bad_usage(cli, files, extra, message):
    result = cli("analyze", *files, *extra)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_a_system_with_a_missing_document_is_named(cli, files, tmp_path):
    result = cli("analyze", *files, save(tmp_path / "short.jsonl", NEURAL[0]))
    assert result.code == 1
    assert "short.jsonl: no prediction for 1 of 2" in result.err
