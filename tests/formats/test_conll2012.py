import contextlib
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanbridge.errors import InputError, SpanbridgeWarning
from spanbridge.formats import conll2012

pytestmark = pytest.mark.filterwarnings("error::spanbridge.errors.SpanbridgeWarning")

SAMPLE = """\
#begin document (nw/boat); part 000
nw/boat 0 0 A     DT   (TOP(S(NP*  -    -  - Ann * (ARG1* (7 -
nw/boat 0 1 boat  NN   *)          -    -  - Ann * *)     7) -
nw/boat 0 2 sank  VBD  (VP*)       sink 01 1 Ann * (V*)   -  -
nw/boat 0 3 /.    .    *))         -    -  - Ann * *      -  -

nw/boat 0 0 The   DT   (TOP(NP(NP* - - - - * -   (bridging$1$0-0-1
nw/boat 0 1 crew  NN   *)          - - - - * -   bridging$1)
nw/boat 0 2 -LRB- -LRB- *          - - - - * -   -
nw/boat 0 3 its   PRP$ (NP*        - - - - * (7) -
nw/boat 0 4 cook  NN   *))         - - - - * -   -
nw/boat 0 5 panic NN   (NP*))      - - - - * -   (bridging$2$0-2-2)

#end document
"""


def read(text):
    return list(conll2012.read(text, "boat.conll"))


def pairs(document):
    return [(link.anaphor.text, link.antecedent.text) for link in document.links]


def test_mentions_are_noun_phrases_and_coreference_spans():
    [document] = read(SAMPLE)
    assert (document.id, document.text) == ("nw/boat", "A boat sank .\nThe crew ( its cook panic")
    assert [(each.text, each.entity, each.clausal) for each in document.mentions] == [
        ("A boat", 0, False),
        ("sank", 1, True),
        ("The crew", 2, False),
        ("The crew ( its cook", 3, False),
        ("its", 0, False),
        ("its cook", 4, False),
        ("panic", 5, False),
    ]
    assert pairs(document) == [("The crew", "A boat"), ("panic", "sank")]
    assert document.speakers == ("Ann",) * 4 + ("",) * 6


def test_a_chained_antecedent_is_clausal_only_if_it_is_a_verb():
    [document] = read(SAMPLE.replace("(V*)   -", "(V*)   (8)").replace("$0-0-1", "$1-3-3"))
    assert [(link.antecedent.text, link.antecedent.clausal) for link in document.links] == [
        ("its", False),
        ("sank", True),
    ]


def test_the_bridging_column_may_come_before_coreference_or_be_absent():
    rows = [line.split() for line in SAMPLE.splitlines()]

    def rewritten(change):
        return "\r\n".join(
            "\t".join(change(row)) if len(row) > 9 else " ".join(row) for row in rows
        )

    assert read(rewritten(lambda row: [*row[:-2], row[-1], row[-2]])) == read(SAMPLE)
    [plain] = read(rewritten(lambda row: row[:-1]))
    assert (len(plain.mentions), len(plain.entities), plain.links) == (6, 5, ())


def test_an_anaphor_with_two_antecedents():
    text = SAMPLE.replace("$0-0-1", "$0-0-1|(bridging$3$0-2-2").replace("$1)", "$3)|bridging$1)")
    assert sorted(pairs(read(text)[0]))[:2] == [("The crew", "A boat"), ("The crew", "sank")]


@pytest.mark.parametrize(
    ("boat", "sank", "warning"),
    [("1-0-1", "1-2-2", "from 1 and tokens from 0"), ("1-1-2", "1-3-3", "1 and tokens from 1")],
)
def test_numbers_counted_from_one_are_noticed(boat, sank, warning):
    with pytest.warns(SpanbridgeWarning, match=warning):
        assert read(SAMPLE.replace("0-0-1", boat).replace("0-2-2", sank)) == read(SAMPLE)


def test_each_part_is_a_document():
    parts = read(SAMPLE + SAMPLE.replace("part 000", "part 001"))
    assert [each.id for each in parts] == ["nw/boat", "nw/boat_1"]


@pytest.mark.parametrize("antecedent", ["$9-0-0", "$0-2-9", "$0-3-2", ""])
def test_a_link_out_of_range_is_dropped_and_counted(antecedent):
    with pytest.warns(SpanbridgeWarning, match=r":12: .*does not exist \(1\)"):
        assert pairs(read(SAMPLE.replace("$0-2-2", antecedent))[0]) == [("The crew", "A boat")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("7) -\nnw/boat 0 2", "- -\nnw/boat 0 2", r":2: \(7 is never closed"),
        ("(7 -", "- -", r":3: 7\) closes a bracket that is not open"),
        ("bridging$1)", "-", r":7: \(bridging\$1 is never closed"),
        ("$0-0-1", "$0:0:1", ":7: cannot read"),
        ("(VP*)", "(VP*", r":2: \(TOP is not closed"),
        (" boat  ", " [WORD] ", ":3: this skeleton has no words"),
        ("nw/boat 0 1 crew", "crew", ":8: this is not a CoNLL-2012 row"),
        ("#end document", "", ":1: .*may be cut"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, message):
    with pytest.raises(InputError, match=f"boat.conll{message}"):
        read(SAMPLE.replace(old, new))


def test_a_bad_document_does_not_hide_the_next():
    lines = (SAMPLE.replace("(7 -", "- -") + SAMPLE).splitlines()
    fault, document = conll2012.read_lines(lines, "boat.conll")
    assert isinstance(fault, InputError)
    assert [document] == read(SAMPLE)


def test_detection():
    assert conll2012.looks_like(SAMPLE)
    assert conll2012.looks_like(SAMPLE.replace("\n", "\r\n"))
    assert not conll2012.looks_like("#begin document review\nThen send it on.")


@given(st.integers(0, len(SAMPLE)), st.integers(0, 30), st.text("()|$-*07 \n", max_size=4))
def test_a_damaged_file_is_refused_or_gives_valid_documents(at, length, patch):
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(InputError):
        for document in read(SAMPLE[:at] + patch + SAMPLE[at + length :]):
            assert all(first < stop for first, stop in document.mention_tokens)
            assert all(link.antecedent in document.mentions for link in document.links)
