import pytest

from spanbridge.errors import InputError
from spanbridge.scoring import Counts, score, score_syntax
from tests.scoring.notation import document, parsed

GOLD = parsed(
    document("[Its lid|1] can not close . Go"),
    "Its/PRON/2/nmod:poss lid/NOUN/5/nsubj can/AUX/5/aux not/PART/5/advmod close/VERB/0/root "
    "./PUNCT/5/punct",
    "Go/VERB/0/root",
)
PREDICTED = parsed(
    document("Its lid cannot close. Go"),
    "Its/DET/2/nmod lid/NOUN/4/obj cannot/AUX/4/aux close/VERB/0/root ./PUNCT/2/punct",
    "Go/VERB/0/root",
)


def test_a_case_worked_by_hand_with_other_tokens():
    report = score_syntax([GOLD], [PREDICTED])
    assert report.tokens == Counts(5, 6, 7)
    assert (report.upos, report.xpos, report.uas) == pytest.approx([800 / 13] * 3)
    assert report.las == pytest.approx(600 / 13)
    assert report.sentence_f1 == 100
    assert score([GOLD], [PREDICTED]).syntax == report


def test_gold_against_itself_is_100():
    report = score_syntax(GOLD, GOLD)
    assert {report.upos, report.xpos, report.uas, report.las, report.sentence_f1} == {100}


def test_a_missed_sentence_break():
    gold = parsed(document("Go Run Sit"), "Go/V/0/root", "Run/V/0/root", "Sit/V/0/root")
    predicted = parsed(document("Go Run Sit"), "Go/V/0/root Run/V/1/conj", "Sit/V/0/root")
    assert score_syntax(gold, predicted).sentences == Counts(1, 2, 3)


def test_no_syntax_is_an_error():
    with pytest.raises(InputError, match="no document has syntax on both sides"):
        score_syntax([GOLD], [document(GOLD.text)])
