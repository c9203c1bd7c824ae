import json

import pytest

from spanbridge.runtime.model import PACKAGED
from tests.tiny import assert_one_line


@pytest.fixture
def resolve(cli, tmp_path):
    (tmp_path / "in.txt").write_text("We saw a house. The door was old.")

    def call(model):
        outcome = cli("resolve", tmp_path / "in.txt", "--model", model, "-o", tmp_path / "o.jsonl")
        assert (tmp_path / "o.jsonl").exists() == (outcome.code == 0)
        return outcome

    return call


@pytest.mark.parametrize("name", ["encoder.onnx", "pairs.onnx", "tokenizer.json", "manifest.json"])
def test_a_truncated_or_missing_file_is_named(resolve, copy_of_model, name):
    assert resolve(copy_of_model).code == 0
    (copy_of_model.parent / "o.jsonl").unlink()
    path = copy_of_model / name
    path.write_bytes(path.read_bytes()[:200])
    assert_one_line(resolve(copy_of_model), 1, path, "copy the model again")
    path.unlink()
    assert_one_line(resolve(copy_of_model), 1, copy_of_model, name)


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        ({"format": 2}, "upgrade spanbridge"),
        ({"format": None}, "not a spanbridge manifest"),
        ({"resolver": "best"}, "'resolver' must be"),
        ({"encoder": {}}, "'encoder.name' is missing"),
    ],
)
def test_a_manifest_that_cannot_be_used(resolve, copy_of_model, change, phrase):
    path = copy_of_model / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert_one_line(resolve(copy_of_model), 1, path, phrase)


def test_a_mistyped_name(resolve, tmp_path):
    assert_one_line(resolve("smal"), 1, "no such model folder")
    assert_one_line(resolve(tmp_path), 1, "not a model")


@pytest.mark.parametrize(("name", "megabytes"), [("small", 40), ("base", 12)])
def test_packaged_models_keep_to_their_size(name, megabytes):
    size = sum(path.stat().st_size for path in (PACKAGED / name).iterdir())
    assert 1e6 < size <= megabytes * 1e6
