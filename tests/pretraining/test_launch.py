"""Two real processes under `accelerate launch`, on loopback."""

import pytest
import torch
from safetensors.torch import load_file

from tests.launching import launch_two
from tests.pretraining.fixtures import arguments, read_log


def test_two_processes_give_the_update_of_one(pretrain, config, tiny_encoder, tmp_path):
    one, two = tmp_path / "one", tmp_path / "two"
    # Uneven shares, with dropout. Without clipping, Adam's moments show the gradients' scale too.
    settings = ["training.batch=5", "training.clip=1e9", "heads.sampled_vocabulary=12"]
    launched = launch_two(arguments(config, two, *settings), tmp_path)
    assert launched.stdout.count(str(two / "encoder")) == 1
    assert pretrain(one, *settings).code == 0

    # These counts are summed across the ranks, each filling in its own.
    assert [record["segments_by_process"] for record in read_log(two, "update")] == [[3, 2]] * 8
    for alone, shared in zip(read_log(one), read_log(two), strict=True):
        assert alone.pop("segments_by_process") == [sum(shared.pop("segments_by_process"))]
        assert shared.pop("event") == alone.pop("event")
        assert shared == pytest.approx(alone, rel=1e-4)

    ours, theirs = (load_file(folder / "checkpoint.safetensors") for folder in (one, two))
    torch.testing.assert_close(theirs, ours, rtol=1e-3, atol=2e-5)
    name = "encoder.layer.0.output.dense.weight"
    moved = theirs[f"model/encoder.{name}"] - load_file(tiny_encoder / "model.safetensors")[name]
    assert moved.abs().mean() > 5e-4
