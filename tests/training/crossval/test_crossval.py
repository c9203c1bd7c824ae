import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanbridge.formats import read_documents
from spanbridge.scoring import score
from spanbridge.training.crossval.folds import make_folds
from spanbridge.training.crossval.search import list_settings
from spanbridge.training.crossval.trials import Trial
from tests import tiny
from tests.tiny import assert_one_line


@given(st.lists(st.text(), min_size=10, max_size=60, unique=True), st.sampled_from(["k21", "k23"]))
def test_folds_partition_the_corpus_whatever_its_order(ids, scheme):
    folds = make_folds(ids, scheme, "corpus")
    assert folds == make_folds(reversed(ids), scheme, "corpus")
    assert sorted(name for fold in folds for name in fold.test) == sorted(ids)
    for fold in folds:
        assert sorted(fold.train + fold.dev + fold.test) == sorted(ids)


def test_the_papers_proportions():
    ids = [f"wsj_{number}" for number in range(50)]
    assert [tuple(map(len, fold)) for fold in make_folds(ids, "k21", "")] == [(40, 5, 5)] * 10
    assert [tuple(map(len, fold)) for fold in make_folds(ids, "k23", "")] == [(35, 5, 10)] * 5


def test_a_larger_sample_holds_a_smaller_one():
    grid = {"a.x": (1, 2, 3), "b.y": (4, 5)}
    assert len(list_settings(grid, None)) == len(list_settings(grid, 99)) == 6
    assert list_settings(grid, 4)[:2] == list_settings(grid, 2)
    assert list_settings({}, None) == [{}]


@pytest.fixture
def crossval(cli, tiny_config, tmp_path):
    def call(*arguments, grid=""):
        config = tmp_path / "config.toml"
        config.write_text(f'{tiny_config.read_text()}[hybrid]\nruleset = "none"\n[search]\n{grid}')
        return cli("crossval", config, "-o", tmp_path / "out", "--protocol", "k23", *arguments)

    return call


def test_it_chooses_on_dev_pools_and_resumes(crossval, tiny_config, tmp_path, monkeypatch):
    options = ["--mentions", "gold", "--set", "optimiser.epochs=3"]
    grid = '"optimiser.learning_rate" = [1e-9, 1e-2]'
    started = crossval(*options, "--fold", 2, grid=grid)
    assert (started.code, started.out) == (0, "")
    assert "Folds still to run: 1, 3, 4, 5" in started.err
    finished = crossval(*options, "--json", grid=grid)
    assert finished.err.count("trial ") == 8
    neural = json.loads(finished.out)["resolvers"]["neural"]
    for number, chosen in enumerate(neural["settings"], 1):
        tried = [
            Trial(tmp_path / "out", number, {"optimiser.learning_rate": rate}, 1)
            for rate in (1e-9, 1e-2)
        ]
        assert chosen == max(tried, key=lambda trial: trial.dev_resolution()["neural"]).setting
    assert {"optimiser.learning_rate": 1e-2} in neural["settings"]
    gold = read_documents(tiny_config.with_name("stories.jsonl"))
    pooled = score(gold, read_documents(tmp_path / "out" / "seed-1" / "neural.jsonl"))
    assert (neural["resolution"]["f1"], pooled.resolution.gold) == (pooled.resolution.f1, 20)
    assert not list(tmp_path.glob("out/*/*/model"))

    monkeypatch.delattr(Trial, "run")
    assert "Harsh: on" in crossval(*options, "--harsh", grid=grid).out
    assert_one_line(crossval("--mentions", "gold", grid=grid), 2, "'optimiser.epochs' differs")


def test_seeds_are_averaged(crossval, tmp_path):
    outcome = crossval("--seeds", 2, "--mentions", "gold", "--set", "optimiser.epochs=1")
    neural = json.loads((tmp_path / "out" / "results.json").read_text())["resolvers"]["neural"]
    first, second = (neural["seeds"][seed]["recognition"]["f1"] for seed in ("1", "2"))
    assert neural["recognition"]["f1"] == pytest.approx((first + second) / 2)
    assert "±" in outcome.out


def test_refusals_come_before_any_training(crossval, tmp_path):
    assert_one_line(crossval(grid='"loss.keep_rate" = [0.5, 7]'), 2, "'loss.keep_rate' must be")
    assert_one_line(crossval(grid="seed = [1]"), 2, "cannot search 'seed'")
    assert_one_line(crossval("--fold", 6), 2, "from 1 to 5")
    few = tiny.write_stories(tmp_path / "few.jsonl", [tiny.story(1)])
    assert_one_line(crossval("--set", f'data.train=["{few}"]'), 1, few, "too few")
    assert not (tmp_path / "out").exists()
