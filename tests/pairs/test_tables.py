import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from spanbridge.document import Document, Mention
from spanbridge.lexicon.associations import load_associations
from spanbridge.pairs.conceptnet import read_conceptnet
from spanbridge.pairs.mining import mine
from spanbridge.pairs.resolver import pair_links
from spanbridge.pairs.tables import build_tables, role_vectors
from tests.pairs.corpus import parse, write_parsed

TEXT = (
    "door of house. " * 4
    + "house's door. door of car. door. door. "
    + "wheel of car. " * 3
    + "coast of Peru. " * 3
    + "coast of car."
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    mine([write_parsed(folder / "text.jsonl", TEXT)], folder / "mined")
    (folder / "edges.tsv").write_text(
        "PartOf\tlid\tjar\nPartOf\thouse\tdoor\nAntonym\tcar\thouse\n"
    )
    return folder


@pytest.fixture(scope="module")
def tables(folder):
    return build_tables([folder / "mined"], read_conceptnet(folder / "edges.tsv"), ["PartOf"])


def root_llr(table):
    table = np.array(table)
    expected = np.outer(table.sum(1), table.sum(0)) / table.sum()
    g = 2 * sum(k * math.log(k / e) for k, e in zip(table.flat, expected.flat, strict=True) if k)
    return math.copysign(math.sqrt(g), table[0, 0] - expected[0, 0])


def test_ratios(tables):
    assert [tables.argument_ratio(key) for key in ("door", "house")] == [0.75, 0]
    assert [tables.argument_ratio(key) for key in ("wheel", "lid", "zebra")] == [None] * 3


def test_connectivity_is_the_signed_root_log_likelihood_ratio(tables):
    expected = [root_llr([[5, 1], [0, 7]]), root_llr([[1, 5], [4, 3]]), 0, 0]
    assert expected[0] > 0 > expected[1]
    found = tables.connectivity("door", ["house", "car", "<place>", "zebra"])
    assert found == pytest.approx(expected, abs=1 / 32)


def test_connectivity_counts_only_three_prepositions(tmp_path):
    document = parse("key of box. " * 7 + "key of moon. map of moon. map of box.")
    words = iter(["to", "to", "for", "for", "at", "at", "at", "of", "of", "of"])
    text = " ".join(next(words)[:2] if word == "of" else word for word in document.words)
    document = replace(document, text=text.replace(" .", "."))
    mine([write_parsed(tmp_path / "a.jsonl", document)], tmp_path / "mined")
    tables = build_tables([tmp_path / "mined"])
    expected = [root_llr([[7, 0], [1, 1]]), 0]
    assert tables.connectivity("key", ["box", "moon"]) == pytest.approx(expected, abs=1 / 32)
    assert tables.paired(["key"], ["moon"]).all()


def test_mined_pairs_have_a_direction_and_conceptnet_pairs_none(tables):
    anaphors = tables.ids(["door", "house", "coast", "car", "jar", "car"])
    antecedents = tables.ids(["house", "door", "<place>", "wheel", "lid", "house"])
    values = tables.pair_table(anaphors, antecedents)
    assert values.mined.tolist() == [1, 0, 1, 0, 0, 0]
    assert values.conceptnet.tolist() == [1, 1, 0, 0, 1, 0]


def test_similarity_is_asymmetric(tables):
    [[house, car], [reverse, _]] = tables.similarity(["door", "house"], ["house", "car"])
    assert house > 0.9 and abs(car) < 0.2 and np.isnan(reverse)


def test_vectors_of_a_large_matrix_find_its_blocks():
    chance = np.random.default_rng(0)
    same_topic = np.arange(300)[:, None] % 10 == np.arange(300) % 10
    counts = sparse.csr_array(same_topic * chance.poisson(1.0, (300, 300)).astype(float))
    anaphors, antecedents = (
        one / np.linalg.norm(one, axis=1)[:, None] for one in role_vectors(counts)
    )
    cosines = anaphors @ antecedents.T
    assert cosines[same_topic].mean() > 0.3 > 0.1 > np.abs(cosines[~same_topic]).max()


def test_the_command_drops_the_rarest_nouns_to_fit(cli, folder, tables, tmp_path):
    command = ["tables", folder / "mined", "--conceptnet", folder / "edges.tsv", "-o", tmp_path]
    assert cli(*command).code == 0
    assert (tmp_path / "associations.npz").read_bytes() == tables.to_bytes()
    limit = len(tables.to_bytes()) - 20
    assert cli(*command, "--max-megabytes", limit / 1e6).code == 0
    assert (tmp_path / "associations.npz").stat().st_size <= limit
    keys = load_associations(tmp_path).keys
    assert 0 < len(keys) < len(tables.keys) and keys[0] == "door"
    assert "manifest.json" in cli("tables", folder, "-o", tmp_path).err


def linked(document, tables, **options):
    links = pair_links(document, tables, **options)
    return [(link.anaphor.text, link.antecedent.text) for link in links]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("house stood. car stood. door fell.", [("door", "house")]),
        ("Peru stood. coast fell.", [("coast", "Peru")]),
        ("house stood. fell. fell. door fell.", []),
        ("car stood. door fell.", []),
        ("wheel fell. car stood.", []),
        ("jar stood. lid fell.", []),
        ("door", []),
        ("fell.", []),
    ],
)
def test_rules_h(tables, text, expected):
    assert linked(parse(text), tables) == expected


def test_rules_h_details(tables):
    document = parse("house house door")
    [link] = pair_links(document, tables)
    assert (link.antecedent.start, link.source) == (6, "rule:pairs")
    assert link.score == tables.similarity(["door"], ["house"])[0, 0]
    assert linked(document, tables, threshold=1) == linked(Document("empty", ""), tables) == []
    stated = parse("house's door")
    mentions = (stated.mentions[0], Mention(0, 12, stated.text, 1))
    assert linked(replace(stated, mentions=mentions), tables) == []
    assert linked(parse("house door " * 400), tables) == [("door", "house")] * 400
