from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanbridge.document import Document
from spanbridge.errors import InputError
from spanbridge.formats import WRITE_FORMATS, read_documents, write_documents
from spanbridge.formats.overlay import overlay_syntax
from spanbridge.formats.registry import FORMATS
from tests.formats.samples import annotation, documents, parsed_house, raw_documents

pytestmark = pytest.mark.filterwarnings("ignore::spanbridge.errors.SpanbridgeWarning")

ANNOTATED = ["json", "coref-jsonlines", "webanno", "conllu"]


def round_trip(document, format, losses=None):
    module = FORMATS[format].module
    return list(
        module.read(module.write(document, Counter() if losses is None else losses), "sample")
    )


@pytest.mark.parametrize("format", ANNOTATED)
@given(documents())
def test_annotation_survives(format, document):
    [back] = round_trip(document, format)
    labels = format != "coref-jsonlines"
    assert annotation(back, labels=labels) == annotation(document, labels=labels)


@pytest.mark.parametrize("format", ["json", "conllu"])
@given(documents())
def test_text_and_offsets_survive(format, document):
    [back] = round_trip(document, format)
    assert (back.text, back.tokens, back.mentions) == (
        document.text,
        document.tokens,
        document.mentions,
    )


@given(documents())
def test_webanno_keeps_offsets(document):
    assert round_trip(document, "webanno")[0].tokens == document.tokens


@pytest.mark.parametrize("format", ANNOTATED)
@given(raw_documents())
def test_raw_text_loses_nothing_uncounted(format, document):
    losses = Counter()
    back = round_trip(document, format, losses)
    if not back:
        assert losses["documents without words"] == 1
        return
    dropped = sum(
        count for what, count in losses.items() if what.startswith(("mentions", "repeated"))
    )
    assert len(back[0].mentions) == len(document.mentions) - dropped
    if len(set(document.mentions)) == len(document.mentions):
        assert len(back[0].links) == len(document.links) - losses["links"]


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_every_writer_takes_empty_and_odd_text(format, tmp_path):
    texts = ["", " \n", ".", "\u200b", "Half a"]
    batch = [Document(str(number), text) for number, text in enumerate(texts)]
    assert write_documents(batch, format, tmp_path / "out") == len(texts)
    assert (tmp_path / "out").exists()


@pytest.mark.parametrize("format", ANNOTATED)
@given(st.data())
def test_damaged_files_are_read_or_refused(format, data):
    module = FORMATS[format].module
    text = module.write(parsed_house(), Counter())
    for _ in range(8):
        start = data.draw(st.integers(0, len(text)))
        noise = data.draw(st.text('019-_|()[]<\t\n."{,²', max_size=2))
        damaged = text[:start] + noise + text[start + data.draw(st.integers(0, 4)) :]
        with suppress(InputError):
            for document in module.read(damaged, "sample"):
                assert all(document.text[m.start : m.end] == m.text for m in document.mentions)


@pytest.fixture(scope="module")
def dev(data):
    documents = read_documents(data / "gumbridge" / "dev")
    return list(overlay_syntax(documents, read_documents(data / "gum-ud" / "dev")))


def test_gumbridge_dev_has_the_published_counts(dev):
    assert len(dev) == 30
    assert sum(len(document.tokens) for document in dev) == 28_119
    assert sum(len(document.mentions) for document in dev) == 7_910
    assert sum(len({link.anaphor for link in document.links}) for document in dev) == 698
    assert all(document.syntax for document in dev)


@pytest.mark.parametrize("format", ANNOTATED)
def test_gumbridge_dev_survives(dev, format, tmp_path):
    write_documents(dev, format, tmp_path / "out")
    labels = format != "coref-jsonlines"
    assert {
        document.id: annotation(document, labels=labels)
        for document in read_documents(tmp_path / "out")
    } == {document.id: annotation(document, labels=labels) for document in dev}


def test_udapi_sees_the_links_of_gumbridge_dev(dev, tmp_path):
    udapi = pytest.importorskip("udapi")
    write_documents(dev, "conllu", tmp_path / "dev.conllu")
    theirs = udapi.Document(str(tmp_path / "dev.conllu"))

    def their_words(mention):
        return tuple(word.form for word in mention.words if not word.is_empty())

    seen = [
        (their_words(mention), sorted(map(their_words, link.target.mentions)), link.relation)
        for mention in theirs.coref_mentions
        for link in mention.bridging
    ]
    written = []
    for document in dev:
        spans = zip(document.mentions, document.mention_tokens, strict=True)
        words = {mention: document.words[first:stop] for mention, (first, stop) in spans}
        for link in document.links:
            chain = sorted(map(words.get, document.entities[link.antecedent.entity]))
            written.append((words[link.anaphor], chain, ";".join(link.types)))
    assert sorted(seen) == sorted(written)
    assert len(theirs.coref_mentions) == 7_910


@pytest.mark.parametrize(("folder", "count"), [("webanno-tsv3", 74), ("corefud", 133)])
def test_reference_files_open(data, folder, count):
    assert len(list(read_documents(data / "formats" / folder))) == count
