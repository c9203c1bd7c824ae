"""The packaged model on the texts that users bring."""

import itertools
import textwrap
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spanbridge
from spanbridge.formats import WRITE_FORMATS, write_documents
from spanbridge.pipeline import RESOLVERS
from tests.tiny import links_of, story

HOUSE = "We walked up to the house. The door was open."
PROSE = (
    'My aunt bought a café in a small town. "The kitchen is well-built," she said, "but I don\'t '
    'like the roof." Two builders came on Monday. One was late, and the other forgot his tools.'
)


def sentences_of(document):
    spans = [(document.tokens[a][0], document.tokens[b - 1][1]) for a, b in document.sentences]
    return [document.text[start:end] for start, end in spans]


def in_tokens(document):
    ranges = dict(zip(document.mentions, document.mention_tokens, strict=True))
    return [(ranges[link.anaphor], ranges[link.antecedent], link.score) for link in document.links]


def assert_valid(document):
    for mention in document.mentions:
        assert document.text[mention.start : mention.end] == mention.text != ""
    covered = [token for first, stop in document.sentences for token in range(first, stop)]
    assert covered == list(range(len(document.tokens)))
    for link in document.links:
        assert link.antecedent.span < link.anaphor.span
        assert link.anaphor.entity != link.antecedent.entity
        assert 0 <= link.score <= 1


def test_the_door_belongs_to_the_house(small):
    document = small(HOUSE)
    assert links_of(document) == [("The door", "the house")]
    assert document.links[0].types == ("entity-meronomy",)
    assert sentences_of(document) == ["We walked up to the house.", "The door was open."]
    assert document.syntax.upos[:2] == ("PRON", "VERB")


def test_coreference_is_not_bridging(small):
    document = small("Anna bought a bicycle. She rides the bicycle every day.")
    chains = [[m.text for m in chain] for chain in document.entities.values() if len(chain) > 1]
    assert (chains, document.links) == ([["Anna", "She"], ["a bicycle", "the bicycle"]], ())


@pytest.mark.parametrize("name", RESOLVERS)
def test_every_resolver_gives_valid_links(name):
    document = spanbridge.load(resolver=name)(f"{HOUSE} {PROSE}")
    assert_valid(document)
    assert ("The door", "the house") in links_of(document)
    from_rules = {link.source.startswith("rule:") for link in document.links}
    assert from_rules == {name != "neural"} or name in ("sieve", "hybrid")


@pytest.mark.parametrize(
    "saved",
    [
        textwrap.fill(PROSE, 30, initial_indent="  ", subsequent_indent="    "),
        textwrap.fill(PROSE, 58).replace("\n", "\r\n") + "\r\n",
        PROSE.replace(" ", "\u00a0"),
        PROSE.replace(" ", "\t"),
        PROSE.replace(' "', " “").replace('"', "”").replace("'", "’"),
        unicodedata.normalize("NFD", PROSE),
    ],
    ids=["wrapped", "crlf", "no-break", "tabs", "curly", "combining"],
)
def test_a_resaved_text_gives_the_same_links(small, saved):
    document = small(saved)
    assert_valid(document)
    assert in_tokens(document) == in_tokens(small(PROSE)) != []


def test_layout_starts_sentences_and_wrapping_does_not(small):
    text = "Moving day\n\n- pack the van\n- lock up\nAnn: we walked up to\nthe house"
    expected = ["Moving day", "- pack the van", "- lock up", "Ann: we walked up to\nthe house"]
    assert sentences_of(small(text)) == expected


@pytest.mark.filterwarnings("ignore:.*cannot hold")
@pytest.mark.parametrize("text", ["", " \n", ".", "\u200b", "We walked up to the", "😀 \ud800"])
def test_empty_or_cut_text_suits_every_writer(small, text, tmp_path):
    document = small(text)
    assert_valid(document)
    assert document.text == text
    if text.isascii() or text == "\u200b":
        for name in WRITE_FORMATS:
            assert write_documents([document], name, tmp_path / name) == 1


@given(
    text=st.lists(st.sampled_from([*PROSE.split(), "\n\n", "😀", "\0"]) | st.text()).map(" ".join)
)
def test_any_text_gives_a_valid_result(small, text):
    assert_valid(small(text))


@pytest.mark.parametrize("text", ["the old house and " * 1250, f"{'x' * 10_000} {HOUSE}"], ids=len)
def test_nothing_is_cut_from_awkwardly_long_text(small, text):
    document = small(text)
    assert_valid(document)
    assert "".join(document.words) == text.replace(" ", "")


def test_links_cross_window_edges(tiny_model):
    filler = "We saw a car near a tree. " * 3
    resolver = spanbridge.load(tiny_model, resolver="neural", threshold=0)
    document = resolver(f"{filler}The wheel was old. {filler}")
    edge = document.tokens[resolver._model.prepare(document.passage()).windows[1].first][0]
    assert any(link.antecedent.end <= edge <= link.anaphor.start for link in document.links)


def test_results_do_not_depend_on_neighbours_or_threads(small):
    texts = [HOUSE, " ".join([PROSE] * 150), "", PROSE]
    alone = [small(text) for text in texts]
    assert alone[1].mentions[-1].end > len(texts[1]) - 30
    assert list(spanbridge.load(threads=2).pipe(texts[::-1])) == alone[::-1]


def test_pipe_is_lazy_and_keeps_results_before_a_failure():
    resolver = spanbridge.load(threads=2)
    assert links_of(next(resolver.pipe(itertools.repeat(HOUSE))))
    results = resolver.pipe([HOUSE, None])
    assert next(results).text == HOUSE
    with pytest.raises(TypeError, match="not NoneType"):
        next(results)


def test_what_is_not_text_is_a_type_error(small):
    with pytest.raises(TypeError, match="decode it first"):
        small(b"bytes")
    with pytest.raises(TypeError, match="iterable of texts"):
        small.pipe(HOUSE)


def test_given_tokens_stay_as_they_are(small):
    words = ["We", "left", "New York", "[SEP]", "#", "_", "."]
    starts = [0, *itertools.accumulate(len(word) + 1 for word in words)]
    tokens = tuple((start, start + len(word)) for start, word in zip(starts, words, strict=False))
    document = small(spanbridge.Passage(" ".join(words), tokens=tokens, sentences=((0, 3), (3, 7))))
    assert (list(document.words), document.sentences) == (words, ((0, 3), (3, 7)))


def test_gold_annotation_never_reaches_the_resolver(small):
    gold = story(0)
    assert small(gold) == small(replace(gold, mentions=(), links=(), syntax=None))
    spans = [mention.span for mention in small(gold.passage(mentions=True)).mentions]
    assert spans == [mention.span for mention in gold.mentions]


def test_a_higher_threshold_keeps_a_subset_and_alternatives_come_in_order(small):
    loose = spanbridge.load(threshold=0)(PROSE).links
    kept = [link.anaphor.span for link in loose if link.score >= small.threshold]
    assert kept == [link.anaphor.span for link in small(PROSE).links]
    assert len(loose) > len(small(PROSE).links) and any(link.alternatives for link in loose)
    for link in loose:
        scores = [link.score, *(other.score for other in link.alternatives)]
        assert scores == sorted(scores, reverse=True) and len(scores) <= 4


@pytest.mark.parametrize("option", [{"resolver": "best"}, {"threshold": 50}, {"threads": 0}])
def test_a_bad_option_is_refused(tiny_model, option):
    with pytest.raises(ValueError, match=next(iter(option))):
        spanbridge.load(tiny_model, **option)
