import pytest

from spanbridge.lexicon.lemmas import noun_lemma

LEMMAS = """
    doors:door Cities:city boxes:box houses:house buses:bus movies:movie heroes:hero shoes:shoe
    glasses:glass glass:glass people:person men:man children:child teeth:tooth leaves:leaf
    analyses:analysis analysis:analysis criteria:criterion data:data news:news species:species
    physics:physics topics:topic specimen:specimen menus:menu virus:virus meeting:meeting
    building:building thought:thought vice-chairmen:vice-chairman podcasts:podcast s:s -:- :
"""


@pytest.mark.parametrize("case", LEMMAS.split())
def test_lemma(case):
    word, lemma = case.split(":")
    assert noun_lemma(word) == lemma
