"""Pages of headings, prose and tables, set as plain text or as Markdown."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from spanbridge.scoring.counts import Counts

UNDEFINED = "-"
_WIDTH = 100
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True, slots=True)
class Table:
    """The first `labels` columns are words, set left; the others are figures, set right."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    labels: int = 1


Block = Heading | Bullets | Table | str


def figure(value: float, defined: object = True) -> str:
    return f"{value:.1f}" if defined else UNDEFINED


def figures(counts: Counts) -> list[str]:
    """Precision, recall and F1, with a dash where there is nothing to divide by."""
    return [
        figure(counts.precision, counts.predicted),
        figure(counts.recall, counts.gold),
        figure(counts.f1, counts.predicted or counts.gold),
    ]


def bounds(low: float, high: float) -> str:
    return f"{low:.1f} to {high:.1f}"


def to_text(blocks: Iterable[Block]) -> str:
    return _page(map(_text_block, blocks))


def to_markdown(blocks: Iterable[Block]) -> str:
    return _page(map(_markdown_block, blocks))


def _page(blocks: Iterable[Iterable[str]]) -> str:
    return "\n\n".join("\n".join(lines) for lines in blocks) + "\n"


def _text_block(block: Block) -> list[str]:
    if isinstance(block, Heading):
        return [_plain(block.text), "=" * len(block.text)]
    if isinstance(block, Bullets):
        return [_wrapped(f"- {item}", indent="  ") for item in block.items]
    if isinstance(block, Table):
        header, *rows = _cells(block, _plain)
        rule = ["-" * len(cell) for cell in header]
        return ["  ".join(row).rstrip() for row in (header, rule, *rows)]
    return [_wrapped(block)]


def _markdown_block(block: Block) -> list[str]:
    if isinstance(block, Heading):
        return [f"## {_escaped(block.text)}"]
    if isinstance(block, Bullets):
        return [f"- {_escaped(item)}" for item in block.items]
    if isinstance(block, Table):
        header, *rows = _cells(block, _escaped)
        rule = ["---" if at < block.labels else "--:" for at in range(len(header))]
        return [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    return [_escaped(block)]


def _cells(table: Table, clean: Callable[[str], str]) -> list[list[str]]:
    rows = [[clean(str(cell)) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        [
            cell.ljust(width) if at < table.labels else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        for row in rows
    ]


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(_plain(text), _WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _plain(text: str) -> str:
    """One line, without the control characters that a document could send to a terminal."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _plain(text))
