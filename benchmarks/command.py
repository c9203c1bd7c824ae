"""The command as a user runs it: start-up, one long document, and threads against workers.

spaCy imports PyTorch wherever that is installed, so run this in an environment without it.
It reads peak memory from the operating system, and needs Linux or macOS.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

from spanbridge.formats import read_documents

EXAMPLE = "We walked up to the house. The door was open."
MAXRSS_PER_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e3


def run(path: Path, *options: str) -> tuple[float, float]:
    """Seconds, and the main process's peak memory in megabytes."""
    command = [sys.executable, "-m", "spanbridge", "resolve", str(path), "--to", "json", *options]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"error: {' '.join(command)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / MAXRSS_PER_MEGABYTE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path, help="documents in any format")
    parser.add_argument("--model", default="small")
    parser.add_argument("--cores", type=int, default=2)
    options = parser.parse_args()
    texts = [document.text for document in islice(read_documents(options.inputs), 500)]
    words = list(islice(cycle(re.findall(r"\S+\s*", "\n\n".join(texts))), 200_000))
    model, cores = ("--model", options.model), str(options.cores)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "input.txt"
        path.write_text(EXAMPLE, encoding="utf-8")
        start_up = min(run(path, *model)[0] for _ in range(3))
        print(
            f"first link: {start_up:.2f} s, {'with' if find_spec('torch') else 'without'} PyTorch"
        )

        times = []
        for count in (10_000, 100_000):
            path.write_text("".join(words[:count]), encoding="utf-8")
            taken, memory = min(run(path, *model, "--threads", cores) for _ in range(2))
            times.append(taken)
            print(f"one document of {count:,} words: {taken:.1f} s, {memory:.0f} MB")
        short, long = times
        net = (long - start_up) / (short - start_up)
        print(f"time ratio: {long / short:.1f}; without start-up {net:.1f}")

        path = path.with_suffix(".jsonl")
        parts = ("".join(words[at : at + 1000]) for at in range(0, len(words), 1000))
        path.write_text("".join(json.dumps({"text": part}) + "\n" for part in parts))
        for option in (("--threads", "1"), ("--threads", cores), ("--workers", cores)):
            rate = len(words) / run(path, *model, *option)[0]
            print(f"200 documents, {' '.join(option)}: {rate:,.0f} words/s")


if __name__ == "__main__":
    main()
