from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spanbridge.errors import InputError
from spanbridge.formats import inline, read_documents

HEADER = "# spanbridge inline 1\n"
CORPUS = Path(__file__).parents[2] / "corpus"


def read(lines):
    return list(inline.read(HEADER + lines, "notes.inline"))


def test_nested_mentions_coreference_and_a_link():
    (document,) = read("[We|p1] took [[our|p1] bicycle|o2]. [The chain|o>2mer] broke.")
    assert document.text == "We took our bicycle. The chain broke."
    assert [(m.text, m.span, m.entity, m.type) for m in document.mentions] == [
        ("We", (0, 2), 0, "person"),
        ("our", (8, 11), 0, "person"),
        ("our bicycle", (8, 19), 1, "object"),
        ("The chain", (21, 30), 2, "object"),
    ]
    (link,) = document.links
    assert (link.anaphor.text, link.antecedent.text) == ("The chain", "our bicycle")
    assert link.types == ("entity-meronomy",)
    assert not document.tokens


def test_a_link_goes_to_the_nearest_preceding_mention():
    (document,) = read("[Hens|n1] ran. [They|n1] hid. [One|n>1mem+sen] left [them|n1].")
    (link,) = document.links
    assert link.antecedent.text == "They"
    assert link.types == ("set-member", "comparison-sense")


def test_comments_blank_lines_and_escapes():
    documents = read("# note\r\n\r\nOne.\\nTwo \\[a\\|b\\] \\\\.\r\nThree.\r\n")
    assert [(document.id, document.text) for document in documents] == [
        ("notes-4", "One.\n\nTwo [a|b] \\."),
        ("notes-5", "Three."),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("[A cat sat.", "column 1 is never closed"),
        ("[A cat] sat.", "stray ']' at column 7"),
        ("A cat|n] sat.", "stray"),
        ("[|n] sat.", "is empty"),
        ("[A cat |n] sat.", "space at an edge"),
        ("[[A cat|n]|p] sat.", "bracketed twice"),
        ("[A cat|x] sat.", "unknown entity type"),
        ("[A cat|n>1] sat.", "bad label"),
        ("[A cat|n1] lifted [a paw|o>1part].", "unknown subtype"),
        ("[A paw|o>1mer] hid [a cat|n1].", "cannot link to entity 1"),
        ("[A cat|n1] licked [itself|n1>1mer].", "cannot link to entity 1"),
        ("A cat sat.\\", "unknown escape"),
    ],
)
def test_faults_name_the_file_and_line(line, message):
    with pytest.raises(InputError, match=rf"^notes\.inline:3: .*{message}"):
        read(f"Fine.\n{line}")


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no header"), ("[A cat|n] sat.", "no header"), ("# spanbridge inline 2\n", "upgrade")],
)
def test_a_missing_or_future_header_is_refused(text, message):
    with pytest.raises(InputError, match=rf"^notes\.inline:1: .*{message}"):
        list(inline.read(text, "notes.inline"))


def test_only_the_header_looks_like_inline():
    assert inline.looks_like(HEADER)
    assert not inline.looks_like("# A heading\n[A cat|n] sat.")


PIECES = ["[", "]", "|", "\\", " ", "cat", "é", "|n]", "|o1]", "|o>1mer]", "[a|o1]", "[b|p>1ass]"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_line_is_read_soundly_or_refused(line):
    try:
        documents = read(line)
    except InputError:
        return
    for document in documents:
        spans = [mention.span for mention in document.mentions]
        assert spans == sorted(set(spans))
        assert all(document.text[m.start : m.end] == m.text for m in document.mentions)
        assert all(link.antecedent.span < link.anaphor.span for link in document.links)


@pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus folder is absent")
def test_the_corpus_keeps_its_conventions():
    documents = list(read_documents(sorted(CORPUS.glob("*.inline"))))
    assert len({document.text for document in documents}) == len(documents) > 1000
    for document in documents:
        for link in document.links:
            assert document.entities[link.anaphor.entity][0] == link.anaphor, document.id
        for chain in document.entities.values():
            assert len({mention.type for mention in chain}) == 1, document.id
