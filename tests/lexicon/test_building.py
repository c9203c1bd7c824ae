"""Builds every table from a miniature WordNet and encoder, and reads the packaged ones."""

from itertools import product

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from spanbridge.errors import InputError
from spanbridge.lexicon.meronymy import load_meronymy
from spanbridge.lexicon.places import wholes_of
from spanbridge.lexicon.tables import read_rows

WHOLES = ["boat", "cart", "shed"]
PARTS = {whole + "".join(end): whole for whole in WHOLES for end in product("abcd", "wxyz")}
HOLDERS = {**PARTS, "Lyon": "France", "France": "Europe"}
NOUNS = [*HOLDERS, *WHOLES, "Europe", "goose", "movie"]


@pytest.fixture
def sources(tmp_path):
    """The options that name them. A part's vector resembles its whole's."""
    wordnet, encoder = tmp_path / "wordnet", tmp_path / "encoder"
    wordnet.mkdir()
    encoder.mkdir()
    data, index = ["  1 A notice.  "], []
    for offset, noun in enumerate(NOUNS):
        pointers = f"001 #p {NOUNS.index(HOLDERS[noun]):08} n 0000" if noun in HOLDERS else "000"
        data.append(f"{offset:08} 06 n 01 {noun} 0 {pointers} | a gloss")
        index.append(f"{noun.lower()} n 1 0 1 0 {offset:08}")
    (wordnet / "data.noun").write_text("\n".join(data))
    (wordnet / "index.noun").write_text("\n".join(index))
    (wordnet / "noun.exc").write_text("geese goose\n")

    words = [*PARTS, *WHOLES]
    vectors = np.random.default_rng(0).normal(0, 0.05, (len(words), 6)).astype(np.float32)
    for row, word in enumerate(words):
        vectors[row, WHOLES.index(word[:4])] += 1
        vectors[row, 3] += word in WHOLES
    vocabulary = {word: row for row, word in enumerate(words)}
    Tokenizer(WordLevel(vocabulary, "boat")).save(str(encoder / "tokenizer.json"))
    save_file({"embeddings.word_embeddings.weight": vectors}, encoder / "model.safetensors")
    return ["--wordnet", wordnet, "--encoder", encoder]


def test_builds_every_table_and_leaves_other_files(cli, sources, tmp_path):
    output = tmp_path / "out"
    output.mkdir()
    (output / "mine.txt").write_text("kept")
    outcome = cli("lexicon", "-o", output, *sources)
    assert outcome.code == 0
    assert float(outcome.out.split("AUC ")[1].split(",")[0]) > 90
    assert (output / "mine.txt").read_text() == "kept"
    assert (output / "WORDNET-LICENSE.txt").read_text() == "A notice.\n"
    assert wholes_of("lyon", output) == ["europe", "france"]
    assert wholes_of("europe", output) == []
    plurals = dict(read_rows(output / "plurals.tsv"))
    assert (plurals["geese"], plurals["movies"]) == ("goose", "movie")
    assert "boats" not in plurals
    meronymy = load_meronymy(output)
    boat, cart, unknown = meronymy.log_odds("boataw", ["boat", "cart", "zeppelin"])
    assert boat > 0 > cart > unknown
    assert meronymy.log_odds("boat", ["boataw"])[0] < 0


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("wordnet/data.noun", None, "data.noun: is missing"),
        ("wordnet/data.noun", "00000001 06 n", "data.noun:1: not a WordNet line"),
        ("wordnet/data.noun", "00000000 06 n 01 boat 0 000 | a gloss", "cut short"),
        ("encoder/model.safetensors", "junk", "cannot read its word embeddings"),
    ],
)
def test_a_bad_source_is_one_line_and_writes_nothing(
    cli, sources, tmp_path, file, content, message
):
    if content is None:
        (tmp_path / file).unlink()
    else:
        (tmp_path / file).write_text(content)
    outcome = cli("lexicon", "-o", tmp_path / "out", *sources)
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert message in outcome.err
    assert not (tmp_path / "out").exists()


def test_bad_usage(cli, tmp_path):
    assert cli("lexicon", "-o", tmp_path, "--parsed", "parsed.jsonl").code == 2
    (tmp_path / "file").touch()
    assert cli("lexicon", "-o", tmp_path / "file").code == 2


def test_the_packaged_tables_know_everyday_parts():
    house, idea = load_meronymy().log_odds("door", ["house", "idea"])
    assert house > 0 > idea
    assert load_meronymy().log_odds("house", ["door"])[0] < 0
    assert "massachusetts" in wholes_of("boston")


@pytest.mark.parametrize(
    ("content", "message"),
    [("# spanbridge lexicon, format 2\n", "upgrade"), ("", "rebuild"), ("1\n", "rebuild")],
)
def test_a_future_or_damaged_table_is_refused(tmp_path, content, message):
    (tmp_path / "places.tsv").write_text(content)
    with pytest.raises(InputError, match=message):
        wholes_of("lyon", tmp_path)


def test_a_future_or_damaged_classifier_is_refused(tmp_path):
    path = tmp_path / "meronymy.npz"
    np.savez(path, format=2)
    with pytest.raises(InputError, match="upgrade"):
        load_meronymy(tmp_path)
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(InputError, match="damaged"):
        load_meronymy(tmp_path)
