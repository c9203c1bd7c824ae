import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from spanbridge.engines import map_ordered
from spanbridge.errors import (
    ConfigError,
    InputError,
    ModelError,
    SpanbridgeError,
    SpanbridgeWarning,
)
from tests.pairs.workers import make_nothing, make_worker


@pytest.mark.parametrize("workers", [1, 2])
def test_results_warnings_and_errors_come_in_order(workers):
    big = b"x" * 3_000_000
    items = [0.2, 0.0, big, big, "warn", "fail", 0.0]
    results = map_ordered(make_worker, items, workers=workers)
    assert list(itertools.islice(results, 4)) == items[:4]
    with pytest.warns(SpanbridgeWarning, match="^guessed something$"):
        assert next(results) == "warn"
    with pytest.raises(ConfigError, match=r"^a bad item; mend it$"):
        next(results)
    assert not multiprocessing.active_children()


def test_each_process_makes_one_worker():
    answers = set(map_ordered(make_worker, ["who"] * 30, workers=2))
    assert len(answers) == len({pid for pid, _ in answers} - {os.getpid()}) == 2


def test_an_endless_stream_is_read_only_a_little_ahead():
    stream = itertools.count()
    results = map_ordered(make_worker, itertools.chain([0.3], stream), workers=2)
    assert next(results) == 0.3
    results.close()
    assert next(stream) < 10
    assert not multiprocessing.active_children()


def test_a_reading_error_follows_the_items_before_it():
    def items():
        yield from (1, 2)
        raise InputError("a bad file")

    results = map_ordered(make_worker, items(), workers=2)
    assert [next(results), next(results)] == [1, 2]
    with pytest.raises(InputError, match="a bad file"):
        next(results)


@pytest.mark.parametrize(
    ("make", "item", "kind", "message"),
    [
        (make_nothing, 1, ModelError, "^no such model; check the name$"),
        (make_worker, "die", SpanbridgeError, "^a worker process died.*--workers$"),
        (make_worker, "bug", ZeroDivisionError, "In a worker:\nTraceback"),
    ],
)
def test_failures_reach_the_parent(make, item, kind, message):
    with pytest.raises(kind, match=message):
        list(map_ordered(make, [item], workers=2))
    assert not multiprocessing.active_children()


def test_no_items_make_no_worker():
    assert (
        list(map_ordered(make_nothing, [])) == list(map_ordered(make_nothing, [], workers=2)) == []
    )


@pytest.mark.parametrize("options", [{"engine": "spark"}, {"workers": 0}])
def test_bad_options_are_refused_at_once(options):
    with pytest.raises(ConfigError):
        map_ordered(make_worker, [], **options)


def _running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def _wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)]
)
def test_ctrl_c_or_a_kill_leaves_no_worker(tmp_path, send, number):
    script = f"""
import pathlib, signal
from spanbridge.engines import map_ordered
from tests.pairs.workers import make_worker
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    list(map_ordered(make_worker, [pathlib.Path({str(tmp_path)!r})] * 4, workers=2))
except KeyboardInterrupt:
    pass
"""
    with subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[1],
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as parent:
        _wait_until(lambda: len(list(tmp_path.iterdir())) == 2)
        pids = [path.name for path in tmp_path.iterdir()]
        assert all(map(_running, pids))
        send(parent.pid, number)
        assert parent.communicate(timeout=60)[1] == b""
    _wait_until(lambda: not any(map(_running, pids)))
