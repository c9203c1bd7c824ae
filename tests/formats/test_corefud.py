from collections import Counter
from dataclasses import replace

import pytest

from spanbridge.document import Link
from spanbridge.errors import InputError, SpanbridgeWarning
from spanbridge.formats import corefud, write_documents
from spanbridge.formats.overlay import overlay_syntax
from tests.formats.samples import house, pairs, parsed_house

SPACED = """# newdoc id = boat
# global.Entity = GRP-etype-infstat
# meta::genre = log
# sent_id = 1
# speaker = Ann
1-2 Boat's _ _ _ _ _ _ _ _
1 Boat boat NOUN NN _ 3 nsubj _ Entity=(1-object-new)
2 's be AUX VBZ _ 3 cop _ _
3 here here ADV RB _ 0 root _ SpaceAfter=No
4 . . PUNCT . _ 3 punct _ _

# sent_id = 2
1 It it PRON PRP _ 2 nsubj _ Entity=(1-object-giv)|SpacesAfter=\\s\\t
2 leaks leak VERB VBZ _ 0 root _ _

# newpar
# sent_id = 3
1 The the DET DT _ 3 det _ Bridge=1<2:part|Entity=(2[1/2]-object-acc)|Note=x
2 well well INTJ UH _ 3 discourse _ _
2.1 is be AUX VBZ _ _ _ 3:cop _
3 mast mast NOUN NN _ 0 root _ Entity=(2[2/2]-object-acc)|SplitAnte=1<2

"""
BOAT = "\n".join(
    line if line.startswith("#") else line.replace(" ", "\t") for line in SPACED.split("\n")
)


def read(text):
    return list(corefud.read(text, "a.conllu"))


def test_text_syntax_and_speakers():
    [document] = read(BOAT)
    assert (document.id, document.text) == ("boat", "Boat's here. It \tleaks\n\nThe well mast")
    assert document.words[:2] == ("Boat", "'s")
    assert document.syntax.heads == (2, 2, -1, 2, 5, -1, 8, 8, -1)
    assert document.speakers == ("Ann",) * 4 + ("",) * 5


def test_a_bridge_goes_to_the_nearest_mention_of_its_entity():
    [document] = read(BOAT)
    assert pairs(document) == [("The well mast", "It")]
    assert (document.links[0].types, document.mentions[2].parts) == (
        ("part",),
        ((24, 27), (33, 37)),
    )


def test_words_that_do_not_spell_their_token_stay_apart():
    assert read(BOAT.replace("2\t's", "2\tis"))[0].text.startswith("Boat is here.")


def test_other_columns_comments_and_attributes_are_kept():
    losses = Counter()
    written = corefud.write(read(BOAT)[0], losses)

    def frame(text):
        return [line.split("\t")[:9] for line in text.split("\n") if "global.Entity" not in line]

    assert frame(written) == frame(BOAT)
    assert (
        "Note=x|Bridge=e1<e2:part|BridgeMentions=2<1|Entity=(e2[1/2]-object-2-infstat:acc)"
        in written
    )
    assert +losses == {"split antecedents": 1}
    assert read(written) == read(BOAT)


def test_new_annotation_replaces_the_old():
    [document] = read(BOAT)
    boat, it = document.mentions[0], replace(document.mentions[1], entity=5, clausal=True)
    link = Link(it, boat, 0.75, source="rule:part")
    written = corefud.write(replace(document, mentions=(boat, it), links=(link,)), Counter())
    [back] = read(written)
    assert [(x.anaphor.clausal, x.score, x.source) for x in back.links] == [
        (True, 0.75, "rule:part")
    ]
    assert (pairs(back), len(back.mentions)) == ([("It", "Boat")], 2)
    assert "Note=x" in written
    assert "SplitAnte" not in written


def test_a_document_from_elsewhere_keeps_everything():
    assert read(corefud.write(parsed_house(), Counter())) == [parsed_house()]


def test_a_cycle_of_predicted_heads_is_cut():
    document = parsed_house()
    heads = (1, 0, *document.syntax.heads[2:])
    losses = Counter()
    written = corefud.write(replace(document, syntax=replace(document.syntax, heads=heads)), losses)
    assert read(written)[0].syntax == document.syntax
    assert +losses == {"arcs that make no tree": 1}


def test_udapi_keeps_the_entities_of_two_documents_apart(tmp_path):
    udapi = pytest.importorskip("udapi")
    write_documents([parsed_house()] * 2, "conllu", tmp_path / "a.conllu")
    theirs = udapi.Document(str(tmp_path / "a.conllu"))
    assert len(theirs.coref_entities) == 4
    assert [
        ([word.form for word in mention.words], len(link.target.mentions), link.relation)
        for mention in theirs.coref_mentions
        for link in mention.bridging
    ] == [(["The", "door"], 2, "entity-meronomy")] * 2


def test_a_mention_of_an_empty_node_is_counted():
    with pytest.warns(SpanbridgeWarning, match=r"a.conllu:20: .*empty nodes \(1\)"):
        assert len(read(BOAT.replace("3:cop\t_", "3:cop\tEntity=(9)"))[0].mentions) == 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(1-object-new)", "(1-object-new", ":7: the bracket of 1 is never closed"),
        ("(1-object-new)", "7)", ":7: 7\\) closes a bracket that is not open"),
        ("(2[2/2]-object-acc)", "(3)", r":18: 2\[2/2\] never comes"),
        ("Bridge=1<2", "Bridge=1", ":18: cannot read the link"),
        ("RB\t_\t0", "RB\t_\t9", ":9: the head '9'"),
        ("\tADV", "", ":9: .*10 tab-separated columns, not 9"),
        ("\n\n# sent_id = 2\n", "\n", ":11: word 1 comes where 5 should"),
    ],
)
def test_a_malformed_file_is_refused_at_its_line(old, new, message):
    with pytest.raises(InputError, match=message):
        read(BOAT.replace(old, new))


def test_overlay_moves_links_onto_the_parsed_text():
    written = corefud.write(replace(parsed_house(), mentions=(), links=()), Counter())
    [respaced] = read(written.replace("SpaceAfter=No", "_"))
    others = [replace(house(), id="other"), replace(house(), text=house().text.upper())]
    with pytest.warns(SpanbridgeWarning, match="1 with no parsed copy.*1 with other words"):
        moved, *unchanged = overlay_syntax([house(), *others], [respaced])
    assert (moved.text, moved.syntax) == (respaced.text, respaced.syntax)
    assert pairs(moved) == [("The door", "a house")]
    assert moved.links[0].anaphor.start == respaced.text.index("The door")
    assert unchanged == others
