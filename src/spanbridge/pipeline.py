"""`spanbridge.load` and the resolver that it returns."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TYPE_CHECKING, Any, get_args

from spanbridge.document import Document, Passage
from spanbridge.encoding.arrays import Array
from spanbridge.encoding.windows import Prepared
from spanbridge.errors import ConfigError, ModelError
from spanbridge.linking import Choices, link_document, own_rules
from spanbridge.runtime.manifest import Manifest, ResolverName
from spanbridge.runtime.model import Model, open_model
from spanbridge.runtime.pair_scores import Mapper
from spanbridge.runtime.reading import Reading, encode_window, read

if TYPE_CHECKING:
    from spanbridge.rules import RuleSet

RESOLVERS: tuple[ResolverName, ...] = get_args(ResolverName)
# Beyond this the steps written in Python set the pace, and worker processes do better.
MOST_THREADS = 4
WINDOWS_AHEAD_PER_THREAD = 6

Item = str | Passage | Document


def load(
    model: str | os.PathLike[str] = "small",
    *,
    resolver: str | None = None,
    threshold: float | None = None,
    ruleset: str | RuleSet | None = None,
    alternatives: int = 3,
    threads: int | None = None,
) -> Resolver:
    """Open a model: "small", "base", a folder, or a name on the Hugging Face hub.

    `resolver` is "neural", "rules", "sieve", "hybrid" or "pairs", and `threshold` the least score
    of a link; both default to the model's best on its dev data. `alternatives` is the number of
    runner-up antecedents kept with each link.
    """
    return Resolver(
        open_model(model),
        resolver=resolver,
        threshold=threshold,
        ruleset=ruleset,
        alternatives=alternatives,
        threads=threads,
    )


class Resolver:
    """Call it on a text, or `pipe` many. Of a `Document` it sees text, tokens and sentences."""

    def __init__(
        self,
        model: Model,
        *,
        resolver: str | None = None,
        threshold: float | None = None,
        ruleset: str | RuleSet | None = None,
        alternatives: int = 3,
        threads: int | None = None,
    ) -> None:
        name = next((n for n in RESOLVERS if n == (resolver or model.manifest.resolver)), None)
        if name is None:
            raise ConfigError(f"unknown resolver {resolver!r}; use {', '.join(RESOLVERS)}")
        if threshold is not None and not 0 <= threshold <= 1:
            raise ConfigError(f"the threshold is a probability; give 0 to 1, not {threshold}")
        if alternatives < 0 or (threads is not None and threads < 1):
            raise ConfigError("give 0 or more alternatives, and 1 or more threads")
        if name == "hybrid" and not model.manifest.hybrid.rules:
            raise ModelError(
                "this model was trained without rules; use the resolver neural or sieve"
            )
        rules = _rules(model.manifest, ruleset) if name in ("rules", "sieve", "hybrid") else None
        self._model = model
        self._choices = Choices(name, threshold, rules, alternatives)
        self._threads = threads or min(usable_cores(), MOST_THREADS)

    @property
    def threshold(self) -> float:
        """The least score of a link from the network."""
        manifest, choices = self._model.manifest, self._choices
        if choices.threshold is not None:
            return choices.threshold
        if choices.resolver in ("rules", "pairs"):
            return 0.0
        hybrid = choices.resolver == "hybrid"
        return (manifest.hybrid.decision if hybrid else manifest.decision).threshold

    def __call__(self, item: Item) -> Document:
        [document] = self.pipe([item])
        return document

    def pipe(self, items: Iterable[Item]) -> Iterator[Document]:
        """Resolve lazily and in order, reading a few windows ahead to keep the threads busy."""
        if isinstance(items, str | bytes):
            raise TypeError("pipe takes an iterable of texts; call the resolver itself for one")
        return (
            link_document(self._model, self._require_syntax(reading), self._choices, mapper)
            for reading, mapper in readings(self._model, map(_passage, items), self._threads)
        )

    def parse(self, item: Item) -> Document:
        """Only tokens, sentences, syntax and typed mentions; no coreference and no links."""
        [(reading, _)] = readings(self._model, [_passage(item)], self._threads)
        return reading.document(self._model.manifest.labels.entity_types)

    def _require_syntax(self, reading: Reading) -> Reading:
        if reading.syntax is None and len(reading.spans) and self._choices.resolver != "neural":
            raise ModelError(
                f"{reading.prepared.passage.id}: the resolver {self._choices.resolver} needs "
                "syntax, which this model lacks; use neural, or parsed input with --syntax input"
            )
        return reading


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def readings(
    model: Model, passages: Iterable[Passage], threads: int = 1
) -> Iterator[tuple[Reading, Mapper]]:
    """Each passage's reading, with the `map` that its remaining steps should use."""
    if threads == 1:
        for prepared in map(model.prepare, passages):
            encoded = (encode_window(model, prepared, window) for window in prepared.windows)
            yield read(model, prepared, encoded), map
        return
    pool, ahead = ThreadPoolExecutor(threads), threads * WINDOWS_AHEAD_PER_THREAD
    try:
        stream = _read_ahead(_submitted(model, passages, pool), ahead)
        for prepared in stream:
            futures: Iterator[Future[dict[str, Array]]] = islice(stream, len(prepared.windows))
            reading = read(model, prepared, (job.result() for job in futures))
            # After a long document the queue of windows would run dry, so the pool helps out.
            mapper: Callable[..., Any] = pool.map if len(prepared.windows) > 2 * ahead else map
            yield reading, mapper
    finally:
        pool.shutdown(cancel_futures=True)


def _submitted(
    model: Model, passages: Iterable[Passage], pool: ThreadPoolExecutor
) -> Iterator[Prepared | Future[dict[str, Array]]]:
    for prepared in map(model.prepare, passages):
        yield prepared
        for window in prepared.windows:
            yield pool.submit(encode_window, model, prepared, window)


def _read_ahead(items: Iterator[Any], count: int) -> Iterator[Any]:
    """A failure is raised in its turn, so that the results before it are not lost."""
    queue: deque[Any] = deque()
    while True:
        try:
            queue.append(next(items))
        except StopIteration:
            break
        except Exception:
            yield from queue
            raise
        if len(queue) > count:
            yield queue.popleft()
    yield from queue


def _passage(item: Item) -> Passage:
    if isinstance(item, Passage):
        return item
    if isinstance(item, Document):
        return item.passage()
    if isinstance(item, str):
        return Passage(item)
    remedy = "; decode it first" if isinstance(item, bytes | bytearray) else ""
    raise TypeError(f"expected a str, Passage or Document, not {type(item).__name__}{remedy}")


def _rules(manifest: Manifest, ruleset: str | RuleSet | None) -> RuleSet:
    from spanbridge.rules import RuleSet

    if ruleset is None or ruleset == "default":
        return own_rules(manifest.hybrid)
    return ruleset if isinstance(ruleset, RuleSet) else RuleSet.named(ruleset)
