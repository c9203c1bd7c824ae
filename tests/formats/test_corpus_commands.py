"""The corpus formats and exports as users reach them: through files and `spanbridge convert`."""

import csv
import json
import warnings

import pytest

from spanbridge.formats import read_documents, write_documents
from spanbridge.formats.gloss import Gloss
from spanbridge.formats.overlay import overlay_syntax
from tests.formats.test_conll2012 import SAMPLE as BASHI
from tests.formats.test_conllua import SAMPLE as ARRAU
from tests.formats.test_mmax import ENTITIES, ONTONOTES, level


@pytest.fixture(scope="module")
def dev(data):
    parsed = read_documents(data / "gum-ud/dev")
    with warnings.catch_warnings(action="ignore"):
        return list(overlay_syntax(read_documents(data / "gumbridge/dev"), parsed))


def test_gumbridge_dev_reads_back_whole_from_conllua(dev, tmp_path):
    write_documents(dev, "conllua", tmp_path / "dev.conllua")
    assert sum(len({link.anaphor for link in each.links}) for each in dev) == 698
    assert list(read_documents(tmp_path / "dev.conllua")) == dev


def test_gumbridge_dev_keeps_its_annotation_in_brat(dev, tmp_path):
    with pytest.warns(match="brat cannot hold: parsed sentences"):
        write_documents(dev, "brat", tmp_path / "brat")
    for back, document in zip(read_documents(tmp_path / "brat"), dev, strict=True):
        assert (back.id, back.text) == (document.id, document.text)
        assert (back.mentions, back.links) == (document.mentions, document.links)


def test_isnotes_joined_with_ontonotes(cli, tmp_path):
    markables = tmp_path / "cafe_entity_level.xml"
    markables.write_text(level(ENTITIES), encoding="utf-8")
    missing = cli("convert", tmp_path, "--to", "json")
    assert missing.code == 1
    assert "words are missing" in missing.err
    (tmp_path / "cafe.v4_gold_conll").write_text(ONTONOTES, encoding="utf-8")
    joined = cli("convert", tmp_path, "--to", "json")
    assert joined.code == 0
    assert len(json.loads(joined.out)["links"]) == 3


def test_bashi_to_a_spreadsheet(cli, tmp_path):
    (tmp_path / "boat.conll").write_text(BASHI)
    assert cli("convert", tmp_path / "boat.conll", "-o", tmp_path / "links.csv").code == 0
    with (tmp_path / "links.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["antecedent"] for row in csv.DictReader(file)] == ["A boat", "sank"]


def test_arrau_to_a_gloss(cli, tmp_path):
    (tmp_path / "boat.CONLLUA").write_text(ARRAU, encoding="utf-16")
    glossed = Gloss.from_record(json.loads(cli("convert", tmp_path, "--to", "gloss").out))
    assert glossed.text == "A boat sank\nIt lost the mast [of a boat]"
