"""Where output goes: a file, a folder or standard output, all or nothing, never on an input."""

from __future__ import annotations

import gzip
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from spanbridge.errors import OutputError
from spanbridge.files import atomic_file
from spanbridge.formats.registry import suffix_of
from spanbridge.formats.sources import STDIN, Paths, as_paths, brat_text, list_inputs

_UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|\ud800-\udfff]')
_LONGEST_STEM_BYTES = 200


class Inputs:
    """The files being read, known by inode, so that no link or other spelling hides one."""

    def __init__(self, paths: Paths) -> None:
        paths = as_paths(paths)
        # Listing as text also finds the side files, such as an MMAX2 project's words.
        files = [*list_inputs(paths), *list_inputs(paths, "text")]
        files += [brat_text(file) for file in files if suffix_of(file) == ".ann"]
        self._inodes = set()
        for file in files:
            with suppress(OSError, ValueError, AttributeError):
                status = os.fstat(sys.stdin.fileno()) if file == STDIN else file.stat()
                self._inodes.add((status.st_dev, status.st_ino))

    def protect(self, target: Path) -> None:
        if target.is_file():
            status = target.stat()
            if (status.st_dev, status.st_ino) in self._inodes:
                raise OutputError(f"{target}: is one of the inputs; choose another place with -o")


def encoded(text: str) -> bytes:
    # An id made from a file name that was not UTF-8 holds lone surrogates.
    return text.encode("utf-8", "backslashreplace")


@contextmanager
def stream(output: Path | None, inputs: Inputs) -> Iterator[Callable[[str], object]]:
    """Yield a function that writes UTF-8 with line ends as they are, gzipped if the name says."""
    if output is None:
        yield _to_standard_output
        return
    inputs.protect(output)
    with atomic_file(output) as partial, ExitStack() as stack:
        write = (file := stack.enter_context(partial.open("wb"))).write
        if output.suffix.lower() == ".gz":
            # No name and no time in the header, so the same documents give the same bytes.
            write = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0)).write
        yield lambda text: write(encoded(text))


def _to_standard_output(text: str) -> None:
    if not hasattr(sys.stdout, "buffer"):
        sys.stdout.write(text)
        return
    sys.stdout.flush()
    sys.stdout.buffer.write(encoded(text))
    sys.stdout.buffer.flush()


class Folder:
    """Files that wait in a hidden folder until all are written."""

    def __init__(self, target: Path, staging: Path, inputs: Inputs) -> None:
        self.target = target
        self._staging, self._inputs = staging, inputs
        self._stems: dict[str, int] = {}

    def new_stem(self, id: str) -> str:
        """A file name for this id that stays in the folder, and that no other document has."""
        safe = _UNSAFE_IN_NAME.sub("_", id).encode()[:_LONGEST_STEM_BYTES]
        stem = base = safe.decode(errors="ignore").strip(". ") or "document"
        # Some file systems ignore case.
        while stem.casefold() in self._stems:
            self._stems[base.casefold()] += 1
            stem = f"{base}-{self._stems[base.casefold()]}"
        self._stems[stem.casefold()] = 1
        return stem

    def add(self, name: str, text: str) -> None:
        final = self.target / name
        self._inputs.protect(final)
        if final.is_dir():
            raise OutputError(f"{final}: is a folder; move it, or choose another place with -o")
        (self._staging / name).write_bytes(encoded(text))


@contextmanager
def folder(target: Path, inputs: Inputs) -> Iterator[Folder]:
    """Yield a Folder whose files join those already in `target` if the block ends well."""
    if target.exists() and not target.is_dir():
        raise OutputError(f"{target}: is a file, but this format needs a folder; change -o")
    nearest = next(each for each in (target, *target.absolute().parents) if each.exists())
    try:
        with tempfile.TemporaryDirectory(".partial", ".spanbridge-", nearest) as staging:
            yield Folder(target, Path(staging), inputs)
            target.mkdir(parents=True, exist_ok=True)
            for file in sorted(Path(staging).iterdir()):
                file.replace(target / file.name)
    except OSError as error:
        if error.filename is None or ".spanbridge-" in os.fspath(error.filename):
            error.filename = str(target)
        raise
