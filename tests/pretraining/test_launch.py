"""Two real processes under `accelerate launch`, on loopback."""

import os
import socket
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from tests.pretraining.fixtures import arguments, read_log


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_two_processes_give_the_update_of_one(pretrain, config, tiny_encoder, tmp_path):
    one, two = tmp_path / "one", tmp_path / "two"
    # Uneven shares, with dropout. Without clipping, Adam's moments show the gradients' scale too.
    settings = ["training.batch=5", "training.clip=1e9", "heads.sampled_vocabulary=12"]
    launch = [sys.executable, "-m", "accelerate.commands.accelerate_cli", "launch", "--multi_gpu"]
    launch += ["--num_processes=2", "--num_machines=1", "--main_process_ip=127.0.0.1"]
    launch += [f"--main_process_port={free_port()}", "-m", "spanbridge"]
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    environment = os.environ | {
        "CUDA_VISIBLE_DEVICES": "",
        "GLOO_SOCKET_IFNAME": loopback,
        "HF_HOME": str(tmp_path / "no-saved-accelerate-settings"),
        "OMP_NUM_THREADS": "1",
    }
    launched = subprocess.run(
        [*launch, *arguments(config, two, *settings)],
        env=environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert launched.returncode == 0, launched.stderr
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
