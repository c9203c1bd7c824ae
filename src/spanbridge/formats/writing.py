"""Writes documents as they come, and says once what the format could not hold."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from spanbridge.document import Document
from spanbridge.errors import ConfigError, SpanbridgeWarning
from spanbridge.formats import destinations
from spanbridge.formats.assembly import warn
from spanbridge.formats.destinations import Folder, Inputs
from spanbridge.formats.registry import FORMATS, WRITE_FORMATS, check_format, suffix_of
from spanbridge.formats.sources import STDIN, Paths

_BRAT_CONFIGURATION = "annotation.conf"


def write_documents(
    documents: Iterable[Document], format: str, output: Path | None, *, inputs: Paths = ()
) -> int:
    """Write to a file, a folder or standard output (None or "-"), and return how many.

    Nothing appears under `output` unless all went well, and no file of `inputs` is replaced.
    """
    check_format(format, WRITE_FORMATS, "write")
    output = None if output is None or Path(output) == STDIN else Path(output)
    if format == "brat" and (output is None or suffix_of(output) == ".ann"):
        raise ConfigError("brat writes two files for each document; name a folder with -o")
    protected = Inputs(inputs if output else ())
    losses: Counter[str] = Counter()
    if output is not None and _needs_folder(format, output):
        with destinations.folder(output, protected) as folder:
            count = _write_files(documents, format, folder, losses)
    else:
        with destinations.stream(output, protected) as write:
            write(getattr(FORMATS[format].module, "HEADER", ""))
            count = 0
            for text in _texts(documents, format, losses):
                write(text)
                count += 1
    if lost := ", ".join(f"{what} ({number:,})" for what, number in (+losses).items()):
        warnings.warn(f"{format} cannot hold: {lost}", SpanbridgeWarning, stacklevel=2)
    return count


def _needs_folder(format: str, output: Path) -> bool:
    if format == "brat" or output.is_dir():
        return format in ("brat", "webanno", "text")
    if output.exists():
        return False
    if format == "webanno":
        return suffix_of(output) != ".tsv"
    return format == "text" and not output.suffix


def _texts(documents: Iterable[Document], format: str, losses: Counter[str]) -> Iterator[str]:
    write = FORMATS[format].module.write
    if format == "webanno":
        documents = list(islice(documents, 2))
        if len(documents) > 1:
            raise ConfigError("webanno holds one document a file; name a folder with -o")
    separator = ""
    for number, document in enumerate(documents, 1):
        text = write(document, losses, number) if format == "conllu" else write(document, losses)
        yield separator + text if text else ""
        if text and format in ("text", "listing"):
            separator = "\n" if text.endswith("\n") else "\n\n"


def _write_files(
    documents: Iterable[Document], format: str, folder: Folder, losses: Counter[str]
) -> int:
    module, suffix = FORMATS[format].module, FORMATS[format].suffixes[0]
    entity_types: set[str] = set()
    link_types: set[str] = set()
    count = 0
    for document in documents:
        stem = folder.new_stem(document.id)
        losses["ids that are repeated or no file name"] += stem != document.id
        if format == "brat":
            files = module.write_files(document, losses)
            entity_types.update(mention.type for mention in document.mentions if mention.type)
            link_types.update(subtype for link in document.links for subtype in link.types)
        else:
            files = {suffix: module.write(document, losses)}
        for ending, text in files.items():
            folder.add(stem + ending, text)
        count += 1
    if format == "brat":
        _configure(folder, module.configuration(sorted(entity_types), sorted(link_types)))
    return count


def _configure(folder: Folder, configuration: str) -> None:
    """An existing configuration may be the user's own, and serve other files, so it stays."""
    existing = folder.target / _BRAT_CONFIGURATION
    if not existing.exists():
        folder.add(_BRAT_CONFIGURATION, configuration)
    elif existing.read_bytes() != destinations.encoded(configuration):
        message = "kept as it was, so it may lack some types; remove it to have it written anew"
        warn(str(existing), None, message)
