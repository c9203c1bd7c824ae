"""The component's logic, on a stand-in for the model."""

import multiprocessing
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

import spanbridge
from spanbridge.errors import InputError, ModelError, OutputError
from tests.spacy_component.fake import FakeResolver

TEXT = "🏠 A path led to  a house.\n\nThe\ndoor was open. We left the house."
BRIDGES = [("The\ndoor", "a house", "object", 0.75, ("set-member",), "model", [("A path", 0.125)])]
CHAINS = {"coref_clusters_1": ["a house", "the house"]}

# A spawned worker imports the main script again, and so gets the stand-in too.
SPAWNING = """
import multiprocessing, sys
import spacy, spanbridge

def load(model, **settings):
    from tests.spacy_component.fake import FakeResolver
    assert settings["threads"] == (None if __name__ == "__main__" else 1)
    return FakeResolver(model, **settings)

spanbridge.load = load
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    nlp = spacy.blank("en")
    nlp.add_pipe("spanbridge")
    assert not {"onnxruntime", "tokenizers"} & set(sys.modules)
    nlp("A first text loads the model.")
    texts = ["A car. The wheel.", "A ship. The mast."]
    print([doc._.bridges[0].anaphor.text for doc in nlp.pipe(texts, n_process=2, batch_size=1)])
"""


@pytest.fixture(autouse=True)
def loaded(monkeypatch):
    """The resolvers that have been loaded in this process."""
    resolvers = []

    def load(model, **settings):
        resolvers.append(FakeResolver(model, **settings))
        return resolvers[-1]

    monkeypatch.setattr(spanbridge, "load", load, raising=False)
    return resolvers


def pipeline(**config):
    nlp = spacy.blank("xx")
    nlp.add_pipe("spanbridge", config=config)
    return nlp


def bridges(doc):
    return [
        (
            *(b.anaphor.text, b.antecedent.text, b.antecedent.label_, b.score, b.types, b.source),
            [(other.antecedent.text, other.score) for other in b.alternatives],
        )
        for b in doc._.bridges
    ]


def chains(doc):
    return {key: [s.text for s in group] for key, group in doc.spans.items() if "coref" in key}


def test_links_and_coreference_are_spans_of_the_docs_own_tokens(loaded):
    nlp = pipeline()
    doc = nlp(TEXT)
    assert (bridges(doc), chains(doc)) == (BRIDGES, CHAINS)
    assert [word.text for word in doc] == [word.text for word in nlp.make_doc(TEXT)]
    [[passage]] = loaded[0].batches
    assert [TEXT[a:b] for a, b in passage.tokens] == [t.text for t in doc if not t.is_space]
    assert passage.sentences == ()


def test_given_tokens_and_sentences_are_passed_on_without_whitespace(loaded):
    nlp = pipeline()
    words = ["\n", "New York", "sleeps", "\n\n", "It", " ", "snores", "\n"]
    starts = [True, True, False, True, True, False, False, False]
    nlp(Doc(nlp.vocab, words=words, sent_starts=starts))
    [[passage]] = loaded[0].batches
    assert [passage.text[a:b] for a, b in passage.tokens] == ["New York", "sleeps", "It", "snores"]
    assert passage.sentences == ((0, 2), (2, 4))


@pytest.mark.parametrize("text", ["", " \n", "."])
def test_a_text_without_links_differs_from_an_unprocessed_one(text):
    nlp = pipeline()
    assert nlp(text)._.bridges == ()
    assert nlp.make_doc(text)._.bridges is None


def test_the_model_is_loaded_once_and_late_and_gets_batches(loaded):
    nlp = pipeline(model="base", resolver="rules", threshold=0.4)
    assert not loaded
    texts = [f"A car. The part{number}." for number in range(5)]
    found = [doc._.bridges[0].anaphor.text for doc in nlp.pipe(texts, batch_size=2)]
    assert found == [f"The part{number}" for number in range(5)]
    [resolver] = loaded
    assert [len(batch) for batch in resolver.batches] == [2, 2, 1]
    assert resolver.model == "base"
    assert resolver.settings.items() >= {"resolver": "rules", "threshold": 0.4}.items()


def test_a_second_run_replaces_its_own_groups_only():
    nlp = pipeline()
    doc = nlp(TEXT)
    doc.spans["coref_clusters_7"] = doc.spans["mine_1"] = [doc[:1]]
    assert set(nlp(doc).spans) == {"bridging_anaphors", "coref_clusters_1", "mine_1"}
    assert set(chains(pipeline(coref_prefix="my_coref")(TEXT))) == {"my_coref_1"}


def test_links_outlive_merged_tokens():
    doc = pipeline()(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    assert bridges(doc) == BRIDGES


@pytest.mark.parametrize("store_user_data", [False, True])
def test_docbin(store_user_data):
    docs = pipeline().pipe([TEXT, "Nothing."])
    stored = DocBin(docs=docs, store_user_data=store_user_data).to_bytes()
    doc, empty = DocBin(store_user_data=store_user_data).from_bytes(stored).get_docs(Vocab())
    assert (bridges(doc), chains(doc), empty._.bridges) == (BRIDGES, CHAINS, ())


def test_links_of_a_future_format_are_refused():
    doc = pipeline()(TEXT)
    doc.spans["bridging_anaphors"].attrs["format"] = 2
    with pytest.raises(InputError, match="upgrade spanbridge"):
        bridges(doc)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_forked_workers_load_their_own_model(monkeypatch):
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context("fork"))
    nlp = pipeline()
    nlp(TEXT)
    docs = list(nlp.pipe([TEXT] * 3, n_process=2, batch_size=1))
    assert [(bridges(doc), chains(doc)) for doc in docs] == [(BRIDGES, CHAINS)] * 3


def test_the_entry_point_is_light_and_spawned_workers_get_no_loaded_model(tmp_path, pytestconfig):
    script = tmp_path / "spawning.py"
    # Where torch is installed spaCy imports it, at a cost of seconds in each process.
    prelude = f"import sys; sys.path.append({str(pytestconfig.rootpath)!r})\n"
    script.write_text(prelude + "sys.modules['torch'] = None\n" + SPAWNING)
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    assert done.stdout.strip() == "['The wheel', 'The mast']", done.stderr


def test_a_saved_pipeline_keeps_its_settings(tmp_path, loaded):
    pipeline(threshold=0.4).to_disk(tmp_path / "saved")
    assert bridges(spacy.load(tmp_path / "saved")(TEXT)) == BRIDGES
    assert (loaded[0].model, loaded[0].settings["threshold"]) == ("small", 0.4)
    assert [path.name for path in (tmp_path / "saved/spanbridge").iterdir()] == ["component.json"]


@pytest.fixture
def model(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/weights").write_text("123")
    return tmp_path / "mine"


def test_a_model_folder_travels_with_the_pipeline(tmp_path, model, loaded):
    pipeline(model=str(model)).to_disk(tmp_path / "saved")
    shutil.rmtree(model)
    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    spacy.load(moved).to_disk(moved)
    spacy.load(moved)(TEXT)
    assert loaded[0].model == str(moved / "spanbridge/model")
    assert (moved / "spanbridge/model/weights").read_text() == "123"
    shutil.rmtree(moved / "spanbridge/model")
    with pytest.raises(ModelError, match="the model is missing"):
        spacy.load(moved)


def test_a_model_is_not_copied_into_itself(model):
    with pytest.raises(OutputError, match="inside the model's folder"):
        pipeline(model=str(model)).to_disk(model / "saved")


@pytest.mark.parametrize(
    ("content", "remedy"), [('{"format": 2}', "upgrade"), ("{", "save"), ("[]", "save")]
)
def test_a_newer_or_damaged_component_is_refused(tmp_path, content, remedy):
    pipeline().to_disk(tmp_path)
    (tmp_path / "spanbridge/component.json").write_text(content)
    with pytest.raises(ModelError, match=rf"component\.json: .*; {remedy}"):
        spacy.load(tmp_path)
