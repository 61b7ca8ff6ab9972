"""What a fit leaves for others to run and to report."""

import tomllib

import pandas as pd
import pytest

import minder

BACKFIRES = "scenario.actions.deal.backfires"


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    """Of a life that is shorter than its scenario's expectations."""
    times = pd.date_range("2024-03-04 09:00", periods=12, freq="1h")
    diary = pd.DataFrame({"who": "a", "at": times, "glad": [1, 4, 2] * 4})
    fit = {
        "person": "who",
        "time": "at",
        "items": {"glad": {"measure": "goals", "scale": 0.1, "offset": 1, "noise": 1}},
        "ranges": {BACKFIRES: [0.05, 0.45]},
        "trials": 30,
    }
    settings = {"scenario.duration": "1d", "architecture.filter.threshold": 0.3}
    architectures = ["cle", "minder1"]
    study = minder.Study(
        scenarios="everyday", architectures=architectures, settings=settings, fit=fit
    )
    return minder.fit(study, diary, workers=1, output=tmp_path_factory.mktemp("fitted") / "fit")


def test_the_files_hold_what_was_changed_and_run_the_life_that_was_fitted(fitted):
    paths = [fitted.folder / name for name in fitted.candidates[0].files]
    scenario, architecture = (tomllib.loads(path.read_text()) for path in paths)
    assert "reactive" not in architecture
    assert architecture["filter"] == {"kind": "topics", "threshold": 0.3}
    assert scenario["actions"].keys() == {"deal", "slog"}
    assert "hurt" not in scenario["actions"]["slog"]
    settings = {"scenario.duration": "1d", BACKFIRES: fitted.settings[BACKFIRES]}
    meant = minder.run("everyday", "cle", settings=settings).header.scenario
    assert minder.run(*paths).header.scenario == meant | {"expect": []}


def test_the_methods_table_knows_how_many_trials_a_diary_has_by_default(fitted):
    row = next(row for row in minder.methods(fitted).rows if row.item == "fit.trials")
    assert (row.value, row.default) == ("30", "1000")


def test_a_part_of_another_kind_is_written_without_that_kind_s_defaults(fitted):
    written = tomllib.loads((fitted.folder / "fitted-minder1.toml").read_text())
    assert written["value"] == {"kind": "fixed", "discovery": False}
