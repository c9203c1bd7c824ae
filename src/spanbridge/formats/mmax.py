"""MMAX2 projects in the scheme of ISNotes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from spanbridge.document import Document, Span
from spanbridge.errors import InputError, located
from spanbridge.formats.assembly import DocumentBuilder
from spanbridge.formats.mmax_project import DocumentFiles, find_documents
from spanbridge.formats.mmax_text import BaseText, coreference_set, read_base_text
from spanbridge.formats.mmax_xml import Element, read_elements

__all__ = ["find_documents", "looks_like", "read"]

_SIGNATURE = re.compile(r"\s*<(?:.*?<)?(?:markables|mmax_project|words>\s*<word\s+id)\b", re.S)
_ORDINALS = ("", "second_", "third_")
# Words that are out of step put so few markables on noun phrases that a short run shows it.
_RUN, _LEAST_RUN, _LEAST_SHARE = 12, 3, 0.25


def looks_like(text: str) -> bool:
    return _SIGNATURE.match(text) is not None


def read(path: Path) -> Iterator[Document]:
    """Read the document that `path` belongs to: its entity level, or any other of its files."""
    files = DocumentFiles.around(path)
    level = files.find("_entity_level.xml")
    if level is None:
        message = (
            f"there is no {files.name}_entity_level.xml, and only ISNotes' scheme is read from "
            "MMAX2; for ARRAU use its Universal Anaphora files"
        )
        raise InputError(located(path, None, message))
    elements = read_elements(level, "markables")
    base = read_base_text(files, level)
    markables = [(each, base.ranges(each, level)) for each in elements if each.tag == "markable"]
    if base.noun_phrases:
        _check_alignment(markables, base, level)

    builder = DocumentBuilder(files.name, str(level))
    for first, stop in base.sentences:
        builder.add_sentence(base.words[first:stop])
    for markable, ranges in markables:
        if "id" not in markable.attributes:
            raise builder.error(markable.line, "a markable has no id; give it one")
        builder.add_mention(
            markable.attributes["id"],
            ranges,
            entity=base.chains.get(ranges) or coreference_set(markable),
            clausal=_is_clausal(markable),
            line=markable.line,
        )
        if markable.attributes.get("mediated_type") == "bridging":
            _add_links(builder, markable)
    yield builder.build()


def _is_clausal(markable: Element) -> bool:
    return markable.attributes.get("mention") == "no"


def _add_links(builder: DocumentBuilder, markable: Element) -> None:
    linked = False
    for ordinal in _ORDINALS:
        subtype = markable.attributes.get(f"{ordinal}bridge_type", "nonapp")
        for pointer in markable.attributes.get(f"{ordinal}bridged_from", "").split(";"):
            if pointer not in ("", "empty"):
                antecedent = pointer.removeprefix("entity:")
                types = [] if subtype == "nonapp" else [subtype]
                builder.add_link(markable.attributes["id"], antecedent, types, line=markable.line)
                linked = True
    if not linked:
        builder.drop("bridging anaphors without an antecedent", markable.line)


def _check_alignment(
    markables: list[tuple[Element, tuple[Span, ...]]], base: BaseText, level: Path
) -> None:
    """Markables only count words, so another tokenisation would shift them in silence."""
    phrases = sorted(
        (ranges[0], markable.line)
        for markable, ranges in markables
        if ranges[0][1] - ranges[0][0] > 1 and not _is_clausal(markable)
    )
    for start in range(max(1, len(phrases) - _RUN + 1)):
        run = phrases[start : start + _RUN]
        misfits = [each for each in run if each[0] not in base.noun_phrases]
        if len(run) >= _LEAST_RUN and len(run) - len(misfits) < _LEAST_SHARE * len(run):
            (first, _), line = misfits[0]
            message = (
                f"from about word {first + 1} the markables are not the noun phrases of "
                f"{base.source.name}, so the words differ; use the annotation without traces, or "
                "build Basedata with ISNotes' own converter"
            )
            raise InputError(located(level, line, message))
