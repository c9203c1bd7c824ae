import json
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanbridge.document import Link
from spanbridge.pairs import pair_sets
from spanbridge.pairs.conceptnet import ConceptNet
from spanbridge.pairs.labeller import link_nouns
from spanbridge.pairs.mining import mine
from spanbridge.pairs.shards import MINED_SCHEMA, mined_row
from tests.pairs.corpus import PARSER, contents, parse, rows, write_parsed, write_stories

TEXT = "door. house. lid. door. jar. door. lid."


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    """A mined folder with door -> house twice and door -> jar once, and ConceptNet's lid - jar."""
    folder = tmp_path_factory.mktemp("known")
    text = "door of house. door of house. jar's door. page of book. page of book."
    mine([write_parsed(folder / "pairs.jsonl", text)], folder / "mined")
    (folder / "edges.tsv").write_text("PartOf\tlid\tjar\n")
    write_parsed(folder / "text.jsonl", TEXT)
    return folder


@pytest.fixture
def label_text(cli, known, tmp_path):
    def call(*options):
        inputs = [known / "text.jsonl", "--pairs", known / "mined"]
        return cli("label", *inputs, "-o", tmp_path / "labels", *options)

    return call


def links(folder):
    [row] = rows(folder, "labels")
    return list(zip(row["anaphors"], row["anchors"], strict=True))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        # The first door precedes the house, and the last is four sentences after it.
        (["--source", "mined"], [(6, 2), (10, 8)]),
        (["--source", "conceptnet"], [(8, 4), (12, 8)]),
        ([], [(6, 2), (8, 4), (10, 8), (12, 8)]),
        (["--source", "mined", "--min-count", 2], [(6, 2)]),
        (["--source", "mined", "--min-association", 1.5], [(6, 2)]),
    ],
)
def test_links_worked_by_hand(label_text, known, tmp_path, options, expected):
    assert label_text("--conceptnet", known / "edges.tsv", *options).code == 0
    assert links(tmp_path / "labels") == expected


def test_the_manifest_and_the_statistics(label_text, known, tmp_path):
    outcome = label_text("--conceptnet", known / "edges.tsv")
    manifest = json.loads((tmp_path / "labels/manifest.json").read_text())
    assert (manifest["format"], manifest["kind"], manifest["links"]) == (1, "labels", 4)
    assert manifest["sources"] == {
        "mined": {"pairs": 3, "links": 2},
        "conceptnet": {"pairs": 1, "links": 2},
    }
    assert outcome.out.splitlines()[1].split() == ["mined", "3", "2"]
    [row] = rows(tmp_path / "labels", "labels")
    assert list(row) == ["id", "words", "spaces", "sentence_starts", "anaphors", "anchors"]
    assert (row["words"][:2], row["spaces"][:2]) == (["door", "."], [False, True])


def test_auto_takes_the_source_that_is_best_on_dev(label_text, known, tmp_path):
    gold = parse("house. jar. lid. door.")
    gold = replace(gold, links=(Link(gold.mentions[2], gold.mentions[1]),))
    dev = write_parsed(tmp_path / "dev.jsonl", gold)
    outcome = label_text("--conceptnet", known / "edges.tsv", "--dev", dev)
    assert "mined 0.00, conceptnet 100.00, both 66.67; used conceptnet" in outcome.out
    assert links(tmp_path / "labels") == [(8, 4), (12, 8)]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--min-count", 9], 1, "no noun pairs to label with"),
        (["--min-count", 2], 2, "was made with min_count 1, not 2"),
        (["--source", "both"], 2, "add --conceptnet"),
        (["--relations", "IsA"], 2, "add --conceptnet"),
        (["--conceptnet", "absent.tsv"], 1, "absent.tsv: No such file"),
    ],
)
def test_a_refusal_is_one_line_and_overwrites_nothing(label_text, tmp_path, options, code, message):
    label_text()
    before = contents(tmp_path / "labels")
    outcome = label_text(*options)
    assert (outcome.code, outcome.err.count("\n")) == (code, 1) and message in outcome.err
    assert contents(tmp_path / "labels") == before


def test_a_corpus_without_pairs_or_links_writes_no_labels(cli, known, tmp_path):
    plain, out = write_parsed(tmp_path / "plain.jsonl", "cats fell."), tmp_path / "labels"
    assert "no noun pairs in 3 words" in cli("label", plain, "-o", out).err
    assert not out.exists()
    assert "link no nouns" in cli("label", plain, "--pairs", known / "mined", "-o", out).err
    assert list(contents(out)) == ["settings.json"]


def test_raw_text_is_sent_to_mine(cli, tmp_path):
    outcome = cli("label", write_stories(tmp_path / "raw", [1]), "-o", tmp_path / "labels")
    assert outcome.code == 1 and "story-001.txt" in outcome.err and "spanbridge mine" in outcome.err


def test_resuming_workers_and_damage(cli, tmp_path):
    mined, out = tmp_path / "mined", tmp_path / "labels"
    mine([write_stories(tmp_path / "raw", range(8))], mined, PARSER, shard_words=100)
    assert cli("label", mined, "-o", out).code == 0
    whole = contents(out)
    lost, damaged, kept, *_ = sorted(out.glob("*.parquet"))
    lost.unlink()
    damaged.write_bytes(b"PAR1")
    (out / "manifest.json").unlink()
    inode = kept.stat().st_ino
    outcome = cli("label", mined, "-o", out, "--workers", 2)
    assert outcome.code == 0 and f"{damaged.name}: damaged" in outcome.err
    assert contents(out) == whole and kept.stat().st_ino == inode

    (mined / "shard-000002.parquet").write_bytes(b"PAR1")
    outcome = cli("label", mined, "-o", tmp_path / "rest")
    assert outcome.code == 1 and "shard-000002.parquet: damaged" in outcome.err
    assert len(rows(tmp_path / "rest", "labels")) == 6


@given(
    st.lists(
        st.lists(st.sampled_from(["jar", "lid", "cat", "fell", "."]), max_size=25), min_size=1
    ),
    st.integers(1, 40),
)
def test_links_equal_those_of_a_plain_double_loop(texts, candidates_at_once):
    graph = ConceptNet(("jar", "lid"), {"HasA": np.array([[0, 1]])}, 1, 0)
    documents = [parse(" ".join(words)) for words in texts]
    table = pa.Table.from_pylist(list(map(mined_row, documents)), MINED_SCHEMA)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pair_sets, "_CANDIDATES_AT_ONCE", candidates_at_once)
        labelled, _ = link_nouns(table, {"all": pair_sets.conceptnet_pairs(graph, ["HasA"])})
    for document, row in zip(documents, labelled.to_pylist(), strict=True):
        words, sentence = document.words, document.sentence_of_token
        assert list(zip(row["anaphors"], row["anchors"], strict=True)) == [
            (later, earlier)
            for later in range(len(words))
            for earlier in range(later)
            if {words[later], words[earlier]} == {"jar", "lid"}
            and sentence[later] - sentence[earlier] <= 2
        ]
