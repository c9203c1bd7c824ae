"""Two short documents, and two systems' predictions for them on differently spaced text."""

from tests.scoring.notation import document, parsed

_HOUSE = (
    "A/DET/2/det house/NOUN/3/nsubj stood/VERB/0/root ./PUNCT/3/punct",
    "The/DET/2/det door/NOUN/3/nsubj hid/VERB/0/root it/PRON/3/obj ./PUNCT/3/punct",
    "Guests/NOUN/2/nsubj saw/VERB/0/root another/DET/4/det house/NOUN/2/obj ./PUNCT/2/punct",
)
_TOWN = (
    "Peru/PROPN/2/nsubj has/VERB/0/root ports/NOUN/2/obj ./PUNCT/2/punct",
    "Lima/PROPN/2/nsubj likes/VERB/0/root the/DET/5/det old/ADJ/5/amod pier/NOUN/2/obj "
    "./PUNCT/2/punct",
)


def _corpus(house, town):
    return [document(house, "GUM_fiction_house"), document(town, "GUM_news_town")]


def with_trees(documents):
    return [parsed(documents[0], *_HOUSE), parsed(documents[1], *_TOWN)]


GOLD = _corpus(
    "[A house|1] stood . [The door|2>1:part] hid [it|1] . "
    "[Guests|3>1:role] saw [another house|4>1:other+part] .",
    "[Peru|1] has [ports|2] . [Lima|3>1:part] likes [the old pier|4>2:part] .",
)
RULES = _corpus(
    "[A house|1] stood. [The door|2>1] hid [it|1]. [Guests|3] saw [another house|4>1].",
    "[Peru|1] has [ports|2>1]. Lima likes [the old pier|4>1].",
)
NEURAL = with_trees(
    _corpus(
        "[A house|1] stood.\n\n[The door|2>1] hid [it|5>2]. [Guests|3>2] saw another [house|4>1].",
        "[Peru|1] has [ports|2]. [Lima|3>1] likes [the old pier|4].",
    )
)
