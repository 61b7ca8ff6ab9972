"""A grown mind carries the plans that it has found, and what it has learnt of its strategies."""

import pytest

import minder
from minder.spec.files import merged
from tests.lab import cue, motive

KITCHEN = {
    "defaults": False,
    "duration": "1d",
    "day": {"awake": "24h"},
    "actions": {
        "earn": {"takes": "30min", "sets": "money"},
        "buy": {"needs": "money", "sets": "stove", "clears": "money"},
        "cook": {"needs": "stove", "clears": "stove", "yields": "food"},
    },
    "plans": {"job": {"rules": [{"do": "cook"}]}},
    "generactivators": {"a": motive("x")},
    "reinforcers": {"food": {"on": "food", "pays": 1}},
    "script": [cue("1h", "x", every="2h", times=5)],
}
QUICK = minder.Architecture(reactive={"practice": 3})


def kitchen(**changes):
    return minder.Scenario(**merged(KITCHEN, changes))


def details(trace, kind):
    return [event["detail"] for event in trace.events(kind=kind)]


@pytest.fixture(scope="module")
def cook():
    return minder.run(kitchen(), QUICK, detail="measures").learnt


def test_a_found_plan_is_loaded_with_its_means_its_wealth_and_its_habit(cook):
    before = minder.Live(kitchen(), QUICK)
    before.advance("1d")
    after = minder.Live(kitchen(), QUICK, learnt=cook.save("cook.json"))
    assert after.state().to_dict()["graph"] == before.state().to_dict()["graph"]
    assert after.state().balances["a.job~1"] == before.state().balances["a.job~1"] > 0
    assert after.learnt().minds == cook.minds
    trace = minder.run(kitchen(), QUICK, learnt=cook).trace
    assert details(trace, "habit") == ["job~1"] * 5 and not details(trace, "imagine")
    assert details(trace, "act") == ["earn", "buy", "cook"] * 5


def test_the_next_plan_to_be_found_has_the_next_number(cook):
    actions = {"earn": {"needs": "hired"}, "apply": {"sets": "hired"}, "build": {"sets": "stove"}}
    trace = minder.run(kitchen(actions=actions), QUICK, learnt=cook).trace
    assert details(trace, "devise") == ["build, cook"] and details(trace, "expand")[0] == "job~2"


def test_a_plan_about_a_topic_is_loaded_for_that_topic():
    tables = {
        "actions": {"wash": {"sets": "topic.clean"}},
        "generactivators": {"a": {"about": "topic"}},
        "script": [cue("1h", "x", who="p")],
        "figures": {"p": {"contact": "0/d"}},
    }
    tables["actions"]["cook"] = {"needs": "topic.clean", "clears": "topic.clean"}
    learnt = minder.run(kitchen(**tables), detail="measures").learnt
    trace = minder.run(kitchen(**tables), learnt=learnt).trace
    assert details(trace, "act") == ["wash", "cook"] and not details(trace, "devise")


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        (
            {"earn": {"enabled": False}, "beg": {"sets": "money"}},
            "this run lacks the action 'earn'",
        ),
        ({"earn": {"sets": []}, "beg": {"sets": "money"}}, "do not bring about 'money' in time"),
        ({"earn": {"clears": "money"}}, "undoes what a later one needs"),
    ],
)
def test_a_plan_whose_actions_no_longer_fit_is_refused_by_name(cook, actions, cause):
    with pytest.raises(minder.InputError, match=rf"'job~1' \(earn, buy, cook\), and .*{cause}"):
        minder.Live(kitchen(actions=actions), QUICK, learnt=cook)


def test_so_is_one_whose_goal_has_gone(cook):
    with pytest.raises(minder.InputError, match="no plan 'job' with that goal"):
        minder.Live(kitchen(plans={"job": {"rules": [{"do": "earn"}]}}), QUICK, learnt=cook)


def test_time_bought_for_a_step_under_way_is_not_carried():
    live = minder.Live(kitchen(generactivators={"a": {"capital": 50}}), QUICK)
    live.advance("1h 20min")

    def first_payment(events):
        return next(e for e in events if e["kind"] == "transfer" and e["detail"] == "management")

    heir = minder.Live(kitchen(), QUICK, learnt=live.learnt())
    assert heir.state().balances["a"] == live.state().balances["a"]
    # Its share for coming before management, 30s to expand, 1min to decide and 30min to earn.
    assert first_payment(heir.advance("2h"))["amount"] == pytest.approx(57_500, abs=100)


def test_what_is_expected_of_each_strategy_is_carried(monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})

    class Sigh(minder.Strategy):
        def apply(self, state, now):
            pass

    def worried(rate, learnt=None):
        life = kitchen(
            generactivators={"a": {"insistence": 0.8, "importance": 0.1}},
            script=[cue("0h", "x", every="10min", times=40)],
        )
        mind = minder.Architecture(
            reactive={"persistence": 1, "recurrence": "3min"},
            meta={"strategies": [Sigh, "suppress"], "learning_rate": rate},
        )
        result = minder.run(life, mind, learnt=learnt)
        kinds = [event["kind"] for event in result.trace.events()]
        return next(kind for kind in kinds if kind in ("strategy", "suppress")), result.learnt

    first, learnt = worried(0.1)
    assert (first, worried(0.1, learnt)[0], worried(0, learnt)[0]) == (
        "strategy", "suppress", "strategy",
    )  # fmt: skip
