"""Wealth buys management's time, and deadlines are read."""

from itertools import pairwise

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import minder
from minder.spec.files import merged
from minder.spec.units import HOUR
from tests.lab import FREE, Life, cue, motive

BIDS = {"deliberative": {"order": "bids"}, "value": FREE | {"management_fee": 0.1}}


def hours(fee=0.1, architecture="cle", **rivals):
    """Each wants every hour of ten days."""
    keys = {"rate": "24/d", "regular": True, "plan": "toil", "expires": "2h"}
    scenario = minder.Scenario(
        duration="10d",
        defaults=False,
        concerns={name: keys | own for name, own in rivals.items()},
        plans={"toil": {"rules": [{"do": "toil"}]}},
        actions={"toil": {"takes": "1h"}},
    )
    settings = {"architecture.value.management_fee": fee} if architecture == "cle" else {}
    events = minder.Live(scenario, architecture, settings=settings).advance("10d")
    done = [event["subject"] for event in events if event["kind"] == "act"]
    return [done.count(name) for name in rivals]


def test_with_equal_importance_hours_rise_with_wealth():
    won = [hours(a={"capital": wealth}, b={"capital": 30})[0] for wealth in (0, 20, 45, 10_000)]
    assert all(fewer < more for fewer, more in pairwise(won))


def test_hours_rise_with_wealth_between_rivals_that_are_always_waiting():
    eager = {"rate": "200/d", "regular": False, "expires": None}
    won = [hours(a=eager | {"capital": w}, b=eager | {"capital": 30})[0] for w in (0, 30, 10_000)]
    assert won[0] + 10 < won[1] < won[2] - 10


def test_wealth_outweighs_a_small_difference_of_importance_unless_time_is_free():
    rivals = {"rich": {"capital": 10_000}, "poor": {"importance": 0.55}}
    rich, poor = hours(**rivals)
    assert rich > 5 * poor
    for rich, poor in (hours(fee=0, **rivals), hours(architecture="minder1", **rivals)):
        assert poor > 5 * rich


def test_a_dearer_hour_means_fewer_bought():
    rivals = {"rich": {"capital": 200}, "poor": {"importance": 0.55}}
    bought = [hours(fee, **rivals)[0] for fee in (0.1, 1, 10)]
    assert all(more > fewer for more, fewer in pairwise(bought))


@pytest.mark.parametrize("expires", [{}, {"expires": "40min"}])
def test_an_important_task_wins_however_rich_its_rival(expires):
    life = Life(
        BIDS,
        generactivators={
            "rich": motive("x", importance=0.6, capital=10_000, **expires),
            "task": motive("x", importance=0.8),
        },
        script=[cue("0h", "x")],
    )
    assert [event["subject"] for event in life.of("act")] == ["task", "rich"]
    (lost,) = life.of("outbid")
    assert (lost["subject"], lost["other"], lost["detail"]) == ("rich", "task", "offer")


def test_a_penniless_mind_still_eats_beside_a_rich_rival():
    glutton = {"rate": "48/d", "plan": "work", "capital": 10_000, "insistence": 0.6}
    scenario = minder.Scenario(
        duration="10d",
        concerns={"hunger": {"capital": 0}, "hobby": glutton},
        reinforcers={"wellbeing": {"enabled": False}},
    )
    events = minder.Live(scenario).advance("10d")
    assert sum(e["kind"] == "satisfy" and e["subject"] == "hunger" for e in events) >= 20


def test_time_is_paid_for_once_and_before_it_is_had():
    life = Life(
        merged(BIDS, {"value": {"management_fee": 60}}),
        generactivators={"a": motive("x", capital=100)},
        script=[cue("0h", "x")],
    )
    assert life.log("transfer", "expand", "act", show=["amount"])[1:] == [
        "1min transfer 12000000",
        "2min expand",
        "12min act",
    ]


def test_two_motivators_of_one_producer_each_pay_for_their_own_time():
    life = Life(
        {"value": FREE | {"management_fee": 60}},
        generactivators={"a": motive("x", capital=1000)},
        script=[cue("0h", "x", who="p"), cue("5min", "x", who="q", importance=0.7)],
    )
    assert life.state.balances["@processing"] == 24_000_000


def test_what_is_brief_and_offers_more_goes_ahead_of_a_deadline_that_can_wait():
    def first(minutes, allowed):
        return jobs((0, 45, allowed, 0.5), (0, minutes, 240, 0.7)).of("satisfy")[0]["subject"]

    assert [first(4, 120), first(20, 120), first(4, 50)] == ["job-1", "job-0", "job-0"]


def test_a_higher_offer_goes_first_if_the_earlier_deadline_keeps_an_hour_to_spare():
    def first(allowed):
        return jobs((0, 45, allowed, 0.5), (0, 60, 480, 0.7)).of("satisfy")[0]["subject"]

    assert [first(160), first(180)] == ["job-0", "job-1"]


def test_wealth_wins_hours_between_rivals_whose_deadlines_are_loose():
    eager = {"rate": "200/d", "regular": False, "expires": "8h"}
    rich, poor = hours(a=eager | {"capital": 10_000}, b=eager)
    assert rich > 3 * poor > 0


def test_trivial_messages_do_not_starve_a_report_that_is_slow_to_resume():
    events = list(minder.Live("interruptions").advance("2w"))
    fates = [e["kind"] for e in events if e.get("subject") == "report"]
    assert fates.count("satisfy") == fates.count("generate") >= 10
    assert sum(e["kind"] == "act" and e["subject"] == "message" for e in events) > 100


def test_what_was_learnt_and_cannot_pay_gets_no_time():
    life = Life(
        {
            "value": {"kind": "cle", "management_fee": 60},
            "selection": {"spread": 0, "fertility": 1},
        },
        generactivators={"a": motive("x", spreads=True)},
        cues={"room": {"rate": "24/d"}},
        actions={"toil": {"yields": "praise"}},
        reinforcers={"praise": {"on": "praise", "pays": 30}},
        script=[cue("3h", "x")],
    )
    assert life.of("reject", subject="a/room", detail="unaffordable")
    assert not life.of("act", subject="a/room")


def jobs(*given, architecture=BIDS):
    """Each is its arrival, length and allowance in minutes, and its importance."""
    names = [f"job-{index}" for index in range(len(given))]
    return Life(
        architecture,
        generactivators={
            name: motive(f"{name}-due", plan=name, importance=importance, insistence=0.9)
            | ({"expires": f"{allowed}min"} if allowed else {})
            for name, (_, _, allowed, importance) in zip(names, given, strict=True)
        },
        plans={name: {"rules": [{"do": name}]} for name in names},
        actions={name: {"takes": f"{job[1]}min"} for name, job in zip(names, given, strict=True)},
        script=[cue(f"{job[0]}min", f"{name}-due") for name, job in zip(names, given, strict=True)],
        duration="3d",
    )


@pytest.mark.parametrize("allowed", [480, None])
def test_a_small_job_with_a_near_deadline_goes_before_a_weightier_one_that_can_wait(allowed):
    life = jobs((0, 120, allowed, 0.6), (0, 2, 30, 0.5))
    assert [event["subject"] for event in life.of("satisfy")] == ["job-1", "job-0"]
    assert life.of("outbid")[0]["detail"] == "deadline"


def test_what_cannot_fit_is_given_up_before_any_work_on_it():
    assert jobs((0, 60, 30, 0.7)).log("reject", "act", "lapse", show=["detail"]) == [
        "1min reject late"
    ]
    assert jobs((0, 60, 80, 0.4), (0, 60, 90, 0.7)).log("reject", "act", "lapse") == [
        "1h 4min act job-1",
        "1h 5min reject job-0",
    ]


def test_what_has_no_deadline_is_not_starved_by_lower_offers_that_have():
    life = Life(
        BIDS,
        generactivators={"book": motive("x", plan="write", importance=0.7)},
        concerns={"mail": motive([], rate="1/11min", regular=True, expires="20min")},
        plans={"write": {"rules": [{"do": "write"}]}},
        actions={"write": {"takes": "1h"}},
        script=[cue("30min", "x")],
    )
    assert life.of("satisfy", subject="book")[0]["time"] < 5 * HOUR


def earliest_deadline_first_meets_all(given, thought):
    left = {index: job[1] + thought for index, job in enumerate(given)}
    for minute in range(5000):
        if ready := [index for index in left if given[index][0] <= minute]:
            index = min(ready, key=lambda i: given[i][0] + given[i][2])
            if minute + 1 > given[index][0] + given[index][2] - thought:
                return False
            left[index] -= 1
            left = {i: time for i, time in left.items() if time}
    return not left


job = st.tuples(st.integers(0, 120), st.integers(1, 60), st.integers(10, 300), st.floats(0.2, 0.79))


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.lists(job, min_size=2, max_size=7))
def test_deadlines_that_can_all_be_met_are(given):
    # Under the defaults a job's coming, deciding, return and expansion cost under five minutes.
    assume(earliest_deadline_first_meets_all(given, thought=5))
    usual = {"decide": "1min", "expand": "30s", "schedule": "20s", "switch": "30s"}
    whole = {"deliberative": usual, "meta": {"strategies": ["suppress", "norms", "hurry"]}}
    assert len(jobs(*given, architecture=merged(BIDS, whole)).of("satisfy")) == len(given)
