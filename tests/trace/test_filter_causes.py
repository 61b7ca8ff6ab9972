"""`why` tells of any filter, and the story of any strategy, from the trace alone."""

import json
from math import inf

import pytest

import minder
from minder.mind.attention.filters import Ratchet
from minder.spec.units import HOUR, MINUTE
from minder.trace.explain.regime import Regime, regime_at
from tests.lab import Life, cue, motive
from tests.recording import recorded


class Curfew(minder.Filter):
    """It bars everything until 3h, and then asks 0.1 more than the mind does."""

    def threshold(self, motivator, now):
        return inf if now < 3 * HOUR else self.attention.level + 0.1

    def look_again(self, motivator, now):
        return 3 * HOUR - now if now < 3 * HOUR else None


def explained(filter, ending, script, day=None, **motives):
    life = Life({"filter": filter}, generactivators=motives, script=script, **(day or {}))
    # The class is of no use to a reader: only its name is stored.
    trace = recorded(life.events, architecture={"filter": {"kind": "anyone's"}}, rows_at_once=7)
    return minder.why(trace, life.of(ending, subject="a")[0]["id"])


def test_a_surfacing_has_the_threshold_that_the_filter_asked():
    why = explained({"kind": Curfew}, "surface", [cue("1h", "x")], a=motive("x", insistence=0.5))
    assert why.passage.threshold_terms == {"base": 0.25, "filter": 0.1}
    assert str(why).partition("Why it surfaced\n")[2].splitlines()[:3] == [
        "  Its insistence of 0.50 beat the threshold of 0.35 (base 0.25 + filter 0.10).",
        "  It had waited 2h held back by the filter.",
        "  The filter had barred it, and then let it through.",
    ]


def test_one_that_is_barred_is_not_said_to_have_found_management_full():
    a = motive("x", insistence=0.9, expires="1h")
    why = explained({"kind": Curfew}, "lapse", [cue("1h", "x")], a=a)
    assert (why.passage.wait.below, why.passage.wait.full) == (HOUR, 0)
    assert "answer for it was a bar, when the mind's threshold was 0.25 (at 1h, ev" in str(why)
    assert json.loads(json.dumps(why.to_dict()))["passage"]["judgement"]["threshold"] is None


def test_a_threshold_below_the_minds_is_a_term_that_is_taken_away():
    filter = {"kind": "topics", "thresholds": {"a": 0.05}}
    why = explained(filter, "surface", [cue("1h", "x")], a=motive("x", insistence=0.1))
    assert "of 0.10 beat the threshold of 0.05 (base 0.25 - filter 0.20)." in str(why)


def test_the_filter_sleep_and_a_full_management_are_told_apart():
    crowd = {name: motive("y", insistence=0.9) for name in "bcd"}
    why = explained(
        {"kind": Curfew},
        "lapse",
        [cue("1h", "x"), cue("4h", "y")],
        {"day": {"awake": "16h"}},
        a=motive("x", insistence=0.3, expires="17h"),
        **crowd,
    )
    wait = why.passage.wait
    # The third is decided on, and postponed, after three minutes.
    assert (wait.asleep, wait.full, wait.below) == (2 * HOUR, 3 * MINUTE, 15 * HOUR - 3 * MINUTE)
    assert "14h 57min held back by the filter, 2h while the mind slept and 3min while" in str(why)


def test_a_fork_can_change_the_kind_and_the_capacity():
    forks = [
        {"at": 10, "settings": {"architecture.filter.notch": 1, "architecture.filter": "ratchet"}},
        {"at": 20, "settings": {"architecture.deliberative.capacity": 5}},
        {"at": 30, "settings": {"architecture.filter": {"enabled": False}}},
    ]
    header = recorded([], forks=forks, architecture={"filter": {"urgency": False}}).header
    assert [regime_at(header, time) for time in (9, 10, 20, 30)] == [
        Regime(enabled=True, urgency=False, asks=False, capacity=3),
        Regime(enabled=True, urgency=False, asks=True, capacity=3),
        Regime(enabled=True, urgency=False, asks=True, capacity=5),
        Regime(enabled=False, urgency=True, asks=False, capacity=5),
    ]


def test_every_surfacing_under_a_ratchet_met_the_threshold_that_it_had():
    met = {}

    class Spy(Ratchet):
        def surfaced(self, motivator, now):
            met[motivator.id, now] = self.threshold(motivator, now)
            super().surfaced(motivator, now)

    trace = minder.run(minder.Scenario(duration="2d"), minder.Architecture(filter=Spy)).trace
    surfacings = list(trace.events(kind="surface"))
    assert len(surfacings) > 20
    for event in surfacings:
        passage = minder.why(trace, event["id"]).passage
        assert passage.threshold == pytest.approx(met[event["motivator"], event["time"]])


def test_a_users_strategy_is_narrated_and_is_in_the_story():
    class Shrug(minder.Strategy):
        def apply(self, state, now):
            self.levers.reappraise(state.topic, 0.5)

    worry = {"about": "figure", "rate": "30/d", "plan": "reflect", "insistence": 0.9}
    scenario = minder.Scenario(
        duration="2d", figures={"robin": {}}, concerns={"worry": worry | {"importance": 0.01}}
    )
    result = minder.run(scenario, minder.Architecture(meta={"strategies": [Shrug]}))
    why = minder.why(result.trace, next(result.trace.events(kind="reappraise"))["id"])
    assert [event["text"] for event in why.chain[-2:]] == [
        "meta-management tries the strategy Shrug against a perturbance (robin)",
        "meta-management reappraises robin, as 0.5 times as weighty",
    ]
    story = [line.text for line in result.account.story]
    assert story.count("Meta-management tries Shrug against thoughts of robin.") == 1
    assert story.count("Meta-management reappraises how much robin matters.") == 1
