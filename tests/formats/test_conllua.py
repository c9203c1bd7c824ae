import warnings
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given

from spanbridge.document import Alternative, Document, Link, Mention, Syntax
from spanbridge.errors import InputError, SpanbridgeWarning
from spanbridge.formats import conllua
from tests.formats.annotated import BARE_TEXTS, documents, linked

pytestmark = pytest.mark.filterwarnings("error::spanbridge.errors.SpanbridgeWarning")

SAMPLE = """\
# global.columns = ID FORM IDENTITY BRIDGING NOM_SEM
# newdoc id = boat
# speaker = Ann
1  A      (EntityID=1|MarkableID=m1|Min=2  _  (MarkableID=m1|Entity_Type=concrete
2  boat   )                                _  )
3  sank   _                                _

4  It     (EntityID=1|MarkableID=m2)       _
5  lost   _                                _
6  the    (EntityID=2|MarkableID=m3        (MarkableID=m3|Rel=poss|MentionAnchor=m1|EntityAnchor=1
7  mast   )                                _
"""


def read(text):
    return list(conllua.read(text, "boat.conllua"))


def round_trip(document):
    losses = Counter()
    [back] = read(conllua.HEADER + conllua.write(document, losses))
    return back, losses


def pairs(document):
    return [(link.anaphor.text, link.antecedent.text) for link in document.links]


def test_aligned_columns_with_the_last_one_empty():
    [document] = read(SAMPLE)
    assert (document.id, document.text) == ("boat", "A boat sank\nIt lost the mast")
    assert [(each.text, each.entity, each.type) for each in document.mentions] == [
        ("A boat", 0, "concrete"),
        ("It", 0, None),
        ("the mast", 1, None),
    ]
    assert pairs(document) == [("the mast", "A boat")]
    assert document.links[0].types == ("poss",)
    assert document.speakers == ("Ann",) * 7


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \t\n"),
        ("  ", "\t"),
        ("EntityAnchor=1", "EntityAnchor=1)"),
        ("(MarkableID=m3|Rel", "MarkableID=m3|Rel"),
        ("mast   )                                _", "mast   m3)  )"),
        ("5  lost", "5-6  lostthe  _  _\n5  lost"),
    ],
)
def test_other_spellings_read_the_same(old, new):
    assert old in SAMPLE
    assert read(SAMPLE.replace(old, new)) == read(SAMPLE)


def test_documents_follow_one_another():
    assert [each.id for each in read(SAMPLE + SAMPLE.replace("= boat", "= b"))] == ["boat", "b"]


def test_an_entity_anchor_alone_means_its_nearest_mention():
    assert pairs(read(SAMPLE.replace("MentionAnchor=m1|", ""))[0]) == [("the mast", "It")]


def test_several_links_in_a_cell():
    [document] = read(SAMPLE.replace("Anchor=1", "Anchor=1)(MarkableID=m3|MentionAnchor=m2"))
    assert pairs(document) == [("the mast", "A boat"), ("the mast", "It")]


def test_a_markable_that_opens_twice_is_discontinuous():
    [document] = read(SAMPLE.replace("MarkableID=m2", "MarkableID=m1"))
    assert document.links[0].antecedent.parts == ((0, 6), (12, 14))


def test_non_referring_markables_corefer_with_nothing():
    [document] = read(SAMPLE.replace("EntityID=1|", "EntityID=1-Pseudo|"))
    assert [each.entity for each in document.mentions] == [0, 1, 2]


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("=m1|EntityAnchor=1", "=m9", r":10: .*does not exist \(1\)"),
        ("EntityID=2", "EntityID=1", r":10: .*entity to itself \(1\)"),
    ],
)
def test_an_unusable_link_is_dropped_and_counted(old, new, warning):
    with pytest.warns(SpanbridgeWarning, match=warning):
        assert read(SAMPLE.replace(old, new))[0].links == ()


def test_a_zero_is_no_token():
    with pytest.warns(SpanbridgeWarning, match=r"zero mentions.*\(1\)"):
        [document] = read(SAMPLE.replace("4  It", "3.1  It"))
    assert "It" not in document.words
    assert pairs(document) == [("the mast", "A boat")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mast   )", "mast   _", ":10: m3 is never closed"),
        ("sank   _", "sank   )", ":6: .*not open"),
        ("sank   _", "sank   m1", ":6: .*no bracket"),
        ("EntityID=2|", "", ":10: .*lacks its EntityID"),
        ("EntityID=2|MarkableID=m3", "EntityID=2|MarkableID=m1", ":10: m1 is in two entities"),
        ("Rel=poss", "Score=high", ":10: Score=high"),
        ("5  lost   _                                _", "5  lost", ":9: .*2 columns"),
        ("5  lost", "five  lost", ":9: 'five' is not a token number"),
        (" IDENTITY", "", ":1: .*--from conllu"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, message):
    with pytest.raises(InputError, match=f"boat.conllua{message}"):
        read(SAMPLE.replace(old, new))


def test_a_bad_document_does_not_hide_the_next():
    lines = (SAMPLE.replace("mast   )", "mast   _") + SAMPLE).splitlines()
    fault, document = conllua.read_lines(lines, "boat.conllua")
    assert isinstance(fault, InputError)
    assert [document] == read(SAMPLE)


def test_detection():
    assert conllua.looks_like(SAMPLE)
    assert conllua.looks_like(SAMPLE.partition("\n")[2])
    assert not conllua.looks_like("# global.columns = ID FORM\n1\tHi\n")
    assert not conllua.looks_like("A cell opens with (EntityID=1|MarkableID=m1 in this format.")


@given(documents())
def test_a_tokenised_document_reads_back_whole(document):
    assert round_trip(document) == (document, {})


@given(documents())
def test_an_untokenised_document_keeps_its_text_and_annotation(document):
    back, losses = round_trip(replace(document, tokens=(), sentences=(), speakers=()))
    assert (back.text, back.entities.keys()) == (document.text, document.entities.keys())
    assert [each.span for each in back.mentions] == [each.span for each in document.mentions]
    assert pairs(back) == pairs(document)
    assert back.mentions == document.mentions or losses


@given(documents())
def test_rows_split_at_any_blank_as_the_official_scorer_does(document):
    lines = conllua.write(document, Counter()).splitlines()
    rows = [line.split() for line in lines if line and not line.startswith("#")]
    assert [len(row) for row in rows] == [15] * len(document.tokens)


def test_nested_mentions_close_with_bare_brackets_and_links_name_their_anchor():
    text = "the old mill yard. The gate"
    document = linked(text, ("The gate", "the old mill yard"), ("The gate", "mill yard"))
    rows = [line.split("\t") for line in conllua.write(document, Counter()).splitlines()]
    cells = {row[1]: row[10:12] for row in rows if len(row) > 1}
    assert cells["yard"] == ["))", "_"]
    assert cells["The"][1] == (
        "(MarkableID=markable_3|MentionAnchor=markable_1|EntityAnchor=3"
        "(MarkableID=markable_3|MentionAnchor=markable_2|EntityAnchor=4"
    )


def test_syntax_reads_back_unless_it_is_no_tree():
    syntax = Syntax(
        ("NOUN", "VERB", "X"), ("NNS", "VB", "X"), (1, -1, -1), ("nsubj", "root", "root")
    )
    tokens = ((0, 5), (6, 10), (11, 13))
    document = Document("a", "Boats sink Oh", tokens, ((0, 2), (2, 3)), syntax=syntax)
    assert round_trip(document) == (document, {})
    with pytest.warns(SpanbridgeWarning, match="cycle"):
        back, _ = round_trip(replace(document, syntax=replace(syntax, heads=(1, 0, -1))))
    assert back.syntax is None


@pytest.mark.parametrize("text", BARE_TEXTS)
def test_a_bare_text_is_written(text):
    back, losses = round_trip(Document("notes", text))
    assert (back.text, losses) == (
        ("", {"texts without a word": 1}) if text.isspace() else (text, {})
    )


def test_what_does_not_fit_is_counted():
    sea, blank, gate = Mention(0, 3, "sea", 0), Mention(7, 8, " ", 1), Mention(8, 12, "gate", 2)
    links = (Link(gate, sea, alternatives=(Alternative(blank, 0.1),)), Link(gate, blank))
    tokens = ((0, 7), (8, 12))
    document = Document("a\nb", "seawall gate", tokens, ((0, 2),), (sea, blank, gate), links)
    back, losses = round_trip(document)
    assert pairs(back) == [("gate", "seawall")]
    assert losses == {
        "blanks in document ids": 1,
        "mention edges that are not token edges": 1,
        "mentions without a token": 1,
        "links to mentions without a token": 1,
        "alternatives": 1,
    }


def test_the_scorers_reference_files_open(data):
    paths = [
        path
        for path in (data / "formats/universal-anaphora").rglob("*")
        if path.suffix in (".key", ".sys", ".response")
    ]
    assert len(paths) == 74
    for path in paths:
        text = path.read_text(encoding="utf-8")
        assert conllua.looks_like(text)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*zero mentions")
            [document] = conllua.read(text, str(path))
        assert document.mentions
        assert round_trip(document) == (document, {})
