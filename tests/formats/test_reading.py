import gzip
import io
import sys
from collections import Counter

import pytest

from spanbridge.errors import ConfigError, InputError, SpanbridgeWarning
from spanbridge.formats import Limits, list_inputs, read_documents
from spanbridge.formats.decoding import BLOCK
from spanbridge.formats.registry import FORMATS
from tests.formats.samples import house, pairs

TEXT = "“The café” – closed.\r\n\r\n\tThe door\u00a0too.\r"


@pytest.fixture
def read(tmp_path):
    def call(content, name="notes.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents(tmp_path / name, **options))

    return call


def populate(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_mark_is_removed_and_nothing_else_is_touched(read, encoding):
    assert read(("\ufeff" + TEXT).encode(encoding))[0].text == TEXT


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_guessed_encoding_is_reported(read, encoding):
    with pytest.warns(SpanbridgeWarning, match=f"notes.txt: .*read as {encoding}"):
        assert read(TEXT.encode(encoding))[0].text == TEXT


def test_the_first_accent_may_come_late(read):
    text = "a" * (BLOCK - 1) + "é and more"
    assert read(text)[0].text == text
    with pytest.warns(SpanbridgeWarning, match="cp1252"):
        assert read(text.encode("cp1252"))[0].text == text


def test_a_given_encoding_is_used_and_checked(read):
    assert read(TEXT.encode("mac-roman"), encoding="mac-roman")[0].text == TEXT
    with pytest.raises(InputError, match=r"notes.txt:2: is not valid utf-8"):
        read(b"one\ncaf\xe9 two", encoding="utf-8")
    with pytest.raises(ConfigError, match="unknown encoding 'base64'"):
        read("a", encoding="base64")


def test_damaged_utf8_is_not_taken_for_another_encoding(read):
    with pytest.raises(InputError, match=r":3: is not valid utf-8.*--encoding"):
        read(TEXT.encode() + b"\xff.")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.7\n", "is a PDF"),
        (b"PK\x03\x04\x14\0", "is a zip archive"),
        (b"words\0\0\0and more words", "NUL bytes"),
        (b"a" * BLOCK + b"\0", "NUL bytes"),
        (gzip.compress(b"%PDF-1.7"), "is a PDF"),
        (gzip.compress(b"some words")[:-6], "cut gzip"),
    ],
    ids=range(6),
)
def test_what_is_not_text_is_named(read, content, message):
    with pytest.raises(InputError, match=f"notes.txt: .*{message}"):
        read(content)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{braces} begin this.",
        '{"Hello": "she said"} is a joke.',
        "[1] See the note.",
        "1\tFirst item\n2\tSecond item\n",
        "# Heading\n\nA corpus has comments.\nLike this one:\n# sent_id = 1\n",
        "<doc> is a tag.",
    ],
)
def test_prose_stays_text(read, text):
    assert [(each.id, each.text) for each in read(text)] == [("notes", text)]


@pytest.mark.parametrize("name", ["a", "a.txt", "a.json.gz"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("format", ["json", "coref-jsonlines", "webanno", "conllu"])
def test_content_tells_the_format_however_it_was_saved(read, format, line_end, name):
    content = FORMATS[format].module.write(house(), Counter()).replace("\n", line_end)
    packed = gzip.compress(content.encode("utf-16")) if name.endswith(".gz") else content
    assert pairs(read(packed, name)[0]) == [("The door", "a house")]


def test_a_table_is_not_taken_for_prose(read):
    with pytest.raises(InputError, match=r"is a table.*--from text"):
        read("id,text\n1,A house.\n", "a.csv")


def test_standard_input_may_be_gzipped(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TEXT.encode()))))
    assert [(each.id, each.text) for each in read_documents("-")] == [("stdin", TEXT)]


def test_wikiextractor_lines_are_paragraphs(read):
    text = (
        '<doc id="12" url="u?id=3" title="A>B">\nTitle\n\nOne.\nTwo.\n</doc>\n<doc id="13">\n</doc>'
    )
    assert [(each.id, each.text) for each in read(text, "wiki_00")] == [
        ("12", "Title\n\nOne.\n\nTwo."),
        ("13", ""),
    ]
    with pytest.raises(InputError, match=":7: this <doc> has no </doc>"):
        read(text.removesuffix("</doc>"), "wiki_00")


def test_a_big_file_streams(monkeypatch):
    stream = io.BytesIO(b'{"text": "A house."}\r\n' * 100_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert next(read_documents("-")).text == "A house."
    assert stream.tell() <= 2 * BLOCK


def test_the_limit_holds_for_each_document_after_unpacking(read):
    limits = Limits(max_characters=10)
    assert (
        len(read(f'{{"text": "0123456789", "x": "{"a" * 9_999}"}}\n' * 200, limits=limits)) == 200
    )
    for content in ("a" * 11, '{"text": "0123456789a"}', '{"text": "' + "a" * 3_000_000):
        with pytest.raises(InputError, match=r"limit of 10\b.*--max-characters"):
            read(gzip.compress(content.encode()), "a.gz", limits=limits)


def test_a_folder_is_read_in_order_without_its_side_files(tmp_path):
    names = ["b.ann", "b.txt", "annotation.conf", "LICENSE.md", ".hidden", ".git/x", "a/c.txt"]
    populate(tmp_path, dict.fromkeys(names, ""))
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert list_inputs(tmp_path) == [tmp_path / "a/c.txt", tmp_path / "b.ann"]
    assert list_inputs([tmp_path / "b.txt", tmp_path / "b.ann"]) == [tmp_path / "b.ann"]
    assert tmp_path / "b.txt" in list_inputs(tmp_path, "text")
    assert [document.id for document in read_documents(tmp_path)] == ["c", "b"]


def test_a_readme_among_texts_is_a_text(tmp_path):
    populate(tmp_path, {"README.md": "", "a.txt": ""})
    assert len(list_inputs(tmp_path)) == 2


def test_an_mmax_project_is_one_input_a_document(tmp_path):
    names = ["a.mmax", "Basedata/a_words.xml", "markables/a_entity_level.xml", "styles/s.xsl"]
    populate(tmp_path / "project", dict.fromkeys(names, ""))
    assert list_inputs(tmp_path) == [tmp_path / "project/markables/a_entity_level.xml"]


def test_bad_paths_are_reported_and_the_rest_are_read(tmp_path):
    populate(tmp_path, {"good.txt": "Hi.", "lone.ann": ""})
    (tmp_path / "empty").mkdir()
    errors = []
    paths = [tmp_path / name for name in ("empty", "missing.txt", "lone.ann", "good.txt")]
    assert [each.id for each in read_documents(paths, on_error=errors.append)] == ["good"]
    for error, reason in zip(errors, ["no files", "No such file", "put lone.txt"], strict=True):
        assert reason in str(error)
