"""The shipped configurations load, and the papers' run on a tiny encoder in SpanBERT's place."""

from dataclasses import replace
from pathlib import Path

import pytest

import spanbridge
from spanbridge.runtime.manifest import read_manifest
from spanbridge.settings import load_config
from spanbridge.training.config import TrainingConfig
from spanbridge.training.crossval.search import list_settings, with_setting
from tests import tiny

FOLDER = Path(__file__).parents[2] / "configs"
PAPERS = [FOLDER / "k21.toml", *sorted(FOLDER.glob("k23/*.toml"))]


@pytest.mark.parametrize("path", sorted({*FOLDER.glob("*.toml"), *PAPERS}), ids=lambda p: p.stem)
def test_it_loads_with_its_grid(path):
    config = load_config(TrainingConfig, path)
    for setting in list_settings(config.search, 5):
        assert with_setting(config, setting).data == config.data


@pytest.mark.parametrize("path", PAPERS, ids=lambda path: path.stem)
def test_a_papers_system_trains_on_a_corpus_without_syntax(cli, tiny_config, tmp_path, path):
    stories = [replace(tiny.story(number), syntax=None) for number in range(6)]
    corpus = tiny.write_stories(tmp_path / "corpus.jsonl", stories)
    encoder = tiny_config.with_name("encoder")
    pairs = [f'data.{split}=["{corpus}"]' for split in ("train", "dev")]
    pairs += [f"encoder.{key}={encoder}" for key in ("name", "tokenizer")]
    pairs += ["encoder.window=32", "encoder.layers=[2]", "optimiser.epochs=1", "network.width=32"]
    outcome = cli("train", path, "-o", tmp_path / "m", *tiny.settings(*pairs))
    assert outcome.code == 0, outcome.err
    config, manifest = load_config(TrainingConfig, path), read_manifest(tmp_path / "m")
    assert manifest.resolver == config.resolver
    assert manifest.hybrid.training_alpha == config.hybrid.training_alpha
    assert manifest.hybrid.published == config.hybrid.ruleset.replace("none", "")
    resolved = spanbridge.load(tmp_path / "m")(stories[0].passage(mentions=True))
    assert len(resolved.mentions) == 6
    assert bool(resolved.syntax) == bool(config.data.parser)
