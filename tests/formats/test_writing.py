import gzip
from collections import Counter
from dataclasses import replace

import pytest

from spanbridge.document import Document
from spanbridge.errors import ConfigError, OutputError, SpanbridgeWarning
from spanbridge.formats import listing, read_documents, write_documents
from tests.formats.samples import house, pairs

pytestmark = pytest.mark.filterwarnings("ignore::spanbridge.errors.SpanbridgeWarning")


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_losses_are_summed_in_one_warning(tmp_path):
    with pytest.warns(SpanbridgeWarning) as caught:
        write_documents([house()] * 2, "coref-jsonlines", tmp_path / "a")
    assert [str(each.message) for each in caught] == [
        "coref-jsonlines cannot hold: entity types (6), subtypes (2)"
    ]


def test_a_gz_name_compresses(tmp_path):
    write_documents([Document("a", "one\r\n"), Document("b", "two")], "text", tmp_path / "a.txt.gz")
    assert gzip.decompress((tmp_path / "a.txt.gz").read_bytes()) == b"one\r\n\ntwo"


def test_ids_neither_collide_nor_leave_the_folder(tmp_path):
    ids = ["a", "A", "a-2", "../up", "/root", "..", "é" * 300]
    write_documents([replace(house(), id=id) for id in ids], "webanno", tmp_path / "out")
    assert names(tmp_path) == ["out"]
    assert {"a.tsv", "A-2.tsv", "a-2-2.tsv", "_up.tsv"} < set(names(tmp_path / "out"))
    assert len(list(read_documents(tmp_path / "out"))) == len(ids)


def test_brat_is_written_with_its_configuration(tmp_path):
    write_documents([house()], "brat", tmp_path)
    assert names(tmp_path) == ["annotation.conf", "house.ann", "house.txt"]
    assert "object" in (tmp_path / "annotation.conf").read_text()
    assert [pairs(each) for each in read_documents(tmp_path)] == [[("The door", "a house")]]


def test_other_files_in_the_folder_stay(tmp_path):
    for name in ("mine.txt", "annotation.conf"):
        (tmp_path / name).write_text("mine")
    with pytest.warns(SpanbridgeWarning, match="annotation.conf: kept"):
        write_documents([house()], "brat", tmp_path)
    assert (
        (tmp_path / "mine.txt").read_text() == (tmp_path / "annotation.conf").read_text() == "mine"
    )


@pytest.mark.parametrize(
    ("format", "output"), [("json", "house.txt"), ("json", "link"), ("brat", "")]
)
@pytest.mark.parametrize("given", ["house.txt", ""])
def test_an_input_is_never_overwritten(tmp_path, format, output, given):
    (tmp_path / "house.txt").write_text("mine")
    (tmp_path / "link").symlink_to(tmp_path / "house.txt")
    with pytest.raises(OutputError, match="is one of the inputs"):
        write_documents([house()], format, tmp_path / output, inputs=[tmp_path / given])
    assert (names(tmp_path), (tmp_path / "house.txt").read_text()) == (
        ["house.txt", "link"],
        "mine",
    )


@pytest.mark.parametrize("format", ["json", "webanno", "brat"])
def test_an_interruption_leaves_nothing(tmp_path, format):
    def interrupted():
        yield house()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_documents(interrupted(), format, tmp_path / "out")
    assert names(tmp_path) == []


@pytest.mark.parametrize("format", ["webanno", "brat"])
def test_one_document_a_file_needs_a_folder(format, capsys):
    with pytest.raises(ConfigError, match="name a folder with -o"):
        write_documents([house()] * 2, format, None)
    assert capsys.readouterr().out == ""


def test_the_listing_shows_links_and_chains():
    link = replace(house().links[0], score=0.834, source="rule:part")
    assert listing.write(replace(house(), links=(link,)), Counter()) == (
        "house: 1 bridging link\n"
        "  line 3  The door -> a house  0.83  entity-meronomy  rule:part\n"
        "  coreference:\n"
        "    a house = It\n"
    )


def test_the_listing_is_short_and_harmless():
    assert listing.write(Document("a", " \n"), Counter()) == ""
    document = Document("a\x1b[2J\u202e\nb", "Hello.")
    assert listing.write(document, Counter()) == "a\ufffd[2J\ufffd b: no bridging links\n"
