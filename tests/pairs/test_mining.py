import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spanbridge
from spanbridge.errors import ConfigError, InputError, OutputError, SpanbridgeWarning
from spanbridge.pairs import counts, pieces, store
from spanbridge.pairs.mining import ModelParser, mine
from tests.pairs import corpus
from tests.pairs.corpus import PARSER, contents, rows, totals, write_parsed, write_stories
from tests.pairs.workers import make_nothing


@pytest.fixture(scope="module")
def stories(tmp_path_factory):
    return write_stories(tmp_path_factory.mktemp("stories"), range(30))


@pytest.fixture(scope="module")
def reference(stories, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    mine([stories], folder, PARSER, shard_words=150)
    return folder


def test_counts_worked_by_hand(tmp_path):
    text = "the door of the house fell. the doors of the house fell. Peru's door stood. door."
    (tmp_path / "a.txt").write_text(text)
    found = mine([tmp_path / "a.txt"], tmp_path / "out", PARSER)
    assert vars(found) == {"documents": 1, "words": 21, "pair_uses": 3, "pairs": 2}
    assert [[tuple(row.values()) for row in table] for table in totals(tmp_path / "out")] == [
        [("door", "door", "of", "house", "house", 2), ("door", "door", "'s", "peru", "<place>", 1)],
        [("door", 4, 3), ("house", 2, 0), ("<place>", 1, 0)],
    ]
    [row] = rows(tmp_path / "out", "mined")
    spaced = zip(row["words"], row["spaces"], strict=True)
    assert "".join(word + " " * space for word, space in spaced) == text
    assert (row["id"], row["sentence_starts"], row["tags"][1]) == ("a", [0, 7, 14, 19], "NOUN")


def test_counts_do_not_depend_on_shards_or_inserts(stories, reference, tmp_path, monkeypatch):
    monkeypatch.setattr(counts, "_ROWS_AN_INSERT", 100)
    mine([stories, stories], tmp_path / "odd [name]'s *", PARSER, shard_words=400)
    assert totals(tmp_path / "odd [name]'s *") == totals(reference)


def test_workers_write_the_same_files(stories, reference, tmp_path):
    mine([stories], tmp_path, PARSER, shard_words=150, workers=2)
    assert contents(tmp_path) == contents(reference)


def test_a_killed_run_resumes_to_the_same_files(stories, reference, tmp_path):
    script = f"""
from pathlib import Path
from spanbridge.pairs.mining import ModelParser, mine
from tests.pairs.corpus import make_slow_parser as make
mine([{str(stories)!r}], Path({str(tmp_path)!r}), ModelParser("fake", make), shard_words=150)
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[2]) as run:
        while not (tmp_path / "shard-000002.parquet").exists():
            assert run.poll() is None
            time.sleep(0.01)
        run.kill()
    with pytest.raises(InputError, match="did not finish"):
        store.read_manifest(tmp_path, "mined")
    kept = len(list(tmp_path.glob("shard-*")))
    parsed = []
    counting = ModelParser("fake", lambda: lambda one: parsed.append(one.id) or corpus.parse(one))
    mine([stories], tmp_path, counting, shard_words=150)
    assert contents(tmp_path) == contents(reference)
    assert 0 < len(parsed) <= 30 - 2 * kept


def test_more_words_or_more_inputs_extend_a_folder(stories, reference, tmp_path):
    files = sorted(stories.iterdir())
    assert mine(files[10:], tmp_path, PARSER, max_words=100).documents == 2
    assert mine(files[10:], tmp_path, PARSER, max_words=100).documents == 2
    assert mine(files[10:], tmp_path, PARSER).documents == 20
    assert mine(files, tmp_path, PARSER).documents == 30
    assert totals(tmp_path) == totals(reference)


@pytest.mark.parametrize(
    "damage", [lambda good: good[:200], lambda good: good[:90] + b"\xff" * 8 + good[98:]]
)
def test_a_damaged_shard_is_named_and_replaced(stories, reference, tmp_path, damage):
    for name, content in contents(reference).items():
        (tmp_path / name).write_bytes(damage(content) if "000002" in name else content)
    with pytest.warns(SpanbridgeWarning, match=r"shard-000002\.parquet: damaged"):
        mine([stories], tmp_path, PARSER)
    assert totals(tmp_path) == totals(reference)


def test_other_settings_and_other_folders_are_refused(stories, reference, tmp_path):
    before = contents(reference)
    with pytest.raises(ConfigError, match="made with model fake, not other"):
        mine([stories], reference, ModelParser("other", corpus.make_parser))
    with pytest.raises(OutputError, match="holds other files"):
        mine([stories], stories, PARSER)
    assert contents(reference) == before
    with store.claim(tmp_path, "mined", {}), pytest.raises(OutputError, match="another run"):
        mine([stories], tmp_path, PARSER)
    (tmp_path / "settings.json").write_text(json.dumps({"format": 2, "kind": "mined"}))
    with pytest.raises(InputError, match="upgrade spanbridge"):
        mine([stories], tmp_path, PARSER)


def test_a_broken_model_does_not_spoil_the_folder(stories, tmp_path):
    with pytest.raises(spanbridge.SpanbridgeError, match="no such model"):
        mine([stories], tmp_path, ModelParser("typo", make_nothing))
    assert mine([stories], tmp_path, PARSER, max_words=1).documents == 1


def test_no_pairs_is_an_error(cli, tmp_path):
    outcome = cli("mine", write_parsed(tmp_path / "a.jsonl", "cats fell."), "-o", tmp_path / "out")
    assert outcome.code == 1
    assert (
        outcome.err.startswith("error: no noun pairs in 3 words") and outcome.err.count("\n") == 1
    )
    assert not (tmp_path / "out/pairs.parquet").exists()


def test_the_command_names_a_bad_file_and_mines_the_rest(cli, tmp_path, monkeypatch):
    class Resolver:
        def __init__(self, model, threads):
            assert (model, threads) == ("small", 1)
            self.parse = corpus.parse

    monkeypatch.setattr(spanbridge, "load", Resolver, raising=False)
    inputs = write_stories(tmp_path / "in", [1, 3])
    (inputs / "story-002.txt").write_bytes(b"%PDF-1.4\0")
    (inputs / "story-004.txt").write_text("")
    outcome = cli("mine", inputs, "-o", inputs / "out")
    assert outcome.code == 1 and "story-002.txt" in outcome.err
    (inputs / "story-002.txt").unlink()
    assert cli("mine", inputs, "-o", inputs / "out").code == 0
    assert [row["id"] for row in rows(inputs / "out", "mined")] == ["story-001", "story-003"]


def test_a_text_over_the_document_limit_is_streamed_in_pieces(tmp_path):
    paragraph = "word " * 99 + "end."
    (tmp_path / "huge.txt").write_text("\n\n".join([paragraph] * 12_000))
    found = list(pieces.read_pieces([tmp_path / "huge.txt"]))
    assert sum(piece.text.count(paragraph) for piece in found) == 12_000
    assert max(len(piece.text) for piece in found) <= pieces.PIECE_CHARACTERS
    assert [piece.id for piece in found[:3]] == ["huge", "huge#2", "huge#3"]


@given(st.lists(st.text("ab .\r\n", max_size=40)), st.integers(4, 30))
def test_pieces_lose_nothing_however_the_text_arrives(blocks, size):
    found = list(pieces.cut(blocks, size))
    assert "".join(found) == "".join(blocks)
    assert all(0 < len(piece) <= size for piece in found)
    assert found == list(pieces.cut(["".join(blocks)], size))


def test_conllu_without_document_marks_is_streamed_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "_LARGE_FILE", 0)
    monkeypatch.setattr(pieces, "_PIECE_LINES", 9)
    sentence = "1\tRain\train\tNOUN\tNN\t_\t0\troot\t_\t_\n\n"
    (tmp_path / "a.conllu").write_text(sentence * 20)
    assert [len(one.words) for one in pieces.read_pieces([tmp_path / "a.conllu"])] == [5] * 4
    (tmp_path / "a.conllu").write_text(sentence * 12 + "1\tbroken\n\n")
    with pytest.raises(InputError, match=r"a\.conllu:25: "):
        list(pieces.read_pieces([tmp_path / "a.conllu"]))
