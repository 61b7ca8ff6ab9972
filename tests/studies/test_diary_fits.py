"""Fits to diaries that Minder made itself, so that the truth is known."""

import contextlib

import numpy as np
import pytest

import minder

# Jobs that succeed by chance, at a person's own rate. It runs in milliseconds.
CHORES = """
duration = "6d"
defaults = false
concerns.try = { rate = "24/d", regular = true, everyday = true, plan = "try", insistence = 0.9 }
plans.try.rules = [{ do = "toss" }]
actions.toss = { succeeds = 0.5, takes = "1min" }
"""
BIAS, RATE = "scenario.actions.toss.succeeds", "scenario.concerns.try.rate"
IDLE = "architecture.meta.valency_memory"
PLAIN = {"architecture.reactive.persistence": 0}
RANGES = {BIAS: [0.1, 0.9], IDLE: ["1h", "9h"]}
ITEMS = {
    "glad": {"measure": "goals", "scale": 0.2, "offset": 1, "noise": 0.7, "low": 1, "high": 7},
    "cross": {"measure": "failures", "scale": 2, "offset": 10, "noise": 9, "low": 0, "high": 100},
}


def plan(**changes):
    fit = {"person": "run", "time": "time", "items": ITEMS, "ranges": RANGES, "trials": 300}
    fit |= changes.pop("fit", {})
    return minder.Study(**{"scenarios": "chores.toml", "settings": PLAIN, "fit": fit} | changes)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diaries")
    (folder / "chores.toml").write_text(CHORES)
    return folder


@pytest.fixture(autouse=True)
def at_home(home, monkeypatch):
    monkeypatch.chdir(home)


@pytest.fixture(scope="module")
def people(home):
    evenly = {"distribution": "uniform"}
    study = minder.Study(
        scenarios=str(home / "chores.toml"),
        settings=PLAIN,
        seeds=200,
        balanced=True,
        population={path: evenly | {"low": a, "high": b} for path, (a, b) in RANGES.items()},
        measures={"goals": {"measure": "goals"}},
        series={"measures": {}},
        sampling={"window": ["1d", "6d"], "missed": 0.25, "items": ITEMS},
    )
    return minder.study(study, workers=1, output=home / "people")


@pytest.fixture(scope="module")
def fitted(home, people):
    with contextlib.chdir(home):
        return minder.fit(plan(), people.folder / "samples.csv", workers=1, output=home / "fit")


def coverage(fit, people, parameter):
    rows = fit.frame("posterior").query("parameter == @parameter")
    truth = people.frame("runs")[parameter].to_numpy()[rows["person"].astype(int)]
    return np.mean((rows["low"] <= truth) & (truth <= rows["high"]))


@pytest.mark.parametrize("parameter", [BIAS, IDLE])
def test_nine_intervals_in_ten_hold_the_truth(fitted, people, parameter):
    assert fitted.people == 200
    assert 0.85 <= coverage(fitted, people, parameter) <= 0.95
