from dataclasses import replace
from pathlib import Path

import pytest
import torch
import transformers
from safetensors.torch import load_file

from spanbridge.pretraining import trainer
from spanbridge.pretraining.config import PretrainConfig
from spanbridge.pretraining.optimiser import rate_factor
from spanbridge.settings import load_config
from tests.pretraining import fixtures
from tests.pretraining.fixtures import contents, read_log

CONFIGS = Path(__file__).parents[2] / "configs" / "pretrain"


def weights(output):
    return load_file(output / "encoder" / "model.safetensors")


def test_a_run_logs_three_losses_and_writes_an_ordinary_encoder(pretrain, tiny_encoder, tmp_path):
    state = torch.get_rng_state()
    outcome = pretrain(tmp_path)
    assert (outcome.code, outcome.out) == (0, f"{tmp_path / 'encoder'}\n")
    assert torch.equal(state, torch.get_rng_state())
    assert all(word in outcome.err for word in ("MLM", "SBO", "ANO accuracy", "chance", "new MLM"))
    assert [record["step"] for record in read_log(tmp_path, "update")] == list(range(1, 9))
    assert [record["step"] for record in read_log(tmp_path, "held_out")] == [0, 2, 5, 8]
    assert all(record[loss] > 0 for record in read_log(tmp_path) for loss in ("mlm", "sbo", "ano"))

    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path / "encoder")
    text = tokenizer("the old pages", return_tensors="pt")
    assert text["input_ids"].shape == (1, 6)
    new, old = map(transformers.AutoModel.from_pretrained, (tmp_path / "encoder", tiny_encoder))
    assert not torch.allclose(new(**text).last_hidden_state, old(**text).last_hidden_state)

    before = contents(tmp_path)
    assert "finished already" in pretrain(tmp_path).err
    assert contents(tmp_path) == before


def test_ano_is_learnt_and_its_control_sees_the_same_masks(pretrain, tmp_path):
    settings = ["training.steps=60", "training.micro_batch=6", "training.learning_rate=5e-3"]
    settings += ["heads.ano_learning_rate=0.03", "encoder.dropout=false"]
    settings += ["output.checkpoint_every=99", "output.evaluate_every=99"]
    on, off = tmp_path / "on", tmp_path / "off"
    assert pretrain(on, *settings).code == pretrain(off, *settings, "heads.ano=false").code == 0
    first, *_, last = read_log(on, "held_out")
    control_first, *_, control_last = read_log(off, "held_out")
    assert first == control_first
    assert last["ano_accuracy"] > 0.3 + max(first["ano_accuracy"], control_last["ano_accuracy"])
    for key in ("targets", "anchors", "encoder_pieces"):
        assert [record[key] for record in read_log(on)] == [record[key] for record in read_log(off)]


def test_masks_are_redrawn_each_epoch(pretrain, tmp_path, monkeypatch):
    draws, mask_segment = {}, trainer.mask_segment

    def record(segment, *rest):
        masked = mask_segment(segment, *rest)
        draws.setdefault(segment.key, []).append(masked.inputs.tobytes())
        return masked

    monkeypatch.setattr(trainer, "mask_segment", record)
    pretrain(tmp_path, "training.batch=16", "training.micro_batch=16", "data.held_out_share=0")
    changed = [inputs[0] != inputs[1] for inputs in draws.values() if len(inputs) > 1]
    assert len(changed) > 20
    assert sum(changed) > 0.9 * len(changed)


def interrupt_at(monkeypatch, last_step):
    update = trainer.Trainer.update

    def interrupted(self, step, segments):
        if step > last_step:
            raise KeyboardInterrupt
        return update(self, step, segments)

    monkeypatch.setattr(trainer.Trainer, "update", interrupted)


@pytest.mark.parametrize(
    ("last_step", "settings"),
    [
        (1, []),
        (5, ["heads.steps_alone=4", "heads.sampled_vocabulary=10"]),
        (7, ["training.batch=12", "training.micro_batch=6"]),
        (7, ["training.precision=fp16", "training.batch=2"]),
    ],
)
def test_resuming_is_exact(pretrain, tmp_path, monkeypatch, last_step, settings):
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    assert pretrain(whole, *settings).code == 0
    with monkeypatch.context() as patch:
        interrupt_at(patch, last_step)
        assert pretrain(resumed, *settings).code == 130
    assert not (resumed / "encoder").exists()
    # What a kill in the middle of a write leaves behind.
    (resumed / ".checkpoint.safetensors.0a0a0a0a.partial").write_text("half")
    with (resumed / "log.jsonl").open("a") as log:
        log.write('{"format": 1, "ev')

    outcome = pretrain(resumed, *settings)
    assert (f"resuming after step {last_step // 3 * 3}" in outcome.err) == (last_step >= 3)
    torch.testing.assert_close(weights(resumed), weights(whole), rtol=0, atol=0)
    assert read_log(resumed) == read_log(whole)
    assert not list(resumed.glob(".*"))


def test_the_encoder_waits_for_the_heads(pretrain, tiny_encoder, tmp_path, monkeypatch):
    interrupt_at(monkeypatch, 3)
    pretrain(tmp_path, "heads.steps_alone=3")
    saved = load_file(tmp_path / "checkpoint.safetensors")
    for name, tensor in load_file(tiny_encoder / "model.safetensors").items():
        assert torch.equal(saved[f"model/encoder.{name}"], tensor)
    assert saved["model/mlm.norm.bias"].any()


def test_accumulation_does_not_change_the_update(pretrain, tmp_path):
    for size in (1, 6):
        pretrain(tmp_path / str(size), f"training.micro_batch={size}", "encoder.dropout=false")
    torch.testing.assert_close(weights(tmp_path / "1"), weights(tmp_path / "6"), rtol=0, atol=2e-5)


def test_bf16_stays_close_to_fp32(pretrain, tmp_path):
    losses = []
    for precision in ("fp32", "bf16"):
        pretrain(tmp_path / precision, f"training.precision={precision}", "encoder.dropout=false")
        losses.append(read_log(tmp_path / precision)[-1]["mlm"])
    assert losses[0] != losses[1]
    assert losses[0] == pytest.approx(losses[1], rel=0.01)


def test_layers_are_dropped_and_frozen(pretrain, tmp_path):
    source = fixtures.write_encoder(tmp_path / "source", num_hidden_layers=3)
    settings = ["encoder.layers=2", "encoder.frozen_layers=1", "encoder.frozen_embeddings=true"]
    assert pretrain(tmp_path / "run", f"encoder.name={source}", *settings).code == 0
    old, new = load_file(source / "model.safetensors"), weights(tmp_path / "run")
    assert set(new) == {name for name in old if ".layer.2." not in name}
    moved = {name for name in new if not torch.equal(old[name], new[name])}
    assert moved
    assert all(".layer.1." in name for name in moved)
    shape = transformers.AutoConfig.from_pretrained(tmp_path / "run" / "encoder")
    assert shape.num_hidden_layers == 2


@pytest.mark.parametrize(
    ("architecture", "dense"),
    [
        ("BertForMaskedLM", "cls.predictions.transform.dense.weight"),
        ("RobertaForMaskedLM", "lm_head.dense.weight"),
        ("DistilBertForMaskedLM", "vocab_transform.weight"),
    ],
)
def test_a_trained_mlm_head_is_used(pretrain, tmp_path, architecture, dense):
    source = fixtures.write_encoder(tmp_path / "source", architecture)
    outcome = pretrain(tmp_path / "run", f"encoder.name={source}", "training.learning_rate=0")
    assert (outcome.code, "trained MLM head" in outcome.err) == (0, True)
    ours = load_file(tmp_path / "run" / "checkpoint.safetensors")["model/mlm.dense.weight"]
    assert torch.equal(ours, load_file(source / "model.safetensors")[dense])


def test_an_untied_mlm_head_is_replaced_with_a_warning(pretrain, tmp_path):
    source = fixtures.write_encoder(tmp_path / "a", "BertForMaskedLM", tie_word_embeddings=False)
    outcome = pretrain(tmp_path / "run", f"encoder.name={source}")
    assert "warning:" in outcome.err
    assert "new MLM head" in outcome.err


def test_the_rate_warms_up_and_decays_linearly(config):
    settings = load_config(PretrainConfig, config)
    factors = [rate_factor(step, settings) for step in range(1, 9)]
    assert factors == pytest.approx([0.1, 0.2, 0.5, 1, 1, 0.75, 0.5, 0.25])


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.toml")), ids=lambda path: path.stem)
def test_each_configuration_runs_on_a_small_encoder(cli, labels, tmp_path, path):
    source = fixtures.write_encoder(
        tmp_path / "source", num_hidden_layers=6, max_position_embeddings=512
    )
    settings = [f"encoder.name={source}", "encoder.tokenizer=", f"data.corpus={labels}"]
    settings += ["heads.steps_alone=1", "training.steps=2", "training.batch=4"]
    assert cli(*fixtures.arguments(path, tmp_path / "run", *settings)).code == 0
    assert len(read_log(tmp_path / "run", "update")) == 3


@pytest.mark.parametrize(
    "names", [("small-ano", "small-mlm-sbo"), ("pairspanbert", "spanbert-continued")]
)
def test_controls_differ_only_in_ano(names):
    arm, control = (load_config(PretrainConfig, CONFIGS / f"{name}.toml") for name in names)
    assert arm.heads.ano
    assert arm.output.folder != control.output.folder
    assert control == replace(
        arm,
        heads=replace(arm.heads, ano=False),
        output=replace(arm.output, folder=control.output.folder),
    )
