"""A folder of Parquet shards that a long job fills, and may resume.

`settings.json` is written first and says what may be added. `manifest.json` is written last and
lists the shards of the latest finished run.
"""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from spanbridge.errors import ConfigError, InputError, OutputError
from spanbridge.files import atomic_file

FORMAT = 1
MANIFEST = "manifest.json"
SETTINGS = "settings.json"
VERSIONED = {"format": str(FORMAT)}
_COMMAND_OF_KIND = {"mined": "mine", "labels": "label"}
_LOCK = ".lock"


@contextmanager
def claim(folder: Path, kind: str, settings: Mapping[str, Any]) -> Iterator[None]:
    """Hold a new folder, or one made with these settings, against other runs."""
    if folder.exists() and not folder.is_dir():
        raise OutputError(f"{folder}: is a file; give -o a folder")
    if not (folder / SETTINGS).exists() and any(folder.glob("[!.]*")):
        raise OutputError(f"{folder}: holds other files; give -o a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise OutputError(f"{folder}: another run is writing here; wait for it to end") from None
    try:
        # Settings bind only once there is work to protect, so a mistyped model costs nothing.
        if (folder / SETTINGS).exists():
            stored = _read_json(folder / SETTINGS, kind).get("settings", {})
            if any(folder.glob("*.parquet")):
                _refuse_other_settings(folder, stored, settings)
        write_json(folder / SETTINGS, kind, {"settings": settings})
        for leftover in folder.glob(".*.partial"):
            leftover.unlink()
        for leftover in folder.glob(".counting-*"):
            shutil.rmtree(leftover)
        yield
    finally:
        lock.release()


def _refuse_other_settings(
    folder: Path, stored: Mapping[str, Any], settings: Mapping[str, Any]
) -> None:
    for name, value in settings.items():
        if stored.get(name) != value:
            raise ConfigError(
                f"{folder}: was made with {name} {stored.get(name)}, not {value}; "
                "use the same settings, or give -o a new folder"
            )


def write_json(path: Path, kind: str, content: Mapping[str, Any]) -> None:
    text = json.dumps({"format": FORMAT, "kind": kind, **content}, indent=1)
    write_bytes(path, f"{text}\n".encode())


def write_bytes(path: Path, content: bytes) -> None:
    with atomic_file(path) as partial:
        partial.write_bytes(content)


def read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    command = f"`spanbridge {_COMMAND_OF_KIND[kind]}`"
    if (folder / MANIFEST).is_file():
        manifest = _read_json(folder / MANIFEST, kind)
        if not isinstance(manifest.get("shards"), list):
            raise InputError(f"{folder / MANIFEST}: lists no shards; run {command} again")
        return manifest
    if (folder / SETTINGS).is_file():
        raise InputError(f"{folder}: its run did not finish; run {command} again to resume it")
    raise InputError(f"{folder}: has no {MANIFEST}; give a folder that {command} wrote")


def _read_json(path: Path, kind: str) -> dict[str, Any]:
    try:
        content = dict(json.loads(path.read_bytes()))
        newer, found = content["format"] > FORMAT, content["kind"]
    except (ValueError, TypeError, KeyError):
        raise InputError(f"{path}: damaged, or not ours; restore it, or use a new folder") from None
    if newer:
        raise InputError(f"{path}: format {content['format']} is newer; upgrade spanbridge")
    if found != kind:
        command = _COMMAND_OF_KIND[kind]
        raise InputError(f"{path.parent}: is of kind '{found}'; give one of `spanbridge {command}`")
    return content


def encode(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    return bytes(sink.getvalue())


def decode(content: bytes, schema: pa.Schema, source: Path) -> pa.Table:
    """A shard's table, checked against its checksums and its schema."""
    try:
        file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
        table = file.read(use_threads=False)
    except (pa.ArrowException, OSError, ValueError):
        raise InputError(f"{source}: damaged shard") from None
    version = (table.schema.metadata or {}).get(b"format")
    if version != str(FORMAT).encode() or table.schema.names != schema.names:
        raise InputError(f"{source}: a shard of another kind or format")
    return table


def read_shard(path: Path, schema: pa.Schema) -> pa.Table:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: unreadable shard ({error.strerror})") from None
    return decode(content, schema, path)
