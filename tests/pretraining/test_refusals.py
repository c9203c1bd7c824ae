"""Bad input gives one line, and nothing is written or overwritten."""

import json
import shutil

import pytest
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from tests.pretraining import fixtures
from tests.pretraining.fixtures import contents

ROWS = [fixtures.article(number) for number in range(6)]


@pytest.fixture
def refused(pretrain, tmp_path):
    def check(*settings, saying, code=1):
        before = contents(tmp_path)
        outcome = pretrain(tmp_path / "run", *settings)
        [line] = outcome.err.splitlines()
        assert (outcome.code, outcome.out) == (code, "")
        assert line.startswith("error: ")
        assert saying in line
        assert contents(tmp_path) == before

    return check


@pytest.mark.parametrize(
    ("change", "manifest", "saying"),
    [
        ({"anaphors": [], "anchors": []}, {}, "has no links"),
        ({"anaphors": [999], "anchors": [0]}, {}, "has a link outside"),
        ({"spaces": [True]}, {}, "unequal length"),
        ({"words": None}, {}, "empty cell"),
        ({}, {"format": 2}, "upgrade spanbridge"),
        ({}, {"kind": "pairs"}, "not labels"),
        ({}, {"shards": None}, "not a labelled corpus"),
        ({}, {"shards": ["gone.parquet"]}, "gone.parquet: the shard is missing or damaged"),
        ({}, {"shards": ["manifest.json"]}, "missing or damaged"),
    ],
)
def test_bad_corpora(refused, tmp_path, change, manifest, saying):
    corpus = fixtures.write_corpus(tmp_path / "c", [row | change for row in ROWS], **manifest)
    refused(f"data.corpus={corpus}", saying=saying)


def test_no_corpus_or_nothing_to_train_on(refused, tmp_path):
    refused(f"data.corpus={tmp_path / 'none'}", saying="spanbridge label")
    refused("data.held_out_share=0.9999", saying="every article is held out")


@pytest.mark.parametrize(
    "setting",
    [
        "training.step=3",
        "training.batch=0",
        "masking.rate=1.5",
        "masking.anchor_share=0",
        "encoder.layers=3",
        "encoder.frozen_layers=2",
        "data.segment_length=65",
    ],
)
def test_bad_settings_are_named(refused, setting):
    refused(setting, saying=setting.partition("=")[0], code=2)


def test_broken_encoders(refused, tiny_encoder, tmp_path):
    refused(f"encoder.name={tmp_path / 'mistyped'}", saying="mistyped: cannot be loaded")
    broken = shutil.copytree(tiny_encoder, tmp_path / "broken")
    tensors = load_file(tiny_encoder / "model.safetensors")
    del tensors["encoder.layer.0.output.dense.weight"]
    save_file(tensors, broken / "model.safetensors")
    refused(f"encoder.name={broken}", saying="output.dense.weight is missing")
    (broken / "model.safetensors").write_bytes(b"cut")
    refused(f"encoder.name={broken}", saying="cannot be loaded")


def test_a_folder_of_other_files(refused, tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "log.jsonl").write_text("mine")
    refused(saying="holds files of something else")


def test_checkpoints_that_do_not_fit(refused, pretrain, tmp_path):
    assert pretrain(tmp_path / "run").code == 0
    refused("heads.ano=false", saying="heads.ano was true, is false")
    refused(f"data.corpus={fixtures.write_corpus(tmp_path / 'c', ROWS)}", saying="data.corpus was")

    path = tmp_path / "run" / "checkpoint.safetensors"
    with safe_open(path, "pt") as file:
        header = json.loads(file.metadata()["spanbridge"])
    save_file({}, path, {"spanbridge": json.dumps(header | {"format": 2})})
    refused(saying="upgrade spanbridge")
    path.write_bytes(path.read_bytes()[:50])
    refused(saying="is damaged")


def test_divergence_writes_no_encoder(pretrain, tmp_path):
    outcome = pretrain(tmp_path, "training.learning_rate=1e30")
    assert outcome.code == 2
    assert "diverged" in outcome.err
    assert not (tmp_path / "encoder").exists()


def test_unusable_links_and_an_empty_held_out_set_are_warned_of(pretrain, tmp_path):
    far = {"words": ["a"] * 99, "spaces": [True] * 99, "anaphors": [98], "anchors": [0]}
    corpus = fixtures.write_corpus(tmp_path / "c", [row | far for row in ROWS])
    outcome = pretrain(tmp_path / "run", f"data.corpus={corpus}", "data.held_out_share=1e-9")
    assert outcome.code == 0
    assert "nothing to learn from" in outcome.err
    assert "no article is held out" in outcome.err
    assert {record["ano"] for record in fixtures.read_log(tmp_path / "run")} == {None}
