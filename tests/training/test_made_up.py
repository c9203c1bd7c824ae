import random

from hypothesis import given
from hypothesis import strategies as st

from spanbridge.document import ROOT, Document, Link, Mention, Syntax
from spanbridge.training.made_up import SOURCE, with_made_up_anaphors
from tests.tiny import links_of

# Each word with its tag, head and relation.
PARSE = """A DET 1 det; house NOUN 2 nsubj; stood VERB -1 root; . PUNCT 2 punct;
    Its PRON 5 nmod:poss; door NOUN 6 nsubj; hid VERB -1 root; the DET 8 det; roof NOUN 6 obj;
    of ADP 11 case; the DET 11 det; house NOUN 8 nmod; . PUNCT 6 punct;
    The DET 14 det; porch NOUN 15 nsubj; hid VERB -1 root; a DET 17 det; cat NOUN 15 obj;
    's PART 17 case; . PUNCT 15 punct"""
ROWS = [row.split() for row in PARSE.split(";")]


def document():
    text, tokens = "", []
    for word, *_ in ROWS:
        text += " " * bool(text and word not in (".", "'s")) + word
        tokens.append((len(text) - len(word), len(text)))
    mentions = []
    for first, last, entity in [
        (0, 1, 0),
        (4, 4, 0),
        (4, 5, 1),
        (7, 11, 2),
        (10, 11, 0),
        (13, 14, 3),
    ]:
        start, end = tokens[first][0], tokens[last][1]
        mentions.append(Mention(start, end, text[start:end], entity, "object"))
    _, tags, heads, relations = zip(*ROWS, strict=True)
    syntax = Syntax(tags, tags, tuple(map(int, heads)), relations)
    sentences, links = ((0, 4), (4, 13), (13, 20)), (Link(mentions[5], mentions[4]),)
    return Document("d", text, tuple(tokens), sentences, tuple(mentions), links, syntax)


def test_stated_anchors_are_removed_and_linked():
    made = with_made_up_anaphors(document(), 1, random.Random(0))
    assert made.text == "A house stood. The door hid the roof. The porch hid a cat's."
    assert links_of(made) == [(name, "A house") for name in ("The door", "the roof", "The porch")]
    assert [link.source for link in made.links] == [SOURCE, SOURCE, "gold"]
    assert (made.syntax.relations[4], made.syntax.heads[4:8]) == ("det", (5, 6, ROOT, 8))
    assert made.sentences == ((0, 4), (4, 10), (10, 17))


@given(st.floats(0, 1), st.integers(0, 99))
def test_the_result_is_a_consistent_document(rate, seed):
    made = with_made_up_anaphors(document(), rate, random.Random(seed))
    assert all(made.text[m.start : m.end] == m.text for m in made.mentions)
    assert len(made.syntax.heads) == len(made.tokens) == made.sentences[-1][1]
    assert made.syntax.heads.count(ROOT) == 3
    for link in made.links:
        assert {link.anaphor, link.antecedent} <= set(made.mentions)
        assert (link.antecedent.entity, link.antecedent.end <= link.anaphor.start) == (0, True)
    assert rate > 0 or made == document()
