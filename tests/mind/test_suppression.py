"""Suppression takes effort, leaks, fails under load, and leaves a watch behind."""

import pytest

import minder
from minder.spec.files import merged
from minder.spec.units import HOUR, MINUTE
from tests.lab import Life, cue, motive

WEGNER = {
    "filter": {"kind": "topics", "suppression_gain": 1.2},
    "meta": {"strategies": [], "leak": 2.4, "effort": "20s", "watch": 0.5},
}
LOAD = [cue("0d", "reminder")]


def ask(at="0d", lasts="5d", who="bear"):
    return {"at": at, "event": "suppress", "who": who, "lasts": lasts}


def bear(script, architecture=None, duration="5d"):
    """An idle thought every half hour, and a weighty job that never ends."""
    idle = motive([], rate="48/d", regular=True, importance=0.1, expires="20min")
    return Life(
        merged(WEGNER, architecture or {}),
        duration=duration,
        concerns={"bear": idle, "wolf": idle},
        generactivators={"job": motive("reminder", plan="slog", importance=0.7)},
        plans={"slog": {"rules": [{"do": "toil", "then": "continue"}]}},
        script=script,
    )


def thoughts(life, start=0, end=2**61, of="bear"):
    return sum(start <= event["time"] < end for event in life.of("surface", subject=of))


@pytest.mark.parametrize("kind", ["topics", "threshold", "ratchet"])
@pytest.mark.parametrize(("gain", "left"), [(0.6, 0.75), (1.2, 0.5), (2.4, 0), (10, 0)])
def test_the_share_that_slips_by_falls_with_the_gain_under_any_filter(kind, gain, left):
    life = bear([ask()], {"filter": {"kind": kind, "suppression_gain": gain}})
    assert thoughts(life, end=120 * HOUR) / 240 == pytest.approx(left, abs=0.09 if left else 0)


def test_a_thought_that_was_already_waiting_has_the_same_chance():
    life = Life(
        merged(WEGNER, {"meta": {"watch": 0}}),
        duration="200h",
        concerns={"bear": motive([], rate="24/d", regular=True, insistence=0.2, urgency=0.3)},
        script=[ask("35min", "10min") | {"every": "1h", "times": 200}],
    )
    during = [e for e in life.of("surface") if e["time"] % HOUR < 45 * MINUTE]
    assert len(during) / 200 == pytest.approx(0.5, abs=0.12)


def test_it_holds_back_no_other_topic():
    assert thoughts(bear([ask()]), of="wolf") == 240


def test_each_thought_that_is_caught_takes_management_time():
    def done(effort):
        firm = {"filter": {"suppression_gain": 10}, "meta": {"effort": effort}}
        life = Life(
            merged(WEGNER, firm),
            generactivators={"job": motive("x"), "bear": motive("y")},
            script=[ask(), cue("0d", "x"), cue("5min", "y")],
        )
        return life.log("catch", "preempt", "satisfy")

    assert done("20s") == ["5min catch bear", "5min preempt job", "12min 20s satisfy job"]
    assert done("0s") == ["12min satisfy job"]


def test_under_load_thoughts_rise_which_takes_both_the_effort_and_the_watch():
    assert thoughts(bear(LOAD)) == 240
    assert thoughts(bear([*LOAD, ask()])) > 360
    assert thoughts(bear([*LOAD, ask()], {"meta": {"watch": 0}})) == 240
    assert thoughts(bear([*LOAD, ask()], {"meta": {"effort": "0s"}})) < 150


def test_a_great_enough_gain_bars_the_topic_even_under_load():
    assert thoughts(bear([*LOAD, ask(lasts="6d")], {"filter": {"suppression_gain": 10}})) == 0


def test_the_watch_outlasts_the_effort_and_then_fades():
    life = bear([ask(lasts="1d")], {"meta": {"watch": 1, "watch_lingers": "2h"}}, "3d")
    primed = [event["time"] / HOUR for event in life.of("prime")]
    assert len(primed) > 3 and min(primed) > 24 and max(primed) < 35
    assert {life.events[event["cause"]]["kind"] for event in life.of("prime")} == {"suppress"}


def test_each_topic_is_let_go_at_its_own_time():
    script = [ask(lasts="2d"), ask("1h", "50min", "wolf")]
    life = bear(script, {"filter": {"suppression_gain": 10}}, "3d")
    assert life.log("release") == ["1h 50min release wolf", "2d release bear"]
    assert life.of("surface", subject="wolf")[2]["time"] == 110 * MINUTE


def nagged(*script, **settings):
    nag = {"rate": "24/d", "plan": "reflect", "insistence": 0.7, "importance": 0.1}
    scenario = minder.Scenario(duration="21d", concerns={"nag": nag}, script=list(script))
    return minder.run(scenario, settings=settings).trace


def test_life_goes_on_through_weeks_of_it_and_most_thoughts_still_come():
    free, told = nagged(), nagged(ask(lasts="21d", who="nag"))
    left = told.measure("surfacings", subject="nag") / free.measure("surfacings", subject="nag")
    assert 0.45 < left < 0.8
    assert told.measure("goals") > 0.9 * free.measure("goals")


@pytest.mark.parametrize("kind", ["topics", "threshold"])
def test_why_tells_of_a_slip(kind):
    trace = nagged(ask(lasts="21d", who="nag"), **{"architecture.filter.kind": kind})
    slip = next(e for e in trace.events(kind="judge") if e.get("detail") == "slipped")
    assert "has slipped past suppression" in str(minder.why(trace, slip["id"]))


def test_a_mind_that_suppresses_one_thought_still_answers_a_friend():
    def answered(*script):
        scenario = minder.Scenario(
            duration="20d",
            minds={"ada": {}, "ben": {}},
            figures={"ada": {}, "ben": {}},
            script=list(script),
        )
        return minder.run(scenario).trace.of("ada").measure("satisfactions", subject="seek")

    assert answered(ask(lasts="20d", who="leisure") | {"mind": "ben"}) > 0.8 * answered() > 0
