import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import spanbridge
from spanbridge.cli.main import run
from tests import tiny

os.environ["HF_HUB_OFFLINE"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora, laid out as docs/corpora.md says."""
    folder = os.environ.get("SPANBRIDGE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set SPANBRIDGE_DATA to the corpora's folder (docs/corpora.md)")
    return Path(folder)


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run the command in this process."""

    def call(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return call


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPANBRIDGE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def tiny_config(tmp_path_factory):
    return tiny.write_config(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def tiny_model(tiny_config):
    """The folder of a tiny encoder that was fine-tuned until it knew the stories."""
    folder = tiny_config.parent / "model"
    options = tiny.settings("encoder.frozen=false", "optimiser.epochs=20")
    assert run(["train", str(tiny_config), "-o", str(folder), *options]) == 0
    return folder


@pytest.fixture(scope="session")
def small():
    """The packaged model."""
    return spanbridge.load(threads=1)


@pytest.fixture
def copy_of_model(tiny_model, tmp_path):
    """As a packaged model is: without the training state."""
    return shutil.copytree(tiny_model, tmp_path / "copy", ignore=shutil.ignore_patterns("training"))
