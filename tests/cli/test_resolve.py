import gzip
import json
import signal
import subprocess
import sys
import time

import pytest

from tests import tiny
from tests.tiny import assert_one_line

HOUSE = "We walked up to the café. The door was open."
COMMAND = [sys.executable, "-m", "spanbridge", "resolve"]


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text(HOUSE, encoding="utf-8")
    return path


def links(line):
    record = json.loads(line)
    texts = [mention["text"] for mention in record["mentions"]]
    return [(texts[link["anaphor"]], texts[link["antecedent"]]) for link in record["links"]]


def test_standard_input_to_a_listing():
    done = subprocess.run(COMMAND, input=HOUSE.encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert any(b"The door" in line and b"the caf" in line for line in done.stdout.splitlines())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "gzip"])
def test_every_encoding_gives_the_same_links(cli, notes, encoding):
    if encoding == "gzip":
        notes = notes.with_suffix(".txt.gz")
    notes.write_bytes(
        gzip.compress(HOUSE.encode()) if encoding == "gzip" else HOUSE.encode(encoding)
    )
    outcome = cli("resolve", notes, "--to", "json")
    assert links(outcome.out) == [("The door", "the café")]
    assert (json.loads(outcome.out)["id"], json.loads(outcome.out)["text"]) == ("notes", HOUSE)
    assert "1252" in outcome.err or encoding != "cp1252"


def test_an_empty_file_gives_an_empty_result(cli, notes):
    notes.write_text("")
    outcome = cli("resolve", notes, "--to", "json")
    assert (outcome.code, links(outcome.out)) == (0, [])


def test_two_workers_give_the_output_of_one(cli, tiny_config, monkeypatch):
    monkeypatch.setattr("spanbridge.cli.resolve.BATCH_CHARACTERS", 200)
    command = ["resolve", tiny_config.with_name("stories.jsonl"), "--to", "json"]
    alone = cli(*command)
    assert len(alone.out.splitlines()) == 20
    assert cli(*command, "--workers", 2) == alone


def test_gold_mentions_take_spans_and_nothing_else(cli, tmp_path):
    gold = tiny.story(0)
    stories = tiny.write_stories(tmp_path / "gold.jsonl", [gold])
    record = json.loads(stories.read_text()) | {"links": []}
    for mention in record["mentions"]:
        mention |= {"entity": 0, "type": "time"}
    (tmp_path / "scrambled.jsonl").write_text(json.dumps(record))
    first, second = (
        cli("resolve", path, "--mentions", "gold", "--to", "json").out
        for path in (stories, tmp_path / "scrambled.jsonl")
    )
    assert first == second
    assert [m["text"] for m in json.loads(first)["mentions"]] == [m.text for m in gold.mentions]


def test_rules_can_read_the_inputs_syntax(cli, tmp_path):
    stories = tiny.write_stories(tmp_path / "gold.jsonl", [tiny.story(0)])
    found = cli("resolve", stories, "--syntax", "input", "--resolver", "rules", "--to", "json").out
    assert json.loads(found)["syntax"] == json.loads(stories.read_text())["syntax"]


def test_one_bad_file_among_many(cli, notes, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"%PDF-1.7\n\0\0")
    outcome = cli("resolve", tmp_path, "--to", "json")
    assert (outcome.code, links(outcome.out)) == (1, [("The door", "the café")])
    assert "a.txt" in outcome.err and "PDF" in outcome.err


@pytest.mark.parametrize(
    ("options", "code", "phrase"),
    [
        (["--threshold", "2"], 2, "--threshold"),
        (["--resolver", "best"], 2, "--resolver"),
        (["--to", "xml"], 2, "cannot write the format"),
        (["--mentions", "gold"], 1, "has no mentions"),
        (["--syntax", "input"], 1, "has no syntax"),
        (["--max-characters", "10"], 1, "--max-characters"),
        (["--from", "json"], 1, "notes.txt"),
    ],
)
def test_a_refusal_is_one_line_and_no_output(cli, notes, tmp_path, options, code, phrase):
    assert_one_line(cli("resolve", notes, "-o", tmp_path / "out.jsonl", *options), code, phrase)
    assert list(tmp_path.iterdir()) == [notes]


def test_an_input_is_never_overwritten(cli, notes):
    assert cli("resolve", notes, "-o", notes).code != 0
    assert notes.read_text(encoding="utf-8") == HOUSE


def test_a_kill_leaves_no_output(tmp_path):
    process = subprocess.Popen(
        [*COMMAND, "-o", tmp_path / "out.jsonl"], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    )
    while process.poll() is None and not any(tmp_path.iterdir()):
        time.sleep(0.05)
    process.send_signal(signal.SIGTERM)
    assert process.wait(timeout=60) == 130
    assert b"Traceback" not in process.communicate()[1]
    assert list(tmp_path.iterdir()) == []


def test_a_closed_pipe_is_quiet(notes):
    process = subprocess.Popen([*COMMAND, notes], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_every_command_has_help_with_examples(cli):
    from spanbridge.cli.main import COMMANDS

    for name in COMMANDS:
        assert name in cli("--help").out
        assert f"spanbridge {name} " in cli(name, "--help").out.partition("Example")[2]
