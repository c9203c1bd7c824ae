from collections import Counter

import pytest

from spanbridge.errors import InputError, SpanbridgeWarning
from spanbridge.formats import webanno
from spanbridge.formats.assembly import DocumentBuilder
from tests.formats.samples import house, pairs

GUM = """#FORMAT=WebAnno TSV 3.2
#T_SP=webanno.custom.Referent|entity|infstat
#T_RL=webanno.custom.Coref|type|BT_webanno.custom.Referent

#Text=A boat sank
1-1 0-1 A object[1] new[1] bridge:entity-meronomy;set-member|coref 2-1[2_1]|2-3[0_1]
1-2 2-6 boat object[1] new[1] _ _
1-3 7-11 sank event new bridge 2-3

#Text=The mast it
2-1 12-15 The object[2] acc[2] _ _
2-2 16-20 mast object[2] acc[2] _ _
2-3 21-23 it object giv _ _
"""


def read(text):
    lines = [line if line.startswith("#") else line.replace(" ", "\t") for line in text.split("\n")]
    return list(webanno.read("\n".join(lines), "boat.tsv"))


def test_an_edge_on_the_antecedent_names_its_anaphor():
    [document] = read(GUM)
    assert (document.id, document.text) == ("boat", "A boat sank\nThe mast it")
    assert [(each.text, each.entity, each.type) for each in document.mentions] == [
        ("A boat", 0, "object"),
        ("sank", 1, "event"),
        ("The mast", 2, "object"),
        ("it", 0, "object"),
    ]
    assert pairs(document) == [("The mast", "A boat")]
    assert document.links[0].types == ("entity-meronomy", "set-member")


def test_chains_and_a_bridging_layer_of_ones_own():
    [document] = read("""#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=webanno.custom.Markable|
#T_CH=webanno.custom.CoreferenceLink|referenceRelation|referenceType
#T_RL=webanno.custom.Bridging|kind|BT_webanno.custom.Markable

#Text=car it lid
1-1 0-3 car NN * *->1-1 *[1] part 1-3
1-2 4-6 it PRP _ *->1-2 *[1] _ _
1-3 7-10 lid NN * _ _ _ _
""")
    assert [each.entity for each in document.mentions] == [0, 0, 1]
    assert (pairs(document), document.links[0].types) == ([("lid", "car")], ("part",))


def test_offsets_count_utf16_units_and_sub_tokens_keep_edges():
    builder = DocumentBuilder("a", "a", "😊 😊door_s")
    builder.tokens, builder.sentences = [(0, 1), (2, 9)], [(0, 2)]
    builder.add_span("door", [(3, 7)])
    written = webanno.write(builder.build(), Counter())
    assert "1-2\t3-11\t😊door\\_s\t_\t_\t_\t\n1-2.1\t5-9\tdoor\t*[1]\t_\t_\t\n" in written
    assert list(webanno.read(written, "a")) == [builder.build()]


def test_a_link_is_written_on_its_antecedent():
    losses = Counter()
    written = webanno.write(house(), losses)
    assert "1-3\t7-8\ta\tplace[1]\tcoref|bridge:entity-meronomy\t2-1[2_1]|3-1[3_1]\t\n" in written
    assert +losses == {"spacings between sentences": 1}


def test_redacted_text_is_reported_and_left_out():
    rows = [f"1-{at + 1} {3 * at}-{3 * at + 2} __" for at in range(12)]
    with pytest.warns(SpanbridgeWarning, match="boat.tsv: left out.*Reddit"):
        assert read("\n".join(["#FORMAT=WebAnno TSV 3.2", *rows])) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2-1[2_1]", "9-1[9_1]", "links to a mention that does not exist"),
        ("2-1[2_1]", "2-3[0_1]", "links from an entity to itself"),
        ("|coref", "|causes", "neither coreference nor bridging"),
    ],
)
def test_unusable_relations_are_counted(old, new, message):
    with pytest.warns(SpanbridgeWarning, match=rf"boat.tsv:6: .*{message} \(1\)"):
        read(GUM.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("TSV 3.2", "TSV 2", ":1: .*export it as WebAnno TSV 3"),
        ("object giv _ _", "object", ":13: the header promises 4"),
        ("2-3 21-23", "2-3 21", ":13: expected a row"),
        ("bridge 2-3", "bridge two", ":8: a relation comes from 'two'"),
    ],
)
def test_a_malformed_file_is_refused_at_its_line(old, new, message):
    with pytest.raises(InputError, match=message):
        read(GUM.replace(old, new))


def test_row_numbers_and_not_blank_lines_part_sentences():
    assert read(GUM.replace("\n\n", "\n").replace("\n1-2", "\n \n1-2")) == read(GUM)


def test_tokens_that_are_not_in_their_text_line_are_reported():
    with pytest.warns(SpanbridgeWarning, match=":6: .*#Text lines that do not hold"):
        assert read(GUM.replace("#Text=A boat", "#Text=A ship"))[0].words[1] == "boat"


def test_two_documents_in_one_file_are_refused():
    with pytest.raises(InputError, match=":14: a second document begins"):
        read(GUM + GUM)
