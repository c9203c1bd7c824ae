"""The lexicon's text tables: tab-separated rows under a line that gives the format's version."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from spanbridge.errors import InputError

PACKAGED = Path(__file__).parent / "data"
FORMAT = 1
REBUILD = "reinstall spanbridge, or rebuild the file with `spanbridge lexicon`"
_HEADER = "# spanbridge lexicon, format "


def read_rows(path: Path) -> list[list[str]]:
    try:
        header, *lines = path.read_text(encoding="utf-8").splitlines()
        if not header.startswith(_HEADER):
            raise ValueError(header)
        version = int(header.removeprefix(_HEADER))
    except (OSError, ValueError):
        raise InputError(f"{path}: is missing or not a lexicon table; {REBUILD}") from None
    check_format(path, version)
    return [line.split("\t") for line in lines]


def write_rows(path: Path, rows: Iterable[Sequence[str]]) -> None:
    lines = [f"{_HEADER}{FORMAT}", *("\t".join(row) for row in rows)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


def check_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise InputError(
            f"{path}: has format {version}, but this release reads up to {FORMAT}; "
            "upgrade spanbridge"
        )
