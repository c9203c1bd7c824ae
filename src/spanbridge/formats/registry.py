"""The formats by name, and how a file's content and name tell which one it is in."""

from __future__ import annotations

import importlib
import re
from dataclasses import dataclass
from pathlib import Path, PurePath
from types import ModuleType

from spanbridge.errors import ConfigError, InputError, located


@dataclass(frozen=True, slots=True)
class Format:
    """`suffixes` name the format, and the first is given to the files that we write."""

    module_name: str
    suffixes: tuple[str, ...] = ()
    readable: bool = True
    writable: bool = True

    @property
    def module(self) -> ModuleType:
        return importlib.import_module(f"spanbridge.formats.{self.module_name}")


FORMATS = {
    "text": Format("text", (".txt", ".text", ".md")),
    "json": Format("json_lines", (".jsonl", ".json", ".ndjson")),
    "coref-jsonlines": Format("coref_jsonlines", (".jsonlines",)),
    "webanno": Format("webanno", (".tsv",)),
    "conllu": Format("corefud", (".conllu",)),
    "conllua": Format("conllua", (".conllua",)),
    "brat": Format("brat", (".ann",)),
    "mmax": Format("mmax", (".mmax",), writable=False),
    "conll2012": Format("conll2012", (".conll", ".v4_gold_conll", ".gold_conll"), writable=False),
    "wikiextractor": Format("wikiextractor", writable=False),
    "inline": Format("inline", (".inline",), writable=False),
    "csv": Format("csv_links", (".csv",), readable=False),
    "gloss": Format("gloss", readable=False),
    "listing": Format("listing", readable=False),
}
READ_FORMATS = tuple(name for name, format in FORMATS.items() if format.readable)
WRITE_FORMATS = tuple(name for name, format in FORMATS.items() if format.writable)

# The narrower of two alike formats comes first.
_BY_CONTENT = (
    "webanno",
    "inline",
    "wikiextractor",
    "coref-jsonlines",
    "json",
    "conllua",
    "conll2012",
    "conllu",
)
_MAY_BE_ANNOTATED = re.compile(r"\s*(?:[#{\[<]|\d+\s)")
_MMAX_ENDINGS = ("_level.xml", "_words.xml")
_FIRST_ROWS = re.compile(r"(?:\s*#[^\r\n]*)*+(?:\s*[^\r\n]*){2}")
_DOCUMENT_KEY = re.compile(r'"(?:text|sentences)"\s*:')


def check_format(name: str, known: tuple[str, ...], verb: str) -> None:
    if name not in known:
        raise ConfigError(f"cannot {verb} the format {name!r}; choose from {', '.join(known)}")


def suffix_of(path: str | PurePath) -> str:
    """The suffix that tells the format: `.jsonl` for `Notes.JSONL.gz`."""
    return PurePath(PurePath(path).name.lower().removesuffix(".gz")).suffix


def format_of_name(path: str | PurePath) -> str | None:
    if str(path).endswith(_MMAX_ENDINGS):
        return "mmax"
    suffix = suffix_of(path)
    return next((name for name, format in FORMATS.items() if suffix in format.suffixes), None)


def guess_output_format(output: Path | None) -> str | None:
    """The format that an output's name asks for, if it asks for one that we write."""
    name = None if output is None else format_of_name(output)
    return name if name in WRITE_FORMATS else None


def detect_format(head: str, source: str) -> str:
    """The format of a file that begins with `head`. Content decides first, and then the name."""
    named = format_of_name(source)
    if _MAY_BE_ANNOTATED.match(head):
        evidence = _beyond_doubt(head) if named == "text" else head
        for name in _BY_CONTENT:
            if FORMATS[name].module.looks_like(evidence):
                return name
    if named in ("webanno", "csv"):
        if not head.strip():
            return "text"
        remedy = "export the texts as .txt files or JSON lines, or give --from text"
        raise InputError(located(source, None, f"is a table, not WebAnno TSV; {remedy}"))
    return named or "text"


def _beyond_doubt(head: str) -> str:
    """What may overrule a name that says text. Prose can begin with a brace, or quote a corpus."""
    if head.lstrip().startswith(("{", "[")):
        return head if _DOCUMENT_KEY.search(head) else ""
    opening = _FIRST_ROWS.match(head)
    return opening[0] if opening else ""
