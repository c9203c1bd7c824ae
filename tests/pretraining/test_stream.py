from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanbridge.pretraining.config import DataConfig
from spanbridge.pretraining.corpus import Article, Corpus, id_hash
from spanbridge.pretraining.segments import Segmenter
from spanbridge.pretraining.stream import Position, SegmentStream, held_out_segments, is_held_out
from tests.pretraining import fixtures

TOKENIZER = fixtures.word_piece_tokenizer()
DATA = DataConfig("", 40, shuffle_segments=10, held_out_share=0.25)


def article_of(words, spaces=None, starts=(0,), links=()):
    anaphors, anchors = np.array(links, np.int64).reshape(-1, 2).T
    return Article("a", words, spaces or [True] * len(words), np.array(starts), anaphors, anchors)


def stream_of(labels, start=None, seed=0):
    segmenter = Segmenter(TOKENIZER, 40, True)
    return SegmentStream(Corpus.open(labels), segmenter, DATA, seed, start or Position())


def keys(taken):
    return [(epoch, segment.key) for epoch, segment in taken]


@given(st.integers(0, 1000), st.integers(16, 60), st.booleans())
def test_segments_hold_every_word_once_and_the_links_inside_them(number, length, whole_sentences):
    row = fixtures.article(number)
    links = list(zip(row["anaphors"], row["anchors"], strict=True))
    links += [(anchor, anaphor) for anaphor, anchor in links]
    article = article_of(row["words"], row["spaces"], row["sentence_starts"], links)
    words = []
    for segment in Segmenter(TOKENIZER, length, whole_sentences).cut(article):
        first = len(words)
        words += [TOKENIZER.decode(segment.pieces[a:b]) for a, b in pairwise(segment.edges)]
        assert len(segment.pieces) <= length
        if whole_sentences:
            assert first in row["sentence_starts"]
        elif len(words) < len(row["words"]):
            assert len(segment.pieces) >= length - 1
        inside = [list(link) for link in links if first <= min(link) and max(link) < len(words)]
        assert sorted((segment.links + first).tolist()) == sorted(inside)
    assert words == row["words"]


def test_byte_pieces_are_those_of_the_running_text():
    tokenizer = fixtures.byte_tokenizer()
    article = article_of(["The", "café", "door", "."], [True, True, False, False])
    [segment] = Segmenter(tokenizer, 40, True).cut(article)
    assert segment.pieces.tolist() == tokenizer("The café door.")["input_ids"]


def test_awkward_words_stay_words():
    article = article_of(["[MASK]", "\u200b", "." * 500, *["a"] * 30], links=[(1, 1)])
    segments = list(Segmenter(TOKENIZER, 16, True).cut(article))
    assert [len(segment.edges) - 1 for segment in segments] == [2, 1, 14, 14, 2]
    assert TOKENIZER.mask_token_id not in segments[0].pieces
    assert len(segments[0].links) == 0


def test_each_epoch_has_every_training_segment_once_in_a_new_order(labels):
    taken = keys(stream_of(labels).take(200))
    first, second = ([key for epoch, key in taken if epoch == wanted] for wanted in (0, 1))
    assert first != second
    assert Counter(first) == Counter(second) == Counter(set(first))
    assert taken != keys(stream_of(labels, seed=1).take(200))

    held_out = held_out_segments(Corpus.open(labels), Segmenter(TOKENIZER, 40, True), DATA)
    trained, measured = {key[0] for key in first}, {segment.key[0] for segment in held_out}
    assert measured
    assert not trained & measured
    assert trained | measured == {id_hash(f"article-{number}") for number in range(24)}


def test_the_stream_resumes_from_any_position(labels):
    whole, stream = keys(stream_of(labels).take(120)), stream_of(labels)
    for done in range(1, 60):
        stream.take(1)
        assert keys(stream_of(labels, stream.position).take(15)) == whole[done : done + 15]
    assert stream.position.epoch > 0


def test_only_one_pool_is_read_ahead(labels, monkeypatch):
    read, cut = [], Segmenter.cut
    monkeypatch.setattr(Segmenter, "cut", lambda self, item: read.append(item) or cut(self, item))
    stream_of(labels).take(DATA.shuffle_segments)
    assert 0 < len(read) <= DATA.shuffle_segments


def test_the_held_out_share_is_kept():
    share = np.mean([is_held_out(str(number), 0.1) for number in range(5000)])
    assert share == pytest.approx(0.1, abs=0.015)
