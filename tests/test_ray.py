"""Ray against the local engine, on one real cluster that is bound to loopback."""

import ipaddress
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from spanbridge import engines
from spanbridge.engines import map_ordered, ray_cluster
from spanbridge.errors import ConfigError, SpanbridgeError, SpanbridgeWarning
from spanbridge.pairs.mining import mine
from tests.pairs.corpus import PARSER, contents, story, write_parsed, write_stories
from tests.pairs.workers import make_worker

pytest.importorskip("ray", reason="needs the ray extra")


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("RAY_ADDRESS", raising=False)
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
        handler = signal.getsignal(signal.SIGTERM)
        with ray_cluster(cpus=2) as ray:
            assert signal.getsignal(signal.SIGTERM) == handler
            yield ray


def test_mine_and_label_write_the_same_files(cli, tmp_path):
    stories = write_stories(tmp_path / "stories", range(8))
    for engine, workers in (("local", 1), ("ray", 2)):
        mined, labels = tmp_path / f"mined-{engine}", tmp_path / f"labels-{engine}"
        mine([stories], mined, PARSER, shard_words=100, engine=engine, workers=workers)
        outcome = cli("label", mined, "-o", labels, "--engine", engine, "--workers", workers)
        assert (outcome.code, outcome.err) == (0, "")
    assert len(list(tmp_path.glob("labels-ray/*.parquet"))) == 4
    assert contents(tmp_path / "mined-ray") == contents(tmp_path / "mined-local")
    assert contents(tmp_path / "labels-ray") == contents(tmp_path / "labels-local")


def test_resolve_gives_the_same_output(cli, tiny_model, tiny_config, monkeypatch):
    monkeypatch.setattr("spanbridge.cli.resolve.BATCH_CHARACTERS", 200)
    command = ["resolve", tiny_config.with_name("stories.jsonl"), "--model", tiny_model]
    local = cli(*command, "--to", "json")
    assert local.out.count('"anaphor"') == 20
    assert cli(*command, "--to", "json", "--engine", "ray", "--workers", 2) == local


def test_results_warnings_and_errors_come_in_order_across_windows(monkeypatch):
    monkeypatch.setattr(engines, "_RAY_AHEAD", 3)
    items = [0.5, 0.0, *["who"] * 8, "warn", "fail"]
    results = map_ordered(make_worker, items, engine="ray", workers=2)
    assert [next(results), next(results)] == [0.5, 0.0]
    answers = {next(results) for _ in range(8)}
    assert len(answers) == len({pid for pid, _ in answers} - {os.getpid()})
    with pytest.warns(SpanbridgeWarning, match="^guessed something$"):
        assert next(results) == "warn"
    with pytest.raises(ConfigError, match=r"^a bad item; mend it$"):
        next(results)


def test_the_command_joins_the_cluster_at_ray_address(cluster, tmp_path):
    parsed = write_parsed(tmp_path / "parsed.jsonl", story(0))
    command = ["-m", "spanbridge", "mine", parsed, "-o", tmp_path / "mined", "--engine", "ray"]
    variables = {**os.environ, "RAY_ADDRESS": cluster.get_runtime_context().gcs_address}
    jobs = len(cluster._private.state.jobs())
    done = subprocess.run([sys.executable, *command], env=variables, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert "noun pairs" in done.stderr
    assert len(cluster._private.state.jobs()) == jobs + 1


def test_the_cluster_keeps_to_loopback(cluster):
    psutil = pytest.importorskip("psutil")
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    hosts, commands = set(), []
    for process in processes:
        try:
            commands += process.cmdline()
            sockets = process.net_connections()
        except psutil.NoSuchProcess:
            continue
        hosts |= {end.ip for one in sockets for end in (one.laddr, one.raddr) if end}
    addresses = [ipaddress.ip_address(host.removeprefix("::ffff:")) for host in hosts]
    assert addresses and all(address.is_loopback for address in addresses)
    # That process would query cloud metadata services.
    assert not any(word.endswith("dashboard.py") for word in commands)


def test_a_dead_worker_is_one_line():
    with pytest.raises(SpanbridgeError, match=r"^a worker process died[^\n]*$"):
        list(map_ordered(make_worker, ["die"], engine="ray"))
