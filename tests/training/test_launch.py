import torch
from safetensors.torch import load_file

from spanbridge.runtime.manifest import read_manifest
from spanbridge.training.run import CHECKPOINT
from tests.launching import launch_two
from tests.tiny import settings


def test_two_processes_give_the_update_of_one(cli, tiny_config, tmp_path):
    one, two = tmp_path / "one", tmp_path / "two"
    options = settings("encoder.frozen=false", "optimiser.epochs=1", "optimiser.batch_words=120")
    launched = launch_two(["train", tiny_config, "-o", two, *options], tmp_path)
    assert launched.stderr.count("epoch 1: ") == 1
    assert cli("train", tiny_config, "-o", one, *options).code == 0
    # Adam's first moments are the running mean of the gradients.
    ours, theirs = (
        {key: value for key, value in load_file(folder / CHECKPOINT).items() if "exp_avg/" in key}
        for folder in (one, two)
    )
    assert ours["adam.exp_avg/encoder.transformer.encoder.layer.0.output.dense.weight"].any()
    torch.testing.assert_close(theirs, ours, rtol=1e-2, atol=1e-5)
    alone, shared = (read_manifest(folder).training["epochs"][0] for folder in (one, two))
    assert abs(shared["losses"]["spans"] - alone["losses"]["spans"]) < 1e-3
