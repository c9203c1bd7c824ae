"""The order of an epoch's windows. It depends on the seed alone, not on the number of processes."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from spanbridge.encoding.windows import Window

# Documents are interleaved in groups of about this many steps. No document spans two groups, so a
# checkpoint between them needs no earlier mentions.
GROUP_STEPS = 40


class Turn(NamedTuple):
    document: int
    window: int
    process: int


Step = list[Turn]


def plan_epoch(
    windows: Mapping[int, Sequence[Window]], batch_words: int, processes: int, seed: str
) -> list[list[Step]]:
    """Groups of steps. A document's windows come in order, and all go to one process."""
    chance = random.Random(seed)
    order = [number for number in windows if windows[number]]
    chance.shuffle(order)
    sizes = {number: windows[number][-1].stop for number in order}
    groups = []
    for members in _filled(order, [sizes[number] for number in order], GROUP_STEPS * batch_words):
        loads, timed = [0] * processes, []
        for number in sorted(members, key=lambda number: -sizes[number]):
            process = loads.index(min(loads))
            loads[process] += sizes[number]
            count = len(windows[number])
            timed += [
                ((n + chance.random()) / count, Turn(number, n, process)) for n in range(count)
            ]
        turns = [turn for _, turn in sorted(timed)]
        spans = [windows[turn.document][turn.window] for turn in turns]
        steps = _filled(range(len(turns)), [w.stop - w.first for w in spans], batch_words)
        groups.append([[turns[place] for place in step] for step in steps])
    return groups


def rate_factor(step: int, warmup: int, done: float) -> float:
    """Linear warm-up over steps, then linear decay over the share of training that is `done`."""
    return min(1.0, (step + 1) / max(warmup, 1)) * (1 - done)


def _filled(items: Sequence[int], sizes: Sequence[int], target: int) -> Iterator[list[int]]:
    """Runs of items, each as near the target size as it can be."""
    run: list[int] = []
    total = 0
    for item, size in zip(items, sizes, strict=True):
        if run and total + size / 2 > target:
            yield run
            run, total = [], 0
        run.append(item)
        total += size
    if run:
        yield run
