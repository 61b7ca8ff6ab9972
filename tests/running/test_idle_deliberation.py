"""What is idle, and what is not, once management bids and plans."""

import pytest

import minder
from minder.spec.files import merged
from tests.lab import cue, motive

BARE = {
    "defaults": False,
    "duration": "1d",
    "plans": {"job": {"rules": [{"do": "toil"}]}, "spare": {"rules": [{"do": "sigh"}]}},
    "actions": {"toil": {}, "sigh": {}},
    "generactivators": {"a": motive("x"), "b": motive("x")},
    "script": [cue("1h", "x", every="1h", times=8)],
}
STOVE = {"actions": {"toil": {"needs": "stove", "clears": "stove"}, "build": {"sets": "stove"}}}
RIVALS = {
    "generactivators": {"a": {"importance": 0.7}, "b": {"importance": 0.3, "expires": "9min"}}
}


class Sigher(minder.Planner):
    def plan(self, motivator, prospect):
        return ["sigh", "toil"] if motivator.name == "a" else "spare"


@pytest.fixture(autouse=True)
def _nothing_registered(monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})


def events(tables, mind, settings):
    scenario = minder.Scenario(**merged(BARE, tables))
    return list(minder.Live(scenario, minder.Architecture(**mind), settings=settings).advance("1d"))


@pytest.mark.parametrize(
    ("tables", "mind", "key", "value"),
    [
        ({}, {"deliberative": {"planner": Sigher}}, "scenario.actions.sigh.takes", "1min"),
        ({}, {"deliberative": {"planner": Sigher}}, "scenario.plans.spare.done", "not busy"),
        (STOVE, {}, "scenario.actions.build.takes", "1min"),
        (
            merged(
                STOVE,
                {
                    "actions": {"toil": {"yields": "food"}},
                    "reinforcers": {"food": {"on": "food", "pays": 1}},
                },
            ),
            {},
            "architecture.reactive.practice",
            2,
        ),
        (RIVALS, {"meta": {"enabled": False}}, "architecture.meta.important", 0.6),
        (RIVALS, {}, "architecture.deliberative.order.patience", "0d"),
    ],
)
def test_these_are_accepted_and_change_the_events(tables, mind, key, value):
    assert events(tables, mind, {key: value}) != events(tables, mind, {})


@pytest.mark.parametrize(
    ("tables", "mind", "key", "value"),
    [
        ({}, {}, "scenario.actions.sigh.takes", "1min"),
        (STOVE, {"deliberative": {"planner": "look-up"}}, "scenario.actions.build.takes", "1min"),
        ({}, {}, "architecture.deliberative.order.patience", "0d"),
        ({}, {}, "architecture.selection.plans", 1),
        ({}, {"deliberative": {"unlimited": True}}, "architecture.deliberative.order.weight", 1),
        ({}, {"deliberative": {"unlimited": True}}, "architecture.meta.strategies.hurry.pace", 0.5),
        ({}, {"deliberative": {"order": {"weight": 0}}}, "architecture.value.reserve", "1h"),
        ({}, {"meta": {"strategies": ["hurry"]}}, "architecture.meta.learning_rate", 0.5),
    ],
)
def test_these_are_refused(tables, mind, key, value):
    with pytest.raises(minder.InputError, match="can have no effect"):
        events(tables, mind, {key: value})
