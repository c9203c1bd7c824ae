"""A model whose encoder stays on the hub. The hub's client is replaced, so nothing is fetched."""

import shutil

import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import load_file as load_arrays
from safetensors.torch import load_file

import spanbridge
from spanbridge.cli.main import run
from spanbridge.errors import ModelError
from spanbridge.network.export import export_encoder
from spanbridge.network.resolver import Network, as_graph
from spanbridge.runtime import hub
from spanbridge.runtime.manifest import ADAPTERS, HubWeights, read_manifest
from spanbridge.runtime.model import open_model, read_encoder
from spanbridge.settings import load_config
from spanbridge.training import starting_point
from spanbridge.training.config import TrainingConfig
from tests import tiny

ADAPTED = ["encoder.frozen=false", "encoder.adapter_rank=4"]
ADAPTED += ["encoder.frozen_layers=1", "optimiser.encoder_learning_rate=1e-2"]


@pytest.fixture(scope="module")
def weights(tiny_config):
    return tiny_config.with_name("encoder") / hub.WEIGHTS


@pytest.fixture(scope="module")
def folder(tiny_config, weights, tmp_path_factory):
    output = tmp_path_factory.mktemp("hub") / "model"
    source = HubWeights("someone/tiny", "0" * 40, hub.file_sha256(weights))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(starting_point, "_hub_weights", lambda *_: source)
        options = tiny.settings(*ADAPTED, "encoder.bundle=false")
        assert run(["train", str(tiny_config), "-o", str(output), *options]) == 0
    return output


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Set what a download writes, and what it then raises."""
    monkeypatch.setenv("SPANBRIDGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)

    def set_up(content, error=None):
        def download(repository, name, revision, cache_dir):
            (cache_dir / name).write_bytes(content)
            if error:
                raise error
            return str(cache_dir / name)

        monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)

    return set_up


def cached(tmp_path):
    return [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_it_builds_the_trained_encoder_once(folder, serve, weights, tiny_config, tmp_path):
    assert (folder / ADAPTERS).exists() and not (folder / "encoder.onnx").exists()
    serve(weights.read_bytes())
    model = open_model(folder)
    encoder = starting_point.starting_point(
        load_config(TrainingConfig, tiny_config, ADAPTED)
    ).encoder
    pieces = np.array([[2, 5, 9, 6, 3]])
    untrained = as_graph(encoder.eval())(pieces=pieces)["states"]
    trained = load_file(folder / starting_point.WEIGHTS)
    starting_point.load_weights(Network(model.manifest, encoder), trained)
    expected = as_graph(encoder)(pieces=pieces)["states"]
    found = model.graphs["encoder"](pieces=pieces)["states"]
    assert np.abs(found - expected).max() < 0.1 < 0.3 < np.abs(untrained - expected).max()

    serve(b"", ConnectionError())
    tuned_on = export_encoder(encoder, model.manifest.encoder, load_arrays(folder / ADAPTERS))
    assert read_encoder(folder, model.manifest) == tuned_on
    assert len(cached(tmp_path)) == 1


@pytest.mark.parametrize(
    ("error", "raised", "phrase"),
    [
        (ConnectionError(), ModelError, "connect and run again"),
        (None, ModelError, "wrong checksum"),
        (KeyboardInterrupt(), KeyboardInterrupt, None),
    ],
)
def test_a_failed_download_leaves_no_cache(folder, serve, weights, tmp_path, error, raised, phrase):
    serve(weights.read_bytes()[:999], error)
    with pytest.raises(raised, match=phrase):
        spanbridge.load(folder)
    assert cached(tmp_path) == []


def test_a_damaged_cache_is_built_again(folder, serve, weights, tmp_path):
    serve(weights.read_bytes())
    graph = read_encoder(folder, read_manifest(folder))
    [path] = cached(tmp_path)
    path.write_bytes(graph[:500])
    assert read_encoder(folder, read_manifest(folder)) == graph == path.read_bytes()


def test_continued_training_keeps_the_adapters(cli, folder, serve, weights, tiny_config, tmp_path):
    serve(weights.read_bytes())
    pairs = [f'data.{key}=["{tiny_config.with_name("stories.jsonl")}"]' for key in ("train", "dev")]
    pairs += [f"start_from={folder}", "optimiser.epochs=1"]
    assert (
        cli("train", "configs/adapt.toml", "-o", tmp_path / "m", *tiny.settings(*pairs)).code == 0
    )
    assert (tmp_path / "m" / ADAPTERS).read_bytes() == (folder / ADAPTERS).read_bytes()


def test_a_whole_model_by_its_hub_name(tiny_model, monkeypatch, tmp_path):
    def snapshot(name, allow_patterns):
        if name != "someone/bridges":
            raise FileNotFoundError
        for path in (path for pattern in allow_patterns for path in tiny_model.glob(pattern)):
            shutil.copy(path, tmp_path)
        return str(tmp_path)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot)
    story = tiny.story(0)
    assert tiny.links_of(spanbridge.load("someone/bridges")(story.text)) == tiny.links_of(story)
    with pytest.raises(ModelError, match="check the name and the connection"):
        spanbridge.load("someone/else")
