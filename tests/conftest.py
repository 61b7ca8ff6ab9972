from contextlib import closing
from functools import partial
from unittest.mock import patch

import pytest
from hypothesis import settings

import minder
from minder.studies.execution.pools import Processes, open_pool
from tests.recording import call

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHORT_LIFE = {
    "duration": "60d",
    "figures": {"robin": {"contact": "6/d"}},
    "script": [{"at": "40d", "event": "loss", "who": "robin", "label": "death"}],
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capsys, monkeypatch):
    return partial(call, capsys, monkeypatch)


@pytest.fixture
def short_life():
    return minder.Scenario(**SHORT_LIFE)


@pytest.fixture(scope="session")
def short_run(tmp_path_factory):
    output = tmp_path_factory.mktemp("short") / "short.parquet"
    return minder.run(minder.Scenario(**SHORT_LIFE), seed=3, output=output)


@pytest.fixture(scope="module")
def shared_workers():
    """Starting workers is most of a small study's cost, so those that ask for none share two."""
    with closing(Processes(2)) as pool, patch.object(pool, "close"):

        def opened(workers, scheduler):
            return pool if workers is scheduler is None else open_pool(workers, scheduler)

        with patch("minder.studies.execution.dispatch.open_pool", opened):
            yield
