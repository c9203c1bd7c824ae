import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.analysis.corpus import GOLD, NEURAL, with_trees
from tests.scoring.notation import save


@pytest.fixture
def gold(tmp_path):
    return save(tmp_path / "gold.jsonl", *with_trees(GOLD))


@pytest.fixture
def predicted(tmp_path):
    return save(tmp_path / "predicted.jsonl", *NEURAL)


def test_tables_give_the_protocol_and_the_counts(cli, gold, predicted):
    result = cli("score", gold, predicted, "--intervals", "--thresholds")
    assert (result.code, result.err) == (0, "")
    page = " ".join(result.out.split())
    assert "counts pooled over 2 documents" in page
    assert "Harsh: off. Gold-coreference filter: off." in page
    assert "Recognition 60.0 60.0 60.0 3 5 5 57.1 to 66.7" in page
    assert "On recognised anaphors 66.7 2 3 50.0 to 100.0" in page
    assert "On all gold anaphors 40.0 2 5" in page
    assert "UPOS 100.0 100.0 100.0 24 24 24" in page
    assert "Expected calibration error: 0.600" in page


def test_json(cli, gold, predicted):
    options = ["--json", "--harsh", "--gold-coreference-filter", "--intervals", "--thresholds"]
    record = json.loads(cli("score", gold, predicted, *options).out)
    assert record["format"] == 1
    assert record["protocol"]["harsh"] is record["protocol"]["gold_coreference_filter"] is True
    assert record["resolution"] == pytest.approx(
        {"precision": 50, "recall": 40, "f1": 400 / 9, "correct": 2, "predicted": 4, "gold": 5}
    )
    assert record["filtered"] == 1
    assert record["intervals"]["resolution"] == pytest.approx([100 / 3, 200 / 3])
    assert record["thresholds"][0]["resolution"] == record["resolution"]


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        (NEURAL[:1], "no prediction for 1 of 2 gold documents: GUM_news_town"),
        (NEURAL + NEURAL[:1], "GUM_fiction_house is in the predictions twice"),
        ([NEURAL[0], replace(NEURAL[0], id="GUM_news_town")], "GUM_news_town: the texts differ"),
    ],
)
def test_predictions_for_other_documents_are_refused(cli, gold, tmp_path, documents, message):
    result = cli("score", gold, save(tmp_path / "bad.jsonl", *documents))
    assert (result.code, result.out) == (1, "")
    assert "bad.jsonl: " in result.err
    assert message in result.err
    assert result.err.count("\n") == 1


def test_plain_text_on_either_side_is_refused(cli, gold, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("The door -> A house")
    for arguments, message in (((gold, notes), "bare text"), ((notes, gold), "no mentions")):
        result = cli("score", *arguments)
        assert result.code == 1
        assert "notes.txt: " in result.err
        assert message in result.err


def test_the_wrong_format_is_refused(cli, gold):
    result = cli("score", gold, gold, "--from", "webanno")
    assert (result.code, result.out) == (1, "")


def test_a_zero_for_want_of_links_is_not_silent(cli, gold, tmp_path):
    unlinked = save(tmp_path / "unlinked.jsonl", *(replace(one, links=()) for one in GOLD))
    assert (
        "the predictions have no bridging links" in cli("score", gold, unlinked, "--thresholds").err
    )
    assert "the gold has no bridging links" in cli("score", unlinked, gold, "--intervals").err


def test_gumbridge_dev_against_itself_is_100(cli, data):
    dev = data / "gumbridge" / "dev"
    record = json.loads(cli("score", dev, dev, "--json").out)
    assert record["recognition"]["gold"] == 698
    names = ["recognition", "recognition_strings", "resolution", "resolution_mention", "subtypes"]
    assert {record[name]["f1"] for name in (*names, "mentions")} == {100}
    assert record["conll_f1"] == record["coreference_with_singletons"]["conll_f1"] == 100


def test_the_string_protocol_reproduces_the_language_models_scores(data):
    script = Path(__file__).parents[2] / "benchmarks" / "language_models.py"
    printed = subprocess.run([sys.executable, script, "--json"], capture_output=True, check=True)
    systems = json.loads(printed.stdout)["systems"]
    assert [round(system["f1"], 1) for system in systems.values()] == [46.2, 41.0, 19.3, 16.9]
