import pytest

from tests.pretraining import fixtures


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return fixtures.write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def labels(tmp_path_factory):
    rows = [fixtures.article(number) for number in range(24)]
    return fixtures.write_corpus(tmp_path_factory.mktemp("labels"), rows)


@pytest.fixture(scope="session")
def config(tmp_path_factory, tiny_encoder, labels):
    path = tmp_path_factory.mktemp("config") / "tiny.toml"
    path.write_text(fixtures.CONFIG.format(encoder=tiny_encoder, corpus=labels))
    return path


@pytest.fixture
def pretrain(cli, config):
    return lambda output, *settings: cli(*fixtures.arguments(config, output, *settings))
