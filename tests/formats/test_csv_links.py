import csv
import io
import json
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given

from spanbridge.document import Alternative, Document
from spanbridge.formats import csv_links
from tests.formats.annotated import BARE_TEXTS, documents, linked


def rows(document, losses=None):
    written = csv_links.HEADER + csv_links.write(document, Counter() if losses is None else losses)
    return list(csv.DictReader(io.StringIO(written.encode().decode("utf-8-sig"), newline="")))


def test_a_link_is_a_row():
    document = linked(
        "A café, a shed. The door.",
        ("The door", "A café"),
        corefer=["a shed"],
        types=("entity-meronomy", "other"),
        score=0.83216,
        source="model",
    )
    runner_up = Alternative(document.mentions[1], 0.1)
    document = replace(document, links=(replace(document.links[0], alternatives=(runner_up,)),))
    losses = Counter()
    [row] = rows(document, losses)
    assert json.loads(row.pop("alternatives")) == [
        {"text": "a shed", "start": 8, "end": 14, "score": 0.1}
    ]
    assert row == {
        "document": "notes",
        "anaphor": "The door",
        "anaphor_start": "16",
        "anaphor_end": "24",
        "antecedent": "A café",
        "antecedent_start": "0",
        "antecedent_end": "6",
        "score": "0.8322",
        "types": "entity-meronomy|other",
        "source": "model",
    }
    assert losses == {"mentions in no link": 1}


@pytest.mark.parametrize("formula", ["=1+2", "+3 votes", "-A1", "@SUM(A1)", " =1", "\tA1", "＝1"])
def test_a_formula_stays_text(formula):
    document = linked(f"{formula}; the rest", ("the rest", formula), types=(formula,))
    [row] = rows(replace(document, id=formula))
    assert row["antecedent"] == row["document"] == row["types"] == f"'{formula}"


def test_excel_is_told_the_encoding():
    assert csv_links.HEADER.encode().startswith(b"\xef\xbb\xbfdocument,")


@pytest.mark.parametrize("text", BARE_TEXTS)
def test_no_links_give_no_rows(text):
    assert rows(Document("notes", text)) == []


@given(documents())
def test_cells_read_back_as_the_text_at_their_offsets(document):
    found = rows(document)
    assert len(found) == len(document.links)
    for row in found:
        for role in ("anaphor", "antecedent"):
            text = document.text[int(row[f"{role}_start"]) : int(row[f"{role}_end"])]
            assert row[role].removeprefix("'") == text
