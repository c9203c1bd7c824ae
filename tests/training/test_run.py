import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import spanbridge
from spanbridge.formats import read_documents
from spanbridge.network.resolver import Network
from spanbridge.runtime.manifest import read_manifest
from spanbridge.runtime.model import open_model
from spanbridge.scoring import score
from spanbridge.settings import load_config
from spanbridge.training import loop, schedule
from spanbridge.training.config import TrainingConfig
from spanbridge.training.starting_point import WEIGHTS, load_weights, starting_point
from tests import tiny
from tests.tiny import assert_one_line, settings, story

STORIES = [story(number) for number in range(20)]


@pytest.fixture
def train(cli, tiny_config):
    return lambda folder, *pairs: cli("train", tiny_config, "-o", folder, *settings(*pairs))


def raw(resolver):
    return list(resolver.pipe(spanbridge.Passage(each.text, each.id) for each in STORIES))


def test_the_exported_model_has_overfitted_every_task(tiny_model):
    report = score(STORIES, raw(spanbridge.load(tiny_model, resolver="neural")))
    assert report.resolution.f1 == report.mentions.f1 == report.subtypes.f1 == 100
    assert report.conll_f1 == report.syntax.upos == report.syntax.las == 100
    record = read_manifest(tiny_model).training
    assert [epoch["epoch"] for epoch in record["epochs"]] == list(range(1, 21))
    assert record["epochs"][0]["dev"]["resolution"] < 100
    assert str(tiny_model) not in json.dumps(record)


def test_onnx_agrees_with_pytorch(tiny_model, tiny_config):
    exported = open_model(tiny_model)
    config = load_config(TrainingConfig, tiny_config, ["encoder.frozen=false"])
    network = Network(exported.manifest, starting_point(config).encoder).eval()
    load_weights(network, load_file(tiny_model / WEIGHTS))
    compared = set()

    def both(name, reference):
        def run(**inputs):
            ours, theirs = exported.graphs[name](**inputs), reference(**inputs)
            tolerance = 0.15 if name == "encoder" else 1e-3
            for key, value in theirs.items():
                np.testing.assert_allclose(ours[key], value, atol=tolerance, rtol=1e-3)
            compared.add(name)
            return theirs

        return run

    graphs = {name: both(name, graph) for name, graph in network.graphs().items()}
    in_torch = raw(spanbridge.Resolver(replace(exported, graphs=graphs)))
    assert compared == set(exported.graphs)
    for ours, theirs in zip(raw(spanbridge.Resolver(exported)), in_torch, strict=True):
        assert (tiny.links_of(ours), ours.mentions) == (tiny.links_of(theirs), theirs.mentions)


@pytest.mark.parametrize("variant", ["encoder.frozen=false", "optimiser.averaging=0.9"])
def test_a_killed_run_resumes_to_the_same_weights(train, tmp_path, monkeypatch, variant):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(schedule, "GROUP_STEPS", 3)
    assert train(tmp_path / "whole", variant).code == 0
    update = loop.Trainer._update

    def dying(trainer, done):
        if trainer.progress.step == 14:
            raise KeyboardInterrupt
        update(trainer, done)

    with monkeypatch.context() as patch:
        patch.setattr(loop.Trainer, "_update", dying)
        assert train(tmp_path / "broken", variant).code == 130
    assert not (tmp_path / "broken" / "manifest.json").exists()
    assert "Resuming after step 13" in train(tmp_path / "broken", variant).err
    whole, resumed = (load_file(tmp_path / name / WEIGHTS) for name in ("whole", "broken"))
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)


def test_another_seed_gives_other_weights_and_may_not_resume(train, tmp_path):
    assert train(tmp_path / "a").code == train(tmp_path / "b", "seed=2").code == 0
    before = (tmp_path / "a" / WEIGHTS).read_bytes()
    assert before != (tmp_path / "b" / WEIGHTS).read_bytes()
    assert_one_line(train(tmp_path / "a", "seed=2"), 2, "'seed' differs")
    assert before == (tmp_path / "a" / WEIGHTS).read_bytes()


def test_it_stops_early_and_keeps_the_best_epoch(train, tmp_path, monkeypatch):
    from spanbridge.training import tuning

    scores = iter([10.0, 30.0, 20.0, 25.0, 90.0])
    monkeypatch.setattr(
        tuning, "dev_scores", lambda *_: {"recognition": 0.0, "resolution": next(scores)}
    )
    assert train(tmp_path / "m", "optimiser.epochs=9", "optimiser.patience=2").code == 0
    record = read_manifest(tmp_path / "m").training
    assert (record["best_epoch"], len(record["epochs"])) == (2, 4)


@pytest.mark.filterwarnings("ignore:.*cannot hold")
def test_two_softmaxes_on_gold_mentions_without_syntax_or_labels(train, tmp_path):
    path = tmp_path / "bare.jsonlines"
    spanbridge.formats.write_documents(STORIES, "coref-jsonlines", path)
    pairs = [f'data.{split}=["{path}"]' for split in ("train", "dev")]
    pairs += ["network.softmax=separate", "loss.keep_rate=0.6", "data.mentions=gold"]
    assert train(tmp_path / "m", *pairs, "optimiser.epochs=25").code == 0
    gold = list(read_documents(path))
    found = list(spanbridge.load(tmp_path / "m").pipe(d.passage(mentions=True) for d in gold))
    assert score(gold, found).resolution.f1 >= 90
    assert found[0].syntax is None and found[0].links[0].types == ()
    with pytest.raises(spanbridge.SpanbridgeError, match="needs syntax"):
        spanbridge.load(tmp_path / "m", resolver="rules")(gold[0].text)


@pytest.mark.parametrize("kind", ["Roberta", "Electra"])
def test_other_encoders_train_and_export(train, tmp_path, kind):
    encoder = tiny.write_encoder(tmp_path / "encoder", kind)
    assert train(tmp_path / "m", f"encoder.name={encoder}", "optimiser.epochs=6").code == 0
    assert score(STORIES, raw(spanbridge.load(tmp_path / "m"))).mentions.f1 > 90


@pytest.mark.parametrize("frozen", ["true", "false"])
def test_continuing_from_exported_weights_keeps_what_was_learnt(
    cli, tiny_model, tmp_path, copy_of_model, frozen
):
    renamed = [replace(d, links=(replace(d.links[0], types=("new",)),)) for d in STORIES]
    corpus = tiny.write_stories(tmp_path / "mine.jsonl", renamed)
    pairs = [f'data.{split}=["{corpus}"]' for split in ("train", "dev")]
    pairs += [f"start_from={copy_of_model}", f"encoder.frozen={frozen}", "optimiser.epochs=1"]
    outcome = cli("train", "configs/adapt.toml", "-o", tmp_path / "m", *settings(*pairs))
    assert outcome.code == 0, outcome.err
    assert read_manifest(tmp_path / "m").labels.subtypes == ("entity-meronomy", "new")
    assert score(STORIES, raw(spanbridge.load(tmp_path / "m"))).resolution.f1 == 100


@pytest.mark.parametrize(
    ("pair", "code", "phrase"),
    [
        ("optimiser.epoch=3", 2, "did you mean 'epochs'"),
        ("network.width=wide", 2, "'network.width' must be a whole number"),
        ("loss.keep_rate=0", 2, "'loss.keep_rate' must be"),
        ("encoder.window=999", 2, "at most 64"),
        ("encoder.layers=[7]", 2, "at most 2"),
        ("encoder.adapter_rank=2", 2, "false with adapters"),
        ("encoder.bundle=false", 2, "is not a BERT or RoBERTa on the hub"),
        ("encoder.name=no/such", 1, "cannot load this encoder"),
        ("data.dev=[]", 2, "'data.dev' is missing"),
        ('data.train=["absent.jsonl"]', 1, "absent.jsonl"),
        ('data.exclude=["story-*"]', 1, "no bridging links"),
    ],
)
def test_a_bad_configuration_is_one_line_and_writes_nothing(train, tmp_path, pair, code, phrase):
    assert_one_line(train(tmp_path / "m", pair), code, phrase)
    assert not (tmp_path / "m").exists()


def test_it_will_not_write_among_other_files(train, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert_one_line(train(tmp_path), 1, "holds files but no checkpoint")
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
