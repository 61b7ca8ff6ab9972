"""A bodily need that goes unmet builds up until it breaks through."""

from itertools import pairwise

import pytest

import minder
from minder.spec.units import DAY, HOUR
from tests.lab import Life, motive


def thirsty(bodily=True, architecture=None):
    need = motive([], rate="4/d", regular=True, expires="1h", bodily=bodily)
    shut = {"filter": {"threshold": 3}} | (architecture or {})
    return Life(shut, concerns={"thirst": need}, duration="30h")


def test_each_miss_adds_to_the_next_until_the_need_is_met():
    life = thirsty()
    assert [event["value"] for event in life.of("generate")] == [0.5, 1.5, 3.5, 0.5, 1.5]
    assert life.log("adopt", show=["value"]) == ["15h 1min adopt 3.5"]


def test_it_takes_a_bodily_need_and_has_a_switch():
    assert not thirsty(bodily=False).of("surface")
    assert not thirsty(architecture={"reactive": {"deprivation": 0}}).of("surface")


@pytest.mark.parametrize("architecture", ["cle", "minder1"])
@pytest.mark.parametrize("importance", [0.9, 1])
def test_a_task_of_days_leaves_no_day_without_food_and_keeps_all_else_out(architecture, importance):
    task = {"at": "0d", "event": "task", "importance": importance, "lasts": "8d"}
    trace = minder.run(minder.Scenario(duration="8d", script=[task]), architecture).trace
    meals = [e["time"] for e in trace.events(kind="satisfy") if e["subject"] == "hunger"]
    assert max(b - a for a, b in pairwise([0, *meals, 8 * DAY])) < 24 * HOUR
    assert trace.measure("satisfactions", subject="leisure") == 0
