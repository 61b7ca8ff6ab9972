import pytest
from hypothesis import settings

import minder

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
def short_life():
    return minder.Scenario(**SHORT_LIFE)


@pytest.fixture(scope="session")
def short_run(tmp_path_factory):
    output = tmp_path_factory.mktemp("short") / "short.parquet"
    return minder.run(minder.Scenario(**SHORT_LIFE), seed=3, output=output)
