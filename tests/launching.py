"""Runs the command as two real processes under `accelerate launch`, on loopback."""

import os
import socket
import subprocess
import sys


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def launch_two(arguments, scratch):
    launch = [sys.executable, "-m", "accelerate.commands.accelerate_cli", "launch", "--multi_gpu"]
    launch += ["--num_processes=2", "--num_machines=1", "--main_process_ip=127.0.0.1"]
    launch += [f"--main_process_port={free_port()}", "-m", "spanbridge"]
    environment = os.environ | {
        "CUDA_VISIBLE_DEVICES": "",
        "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
        "HF_HOME": str(scratch / "no-saved-accelerate-settings"),
        "OMP_NUM_THREADS": "1",
    }
    command = [*launch, *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done
