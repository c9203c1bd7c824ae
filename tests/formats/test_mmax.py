import re
import shutil

import pytest

from spanbridge.errors import InputError, SpanbridgeWarning
from spanbridge.formats import mmax

pytestmark = pytest.mark.filterwarnings("error::spanbridge.errors.SpanbridgeWarning")

WORDS = ["A", "café", "closed", ".", "It", "paid", "the", "cook", "the", "loss", "."]
ENTITIES = """\
<markable id="m1" span="word_1..word_2" mention="yes"/>
<markable id="m2" span="word_3" mention="no"/>
<markable id="m3" span="word_5" mention="yes"/>
<markable id="m4" span="word_7..word_8" mediated_type="bridging" bridged_from="m1"
  bridge_type="other" second_bridge_type="nonapp"/>
<markable id="m5" span="word_9..word_10" mediated_type="bridging" bridged_from="m2"
  bridge_type="event" second_bridged_from="m3" second_bridge_type="nonapp"/>
"""
ONTONOTES = """\
#begin document (nw/cafe); part 000
nw/cafe 0 0 A DT (TOP(NP* - - - - * (3
nw/cafe 0 1 café NN *) - - - - * 3)
nw/cafe 0 2 closed VBD * - - - - * -
nw/cafe 0 3 . . *) - - - - * -

nw/cafe 0 0 It PRP (TOP(NP*) - - - - * (3)
nw/cafe 0 1 paid VBD * - - - - * (4)
nw/cafe 0 2 the DT (NP* - - - - * -
nw/cafe 0 3 cook NN *) - - - - * -
nw/cafe 0 4 the DT (NP* - - - - * -
nw/cafe 0 5 loss NN *) - - - - * -
nw/cafe 0 6 . . *) - - - - * -

#end document
"""


def level(markables):
    return (
        '<?xml version="1.0"?>\n<!DOCTYPE markables SYSTEM "markables.dtd">\n'
        f'<markables xmlns="www.eml.org/NameSpaces/entity">\n{markables}</markables>\n'
    )


def basedata(words):
    body = "".join(f'<word id="word_{at}">{word}</word>\n' for at, word in enumerate(words, 1))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE words SYSTEM "words.dtd">\n'
        f"<words>\n{body}</words>\n"
    )


def save(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    save(path, text.replace(old, new))


@pytest.fixture
def project(tmp_path):
    save(tmp_path / "Basedata/cafe_words.xml", basedata(WORDS))
    save(tmp_path / "markables/cafe_entity_level.xml", level(ENTITIES))
    save(
        tmp_path / "markables/cafe_sentence_level.xml",
        level(
            '<markable id="s1" span="word_1..word_4"/><markable id="s2" span="word_5..word_11"/>'
        ),
    )
    save(
        tmp_path / "markables/cafe_coref_level.xml",
        level(
            '<markable id="m7" span="word_1..word_2" coref_set="set_3"/>'
            '<markable id="m8" span="word_5" coref_set="set_3"/>'
            '<markable id="m1" span="word_3" coref_set="empty"/>'
            '<markable id="m2" span="word_7..word_8" coref_set="empty"/>'
        ),
    )
    save(tmp_path / "cafe.mmax", "<mmax_project><words>cafe_words.xml</words></mmax_project>")
    return tmp_path


def read(folder):
    [path] = mmax.find_documents(folder)
    [document] = mmax.read(path)
    return document


def test_the_levels_are_joined(project):
    document = read(project)
    assert (document.id, document.text) == ("cafe", "A café closed .\nIt paid the cook the loss .")
    assert [(each.text, each.entity, each.clausal) for each in document.mentions] == [
        ("A café", 0, False),
        ("closed", 1, True),
        ("It", 0, False),
        ("the cook", 2, False),
        ("the loss", 3, False),
    ]
    assert [(link.anaphor.text, link.antecedent.text, link.types) for link in document.links] == [
        ("the cook", "A café", ("other",)),
        ("the loss", "closed", ("event",)),
        ("the loss", "It", ()),
    ]


def test_any_file_of_a_document_leads_to_it(project):
    for path in project.rglob("cafe*"):
        assert mmax.looks_like(path.read_text(encoding="utf-8"))
        assert list(mmax.read(path)) == [read(project)]
    assert read(project / "markables") == read(project)


def test_other_folders_and_texts_are_not_mmax(project):
    assert mmax.find_documents(project / "Basedata") == []
    assert not mmax.looks_like('<doc id="1">Some words</doc>')


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_words_saved_in_another_encoding(project, encoding):
    expected = read(project)
    (project / "Basedata/cafe_words.xml").write_text(basedata(WORDS), encoding, newline="\r\n")
    assert read(project) == expected


def test_a_discontinuous_markable(project):
    edit(project / "markables/cafe_entity_level.xml", "word_9..word_10", "word_7,word_10")
    assert read(project).mentions[-1].parts == ((24, 27), (37, 41))


@pytest.fixture
def standoff(tmp_path):
    save(tmp_path / "standoff/cafe_entity_level.xml", level(ENTITIES))
    return tmp_path / "standoff"


def test_ontonotes_beside_the_markables_stands_in_for_the_other_files(project, standoff):
    save(standoff / "cafe.v4_gold_conll", ONTONOTES)
    save(standoff / "cafe.v4_auto_conll", "not read")
    assert read(standoff) == read(project)


def test_ontonotes_words_that_are_out_of_step_are_refused(standoff):
    extra = "000\nnw/cafe 0 0 News NN (TOP*) - - - - * -\n\n"
    save(standoff / "cafe.gold_conll", ONTONOTES.replace("000\n", extra))
    with pytest.raises(InputError, match=r"level.xml:4: from about word 1 .*words differ"):
        read(standoff)


def test_missing_words_say_where_to_get_them(standoff):
    with pytest.raises(InputError, match=r"words are missing.*cafe.v4_gold_conll.*cafe_words.xml"):
        read(standoff)


@pytest.mark.parametrize("name", ["sentence", "coref"])
def test_a_missing_level_is_reported(project, name):
    (project / f"markables/cafe_{name}_level.xml").unlink()
    with pytest.warns(SpanbridgeWarning, match=f"no {name} level"):
        assert read(project).sentences == ((0, 4), (4, 11))


def test_another_scheme_is_refused(project):
    (project / "markables/cafe_entity_level.xml").unlink()
    with pytest.raises(InputError, match="only ISNotes' scheme"):
        read(project)


@pytest.mark.parametrize(
    ("new", "warning"), [('from="m9"', "does not exist"), ('from="empty"', "without an antecedent")]
)
def test_an_unusable_link_is_dropped_and_counted(project, new, warning):
    edit(project / "markables/cafe_entity_level.xml", 'from="m1"', new)
    with pytest.warns(SpanbridgeWarning, match=rf":7: .*{warning} \(1\)"):
        assert len(read(project).links) == 2


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("entity_level", '"word_3"', '"word_30"', ":5: the span names 'word_30'"),
        ("entity_level", "word_1..word_2", "word_2..word_1", ":4: a mention covers"),
        ("entity_level", ' id="m3"', "", ":6: a markable has no id"),
        ("entity_level", "</markables>", "", ":12: is not well-formed"),
        ("words", ">closed<", "><", ":6: each word needs"),
        ("words", "words>", "html>", ":3: holds <html>"),
        ("words", 'SYSTEM "words.dtd"', '[<!ENTITY shop "café">]', ":2: .*entity 'shop'"),
        ("words", 'SYSTEM "words.dtd"', '[<!ENTITY shop SYSTEM "a.txt">]', ":2: .*entity 'shop'"),
    ],
)
def test_a_fault_is_named_with_its_line(project, file, old, new, message):
    edit(next(project.rglob(f"cafe_{file}.xml")), old, new)
    with pytest.raises(InputError, match=f"cafe_{file}.xml{message}"):
        read(project)


def test_the_dtd_is_not_read(project):
    save(project / "Basedata/words.dtd", '<!ENTITY shop "café">')
    edit(project / "Basedata/cafe_words.xml", "words.dtd", str(project / "Basedata/words.dtd"))
    edit(project / "Basedata/cafe_words.xml", "café", "&shop;")
    with pytest.raises(InputError, match=r":5: .*undefined entity"):
        read(project)


def test_isnotes_with_placeholder_words_has_the_published_counts(data, tmp_path):
    for path in (data / "isnotes-standoff").glob("*_entity_level.xml"):
        shutil.copyfile(path, tmp_path / path.name)
        count = max(map(int, re.findall(r"word_(\d+)", path.read_text(encoding="utf-8"))))
        save(tmp_path / path.name.replace("entity_level", "words"), basedata(["x"] * count))
    with pytest.warns(SpanbridgeWarning, match="no (sentence|coref) level"):
        documents = [each for path in mmax.find_documents(tmp_path) for each in mmax.read(path)]
    mentions = [mention for each in documents for mention in each.mentions]
    anaphors = sum(len({link.anaphor for link in each.links}) for each in documents)
    assert (len(documents), len(mentions), anaphors) == (50, 11_272, 663)
    assert sum(mention.clausal for mention in mentions) == 292
    assert sum(len(each.links) for each in documents) == 683
