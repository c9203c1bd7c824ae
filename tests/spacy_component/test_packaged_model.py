"""The component gives the links of the packaged model, however it is run."""

import multiprocessing

import pytest
import spacy
from spacy.tokens import DocBin

import spanbridge

TEXTS = [
    "We walked up to the house. The door was open.",
    "",
    "Ana rented a car 🚗 in Lisbon.\n\nThe engine was loud,  so she asked for another car.",
    "The company has three offices. The largest is in Leeds, where the founder lives.",
]


@pytest.fixture(scope="module")
def expected():
    documents = list(spanbridge.load().pipe(TEXTS))
    assert documents[0].links
    return [
        [
            (link.anaphor.span, link.antecedent.span, link.types, pytest.approx(link.score, 1e-3))
            for link in document.links
        ]
        for document in documents
    ]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    # Two threads make a thread pool, which is what a forked child must not touch.
    nlp.add_pipe("spanbridge", config={"threads": 2})
    return nlp


def links(docs):
    def offsets(span):
        return (span.start_char, span.end_char)

    return [
        [(offsets(b.anaphor), offsets(b.antecedent), b.types, b.score) for b in doc._.bridges]
        for doc in docs
    ]


def test_alone_and_batched(nlp, expected):
    assert links(map(nlp, TEXTS)) == expected
    assert links(nlp.pipe(TEXTS, batch_size=3)) == expected


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_after_the_model_has_run(nlp, expected, method, monkeypatch):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {method}")
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    nlp(TEXTS[0])
    assert links(nlp.pipe(TEXTS, n_process=2, batch_size=1)) == expected


def test_docbin(nlp, expected):
    stored = DocBin(docs=nlp.pipe(TEXTS)).to_bytes()
    assert links(DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)) == expected


def test_to_disk(nlp, expected, tmp_path):
    nlp.to_disk(tmp_path)
    assert links(spacy.load(tmp_path).pipe(TEXTS)) == expected


def test_after_a_component_that_sets_sentences():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("spanbridge")
    pairs = [(b.anaphor.text, b.antecedent.text) for b in nlp(TEXTS[0])._.bridges]
    assert ("The door", "the house") in pairs
