"""A found plan does not rest on a fact that will have worn off."""

import pytest

import minder

HEAT = {"takes": "1min", "sets": "hot", "wears_off": "5min"}


def outcome(actions, plan):
    scenario = minder.Scenario(
        duration="4h",
        defaults=False,
        actions={"heat": HEAT} | actions,
        plans={"dine": plan},
        generactivators={"hunger": {"on": "noon", "plan": "dine"}},
        script=[{"at": "1h", "event": "cue", "cue": "noon"}],
    )
    events = minder.run(scenario).trace.events()
    return [event["detail"] for event in events if event["kind"] in ("act", "reject")]


@pytest.mark.parametrize(("takes", "done"), [("4min", ["heat", "stew"]), ("5min", ["order"])])
def test_an_action_that_outlasts_what_it_needs_is_passed_over(takes, done):
    actions = {
        "stew": {"takes": takes, "needs": "hot", "sets": "fed"},
        "order": {"takes": "30min", "sets": "fed"},
    }
    assert outcome(actions, {"done": "fed"}) == done


@pytest.mark.parametrize(
    ("plan", "done"),
    [
        ({"done": ["hot", "chopped"]}, ["chop", "heat"]),
        ({"done": "fed"}, ["chop", "heat", "fry"]),
        ({"rules": [{"do": "fry"}]}, ["chop", "heat", "fry"]),
    ],
)
def test_what_wears_off_is_left_until_last(plan, done):
    actions = {
        "chop": {"takes": "10min", "sets": "chopped"},
        "fry": {"takes": "2min", "needs": ["hot", "chopped"], "sets": "fed"},
    }
    assert outcome(actions, plan) == done


def test_a_goal_that_nothing_lasts_long_enough_for_is_hopeless():
    actions = {"stew": {"takes": "10min", "needs": "hot", "sets": "fed"}}
    assert set(outcome(actions, {"done": "fed"})) == {"hopeless"}
