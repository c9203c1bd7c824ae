"""Writing that leaves either the whole result under its final name, or nothing."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spanbridge.errors import OutputError


def _sibling(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.{ending}")


@contextmanager
def _blaming(path: Path, written: Path) -> Iterator[None]:
    """Make a failed write name the file that the user asked for."""
    try:
        yield
    except OSError as error:
        if error.filename is None or os.fspath(error.filename) == str(written):
            error.filename = str(path)
        raise


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` if the block ends well."""
    if path.is_dir():
        raise OutputError(f"{path}: is a folder; give a file name")
    if path.exists() and not path.is_file():
        with _blaming(path, path):
            yield path  # a device or a pipe must not be replaced
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = _sibling(target, "partial")
    try:
        with _blaming(path, partial):
            yield partial
            partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield a temporary folder that replaces `path`, and all in it, if the block ends well."""
    target = path.resolve()
    partial, old = _sibling(target, "partial"), _sibling(target, "old")
    partial.mkdir(parents=True)
    try:
        yield partial
        if target.exists():
            target.replace(old)
        partial.replace(target)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
