"""One link a row, for spreadsheets and data frames."""

from __future__ import annotations

import csv
import io
import json
from collections import Counter

from spanbridge.document import Document, Link

COLUMNS = (
    "document",
    "anaphor",
    "anaphor_start",
    "anaphor_end",
    "antecedent",
    "antecedent_start",
    "antecedent_end",
    "score",
    "types",
    "source",
    "alternatives",
)
# Excel takes a file without a byte-order mark to be in the local code page.
HEADER = "\ufeff" + ",".join(COLUMNS) + "\r\n"

# The apostrophe is here so that removing one leading apostrophe always gives the text back.
_FORMULA_SIGNS = tuple("=+-@＝＋－＠'")


def write(document: Document, losses: Counter[str]) -> str:
    linked = {each for link in document.links for each in (link.anaphor, link.antecedent)}
    losses.update("mentions in no link" for each in document.mentions if each not in linked)
    losses.update("gaps in mentions" for each in linked if each.parts)
    rows = io.StringIO()
    writer = csv.writer(rows, quoting=csv.QUOTE_NONNUMERIC)
    for link in document.links:
        writer.writerow(
            _inert(cell) if isinstance(cell, str) else cell for cell in _row(document.id, link)
        )
    return rows.getvalue()


def _row(document_id: str, link: Link) -> tuple[str | float, ...]:
    alternatives = [
        {
            "text": each.antecedent.text,
            "start": each.antecedent.start,
            "end": each.antecedent.end,
            "score": round(float(each.score), 4),
        }
        for each in link.alternatives
    ]
    return (
        document_id,
        link.anaphor.text,
        *link.anaphor.span,
        link.antecedent.text,
        *link.antecedent.span,
        round(float(link.score), 4),
        "|".join(link.types),
        link.source,
        json.dumps(alternatives, ensure_ascii=False) if alternatives else "",
    )


def _inert(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would evaluate it."""
    risky = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_SIGNS)
    return f"'{text}" if risky else text
