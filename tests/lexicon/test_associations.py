from dataclasses import replace

import numpy as np
import pytest

from spanbridge.errors import InputError
from spanbridge.lexicon import associations
from spanbridge.lexicon.associations import Associations, head_key, load_associations

TABLES = Associations(
    keys=("door", "house", "lid"),
    about={"words": 9},
    ratios=np.array([0.5, 0, np.nan], np.float16),
    anaphor_vectors=np.array([[3, 4], [0, 1], [0, 0]], np.int8),
    antecedent_vectors=np.array([[0, -2], [31, 0], [3, 4]], np.int8),
    row_lengths=np.array([2, 1, 0], np.uint8),
    antecedents=np.array([1, 2, 0], np.uint8),
    strengths=np.array([2.5, -1, 0], np.float16),
    sources=np.array([3, 1, 2], np.uint8),
)


def test_keys():
    assert head_key("Doors", "NOUN", "object") == "door"
    assert head_key("Lima", "PROPN", "place") == "<place>"
    assert head_key("Lima", "PROPN", None) == "<name>"


def test_stored_tables_answer_by_key(tmp_path):
    (tmp_path / "associations.npz").write_bytes(TABLES.to_bytes())
    tables = load_associations(tmp_path)
    assert tables.about == {"words": 9}
    assert [tables.argument_ratio(key) for key in ("door", "lid", "cat")] == [0.5, None, None]
    assert tables.connectivity("door", ["house", "lid", "door", "cat"]).tolist() == [2.5, -1, 0, 0]
    assert tables.paired(["house", "lid"], ["door", "cat"]).tolist() == [[1, 0], [0, 0]]
    np.testing.assert_allclose(
        tables.similarity(["door", "house", "lid", "cat"], ["house", "door", "cat"]),
        [[0.6, -0.8, np.nan], [0, -1, np.nan], [np.nan] * 3, [np.nan] * 3],
    )
    assert tables.similarity([], ["door"]).shape == tables.paired([], ["door"]).shape == (0, 1)


def test_ids_broadcast_and_an_unknown_id_matches_nothing():
    ids = TABLES.ids(["door", "house", "lid", "cat"])
    values = TABLES.pair_table(ids[:, None], ids)
    assert np.argwhere(values.mined).tolist() == [[0, 1], [0, 2]]
    assert np.argwhere(values.conceptnet).tolist() == [[0, 1], [1, 0]]
    assert values.connectivity.shape == values.similarity.shape == (4, 4)
    assert values.connectivity.dtype == values.similarity.dtype == np.float32


@pytest.mark.parametrize(
    "content",
    [b"", b"text", TABLES.to_bytes()[:-40], replace(TABLES, keys=("door",)).to_bytes(), None],
    ids=["empty", "text", "cut", "inconsistent", "missing"],
)
def test_bad_tables_name_the_file_and_the_remedy(tmp_path, content):
    if content is not None:
        (tmp_path / "associations.npz").write_bytes(content)
    with pytest.raises(InputError, match=r"associations\.npz: .*spanbridge tables"):
        load_associations(tmp_path)


def test_a_future_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(associations, "FORMAT", 2)
        (tmp_path / "associations.npz").write_bytes(TABLES.to_bytes())
    with pytest.raises(InputError, match="upgrade spanbridge"):
        load_associations(tmp_path)
