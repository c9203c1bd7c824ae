"""Which files a list of files and folders stands for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from spanbridge.formats.mmax_project import find_documents
from spanbridge.formats.registry import format_of_name, suffix_of

PathName = str | os.PathLike[str]
Paths = PathName | Iterable[PathName]

STDIN = Path("-")
_NEVER_DOCUMENTS = re.compile(
    r"\..*|.*~|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini"
    r"|(?:annotation|visual|tools|kb_shortcuts)\.conf",
    re.IGNORECASE,
)
_ABOUT_A_CORPUS = re.compile(
    r"(?:README|LICEN[CS]E|COPYING|NOTICE|CHANGELOG|CONTRIBUTING)(?:\.(?:txt|md|rst|html|pdf))?"
    r"|.*\.README",
    re.IGNORECASE,
)


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


def list_inputs(paths: Paths, format: str | None = None) -> list[Path]:
    """The files that `read_documents` would read, in its order.

    A path that is not a folder is listed even if it is missing: reading it will say so.
    """
    found = [file for path in as_paths(paths) for file in files_of(path, format)]
    return without_brat_texts(found, format)


def files_of(path: Path, format: str | None) -> list[Path]:
    if path == STDIN or not path.is_dir():
        return [path]
    files = list(_walk(path, format, set()))
    if format == "text":
        return [file for file in files if format_of_name(file) != "brat"]
    if format == "brat":
        return [file for file in files if format_of_name(file) == "brat"]
    documents = [file for file in files if not _ABOUT_A_CORPUS.fullmatch(file.name)]
    # Among plain texts, a README is one more of them.
    annotated = format or any(format_of_name(file) != "text" for file in documents)
    return documents if annotated else files


def without_brat_texts(files: list[Path], format: str | None) -> list[Path]:
    """brat's `a.txt` is read along with `a.ann`, and is not a document of its own."""
    if format not in (None, "brat"):
        return files
    texts = {brat_text(file) for file in files if suffix_of(file) == ".ann"}
    return [file for file in files if file not in texts]


def brat_text(annotation: Path) -> Path:
    plain = annotation.with_name(annotation.name.removesuffix(".gz")).with_suffix(".txt")
    packed = plain.with_name(f"{plain.name}.gz")
    return packed if packed.exists() and not plain.exists() else plain


def _walk(folder: Path, format: str | None, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen:  # a link back to a folder above
        return
    seen.add(folder.resolve())
    try:
        entries = sorted(
            each for each in folder.iterdir() if not _NEVER_DOCUMENTS.fullmatch(each.name)
        )
    except OSError:
        yield folder  # reading it will say why it can't be listed
        return
    if format in (None, "mmax") and (project := find_documents(folder)):
        yield from project
        return
    for entry in entries:
        if entry.is_dir():
            yield from _walk(entry, format, seen)
        elif entry.is_file() or not entry.exists():  # a pipe would block for ever
            yield entry
