import warnings
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given

from spanbridge.document import Document, Link, Mention
from spanbridge.errors import InputError, SpanbridgeWarning
from spanbridge.formats import brat
from tests.formats.annotated import BARE_TEXTS, documents, linked

pytestmark = pytest.mark.filterwarnings("error::spanbridge.errors.SpanbridgeWarning")

TEXT = "Log\nA red\nboat sank. It lost the mast."
ANN = """\
T1\tobject 4 9;10 14\tA red boat
T2\tobject 21 23\tIt
T3\tMention 29 37\tthe mast
*\tCoreference T1 T2
R1\tBridging-entity-meronomy Arg1:T3 Arg2:T1\t
#1\tAnnotatorNotes T1\ta remark
N1\tReference T1 Wikidata:Q35872\tboat
"""


def read(ann=ANN, text=TEXT):
    [document] = brat.read(ann, "boat.ann", document_text=text)
    return document


def round_trip(document):
    losses = Counter()
    files = brat.write_files(document, losses)
    return read(files[".ann"], files[".txt"]), losses


def pairs(document):
    return [(link.anaphor.text, link.antecedent.text) for link in document.links]


def test_spans_equivalences_and_relations():
    document = read()
    assert document.mentions == (
        Mention(4, 14, "A red\nboat", 0, "object"),
        Mention(21, 23, "It", 0, "object"),
        Mention(29, 37, "the mast", 1),
    )
    assert document.links == (Link(*document.mentions[::-2], types=("entity-meronomy",)),)
    assert brat.looks_like(ANN)
    assert not brat.looks_like("T1 is a cell 4 9 of the table")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", " \n\n"),
        ("\t", "    "),
        ("Arg1:T3 Arg2:T1", "Antecedent:T1 Anaphor:T3"),
        ("*\tCoreference T1 T2", "R2\tcoref Arg1:T2 Arg2:T1"),
        ("*\tCoreference T1 T2", "E1\tobject:T2\n*\tAlias T1 E1"),
    ],
)
def test_other_spellings_read_the_same(old, new):
    assert read(ANN.replace(old, new)) == read()


def test_fragments_with_words_between_are_discontinuous():
    document = read("T1\tobject 4 5;10 14\tA boat\n")
    assert document.mentions[0].parts == ((4, 5), (10, 14))


def test_offsets_are_moved_when_line_ends_were_changed():
    crlf = TEXT.replace("\n", "\r\n")
    with pytest.warns(SpanbridgeWarning, match="count LF line ends"):
        document = read(text=crlf)
    assert pairs(document) == [("the mast", "A red\r\nboat")]
    with pytest.warns(SpanbridgeWarning, match="count CRLF line ends"):
        assert read(brat.write_files(document, Counter())[".ann"]) == read()


def test_accents_may_be_decomposed_in_either_file():
    assert read("T1\tplace 0 4\tcafe\u0301\n", "café").mentions[0].text == "café"
    with pytest.warns(SpanbridgeWarning, match="composed accents"):
        document = read("T1\tplace 0 4\tcafé\nT2\tobject 5 7\tIt\n", "cafe\u0301 It")
    assert [each.span for each in document.mentions] == [(0, 5), (6, 8)]


@pytest.mark.parametrize(("text", "cause"), [("😀 It", "UTF-16"), ("a It", "byte-order mark")])
def test_offsets_of_other_tools_are_moved(text, cause):
    with pytest.warns(SpanbridgeWarning, match=cause):
        assert read("T1\tobject 3 5\tIt\n", text).mentions[0].span == (2, 4)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("21 23", "15 17", ":2: T2 quotes 'It', but the text has 'sa'"),
        ("29 37", "29 99", ":3: T3 is not a stretch of the text's 38"),
        ("21 23\tIt", "23 21", ":2: T2 is not a stretch"),
        ("T2\tobject", "T1\tobject", ":2: two mentions have the id T1"),
        (" Arg2:T1", "", ":5: .*not a whole brat annotation"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, message):
    with pytest.raises(InputError, match=f"boat.ann{message}"):
        read(ANN.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("Arg2:T1", "Arg2:T9", "does not exist"),
        ("Arg2:T1", "Arg2:T3", "entity to itself"),
        ("Bridging-entity-meronomy", "Located", "relations of type Located"),
    ],
)
def test_an_unusable_relation_is_dropped_and_counted(old, new, warning):
    with pytest.warns(SpanbridgeWarning, match=rf":5: .*{warning}.*\(1\)"):
        assert read(ANN.replace(old, new)).links == ()


def test_a_mention_across_a_line_break_is_written_as_fragments():
    assert brat.write_files(read(), Counter())[".ann"].splitlines() == ANN.splitlines()[:5]


@given(documents())
def test_text_and_annotation_read_back(document):
    back, losses = round_trip(document)
    assert (back.text, back.mentions, back.links) == (
        document.text,
        document.mentions,
        document.links,
    )
    assert losses["token boundaries"] == len(document.tokens)


@pytest.mark.parametrize("text", BARE_TEXTS)
def test_a_bare_text_is_written(text):
    assert round_trip(Document("boat", text)) == (Document("boat", text), {})


def test_what_does_not_fit_is_counted():
    document = linked(
        "a hut\n\tthe door", ("the door", "a hut\n"), ("the door", "\t"), types=("a b",)
    )
    back, losses = round_trip(document)
    assert pairs(back) == [("the door", "a hut")]
    assert losses == {
        "blanks at the edges of mentions": 1,
        "mentions of blanks alone": 1,
        "links to mentions of blanks alone": 1,
        "spellings of type names": 1,
    }


def test_the_configuration_declares_every_name_that_is_written():
    document = read(ANN + "R2\tBridging Arg1:T3 Arg2:T2\nA1\tClausal T2\n")
    odd = replace(document.mentions[0], start=0, end=3, text="Log", entity=2, type="work of art")
    files = brat.write_files(replace(document, mentions=(odd, *document.mentions)), Counter())
    used = {line.split()[1] for line in files[".ann"].splitlines()}
    configuration = brat.configuration(["object", "work of art"], ["entity-meronomy"])
    declared = {line.split()[0] for line in configuration.splitlines() if line}
    assert len(used) == 7
    assert used | {"[entities]", "[relations]", "[events]", "[attributes]"} <= declared


def test_brats_tutorial_files_open(data):
    paths = sorted((data / "formats/brat").glob("*.ann"))
    assert len(paths) == 8
    for path in paths:
        ann, text = (path.with_suffix(end).read_bytes().decode() for end in (".ann", ".txt"))
        quotes = [line.split("\t")[2] for line in ann.splitlines() if line.startswith("T")]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*relations of type")
            mentions = read(ann, text).mentions
        assert sorted(each.text for each in mentions) == sorted(quotes)
