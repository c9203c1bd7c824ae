"""Runs a function over a stream of items: in this process, in local processes, or on Ray Data."""

from __future__ import annotations

import logging
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import lru_cache, partial
from itertools import islice
from multiprocessing import connection, resource_tracker
from typing import Any, Literal, TypeVar

from spanbridge.errors import ConfigError, SpanbridgeError, SpanbridgeWarning

T = TypeVar("T")
R = TypeVar("R")
Engine = Literal["local", "ray"]
_Factory = Callable[[], Callable[[Any], Any]]

_LOCAL_AHEAD = 3  # items a worker that may be started but not yet yielded
_RAY_AHEAD = 24  # larger, because workers wait for each other at the end of each dataset
_DIED = "a worker process died, perhaps out of memory; run again with fewer --workers"


def map_ordered(
    make_worker: Callable[[], Callable[[T], R]],
    items: Iterable[T],
    *,
    engine: Engine = "local",
    workers: int = 1,
) -> Generator[R, None, None]:
    """Yield `make_worker()(item)` for each item: lazily, in order and in bounded memory.

    `make_worker` is picklable and is called once in each process that gets an item. Errors and
    warnings come at their item's turn, as in a plain loop. Closing the iterator ends the workers.
    """
    if engine not in ("local", "ray"):
        raise ConfigError(f"unknown engine '{engine}'; use local or ray")
    if workers < 1:
        raise ConfigError(f"--workers {workers}: give 1 or more")
    if engine == "local" and workers == 1:
        return _in_process(make_worker, items)
    return _elsewhere(_on_ray if engine == "ray" else _in_processes, make_worker, items, workers)


def _in_process(make_worker: _Factory, items: Iterable[Any]) -> Generator[Any, None, None]:
    worker = None
    for item in items:
        worker = worker or make_worker()
        yield worker(item)


def _elsewhere(
    run: Callable[[bytes, Iterator[bytes], int], Generator[bytes, None, None]],
    make_worker: _Factory,
    items: Iterable[Any],
    workers: int,
) -> Generator[Any, None, None]:
    reading_errors: list[Exception] = []

    def payloads() -> Iterator[bytes]:
        try:
            yield from map(pickle.dumps, items)
        except Exception as error:  # held back until the items before it have been yielded
            reading_errors.append(error)

    with closing(run(pickle.dumps(make_worker), payloads(), workers)) as outcomes:
        for outcome in outcomes:
            result, messages, error = pickle.loads(outcome)
            for message in messages:
                warnings.warn(message, SpanbridgeWarning, stacklevel=2)
            if error is not None:
                raise error
            yield result
    if reading_errors:
        raise reading_errors[0]


@lru_cache(maxsize=1)
def _worker_of_process(factory: bytes, run: bytes) -> Any:
    return pickle.loads(factory)()


def _attempt(factory: bytes, payload: bytes, run: bytes = b"") -> bytes:
    """Process one item in a worker, and pack its result, warnings and error for the parent."""
    result = failure = None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SpanbridgeWarning)
        try:
            result = _worker_of_process(factory, run)(pickle.loads(payload))
        except Exception as error:
            try:
                failure = pickle.loads(pickle.dumps(error))
            except Exception:
                failure = RuntimeError(repr(error))
            if not isinstance(error, SpanbridgeError):
                failure.add_note(f"In a worker:\n{traceback.format_exc()}")
    messages = [str(one.message) for one in caught if issubclass(one.category, SpanbridgeWarning)]
    return pickle.dumps((result, messages, failure))


def _in_processes(
    factory: bytes, payloads: Iterator[bytes], workers: int
) -> Generator[bytes, None, None]:
    # One pipe a worker: the standard pools hang or linger when a worker is killed mid-message.
    busy: dict[Any, int] = {}
    finished: dict[int, bytes] = {}
    idle: list[Any] = []
    sent = yielded = 0
    with ExitStack() as processes:
        while True:
            with _watching_for_death():
                patience = None if busy and yielded not in finished else 0
                answered: list[Any] = connection.wait(list(busy), patience)
                for pipe in answered:
                    finished[busy.pop(pipe)] = pipe.recv_bytes()
                    idle.append(pipe)
            room = min(workers - len(busy), workers * _LOCAL_AHEAD - (sent - yielded))
            ready = list(islice(payloads, room))
            fresh = [_start_process(processes) for _ in range(len(ready) - len(idle))]
            idle += fresh
            with _watching_for_death():
                for pipe in fresh:
                    pipe.send_bytes(factory)
                for payload in ready:
                    pipe = idle.pop()
                    pipe.send_bytes(payload)
                    busy[pipe], sent = sent, sent + 1
            if yielded in finished:
                yield finished.pop(yielded)
                yielded += 1
            elif not busy:
                return


@contextmanager
def _watching_for_death() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise SpanbridgeError(_DIED) from None


def _start_process(processes: ExitStack) -> Any:
    """Start a worker that ends with the stack, and return the pipe to it."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    with ExitStack() as starting, theirs:
        if os.name == "posix":
            # The child inherits the mask, so Ctrl-C during its imports prints no traceback.
            resource_tracker.ensure_running()  # its first start would lift the mask
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            starting.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        process.start()
        for ending in (ours.close, process.join, process.kill):
            processes.callback(ending)
    return ours


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        factory = pipe.recv_bytes()
        while True:
            pipe.send_bytes(_attempt(factory, pipe.recv_bytes()))
    except (EOFError, OSError):
        return


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _on_ray(
    factory: bytes, payloads: Iterator[bytes], workers: int
) -> Generator[bytes, None, None]:
    # Ray Data cannot read from an iterator, so the stream goes through it a window at a time.
    with ray_cluster(workers) as ray:
        task = partial(_attempt_row, ray.put(factory), os.urandom(8))
        while window := list(islice(payloads, workers * _RAY_AHEAD)):
            rows = [{"payload": payload} for payload in window]
            dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
            dataset.context.execution_options.preserve_order = True
            # Two retries outlive a lost node, but not an item that kills every worker.
            pool = ray.data.TaskPoolStrategy(size=workers)
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
                dataset = dataset.map(task, compute=pool, max_retries=2)
            try:
                for batch in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
                    yield from batch["outcome"].to_pylist()
            except ray.exceptions.RayError as error:
                raise SpanbridgeError(f"{_DIED} (Ray: {type(error).__name__})") from error


def _attempt_row(factory: Any, run: bytes, row: dict[str, bytes]) -> dict[str, bytes]:
    import ray

    return {"outcome": _attempt(ray.get(factory), row["payload"], run)}


@contextmanager
def ray_cluster(cpus: int = 1) -> Iterator[Any]:
    """Yield `ray`, connected: as it already is, to `RAY_ADDRESS`, or to a new loopback cluster.

    Wrap several calls of `map_ordered` in this to share one start.
    """
    from unittest.mock import patch

    import ray
    import ray.data

    with ExitStack() as stack:
        context = ray.data.DataContext.get_current()
        stack.enter_context(
            patch.multiple(context, enable_progress_bars=False, print_on_execution_start=False)
        )
        if not ray.is_initialized():
            for logger in map(logging.getLogger, ("ray", "ray.data")):
                stack.callback(logger.setLevel, logger.level)
                logger.setLevel(logging.CRITICAL)
            stack.callback(ray.shutdown)
            _connect(ray, cpus, stack)
        yield ray


def _connect(ray: Any, cpus: int, stack: ExitStack) -> None:
    from unittest.mock import patch

    address = os.environ.get("RAY_ADDRESS") or "local"
    options: dict[str, Any] = {}
    if address == "local":
        # Left alone, Ray finds its address by a route to a public DNS server and listens there;
        # and its dashboard process queries cloud metadata services even with the dashboard and
        # usage statistics off. It has no public switch for the second, so that process is skipped.
        variables = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
        try:
            stack.enter_context(patch.dict(os.environ, variables))
            stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
            stack.enter_context(patch("ray._private.services.start_api_server", _no_dashboard))
        except AttributeError:
            raise SpanbridgeError(
                f"cannot keep Ray {ray.__version__} on loopback; "
                "run `ray start --head` yourself and set RAY_ADDRESS"
            ) from None
        options = {
            "num_cpus": cpus,
            "num_gpus": 0,
            "resources": {"TPU": 0},  # detecting TPUs queries a metadata service too
            "include_dashboard": False,
            "object_store_memory": (256 + 64 * cpus) << 20,
        }
    handler = signal.getsignal(signal.SIGTERM)
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.CRITICAL, **options)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise SpanbridgeError(
            f"cannot use Ray at '{address}' ({error}); check RAY_ADDRESS, or use --engine local"
        ) from None
    finally:
        # Ray's own handler would exit without removing partial files.
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, handler)


def _no_dashboard(*arguments: Any, **options: Any) -> tuple[str, None]:
    return "", None
