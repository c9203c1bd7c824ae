import io
import json
import sys
from dataclasses import replace

import pytest

from spanbridge.formats import read_documents, write_documents
from tests.formats.samples import house, parsed_house


def test_standard_input_to_standard_output(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"A house.\r\n")))
    outcome = cli("convert", "--to", "json")
    assert (outcome.code, outcome.err, json.loads(outcome.out)["text"]) == (0, "", "A house.\r\n")


def test_syntax_is_overlaid_and_the_name_picks_the_format(cli, tmp_path):
    links, trees, both = tmp_path / "a.jsonl", tmp_path / "b.conllu", tmp_path / "c.jsonl.gz"
    write_documents([house()], "json", links)
    write_documents([replace(parsed_house(), mentions=(), links=())], "conllu", trees)
    assert cli("convert", links, "--syntax", trees, "-o", both).code == 0
    assert list(read_documents(both)) == [parsed_house()]


def test_one_bad_file_is_named_and_the_rest_are_done(cli, tmp_path):
    for name, content in {"a.txt": "One.", "b.txt": "%PDF-1.4", "c.txt": "Three."}.items():
        (tmp_path / name).write_text(content)
    outcome = cli("convert", tmp_path, "-o", tmp_path / "out.jsonl")
    assert outcome.code == 1
    assert outcome.err.startswith(f"error: {tmp_path / 'b.txt'}: is a PDF")
    assert outcome.err.count("\n") == 1
    assert [document.id for document in read_documents(tmp_path / "out.jsonl")] == ["a", "c"]


def test_only_bad_files_leave_the_old_output(cli, tmp_path):
    (tmp_path / "out.jsonl").write_text("old")
    assert cli("convert", tmp_path / "missing.txt", "-o", tmp_path / "out.jsonl").code == 1
    assert (tmp_path / "out.jsonl").read_text() == "old"


def test_a_bad_syntax_path_writes_nothing(cli, tmp_path):
    (tmp_path / "a.txt").write_text("One.")
    outcome = cli("convert", tmp_path / "a.txt", "--syntax", tmp_path / "no", "--to", "json")
    assert (outcome.code, outcome.out) == (1, "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "with --to"),
        (["--to", "mmax"], "cannot write the format 'mmax'"),
        (["--to", "json", "--from", "csv"], "cannot read the format 'csv'"),
        (["--to", "json", "--encoding", "klingon"], "unknown encoding"),
        (["--to", "json", "--max-characters", "0"], "--max-characters"),
    ],
)
def test_bad_usage_is_one_line_and_exit_2(cli, options, message):
    outcome = cli("convert", "a.txt", *options)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
