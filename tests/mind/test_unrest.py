"""What perturbs a mind, and the sleep that it costs."""

import pytest

import minder
from minder.spec.files import merged
from minder.spec.units import DAY, HOUR, MINUTE
from tests.lab import Life, cue, motive

FUTILITY = {"meta": {"futility": True, "strategies": []}}


def calling(succeeds, architecture=None, hours=("14h", "16h"), **tables):
    """It tries every quarter of an hour, each evening."""
    return Life(
        merged(FUTILITY, architecture or {}),
        concerns={"call": motive([], rate="8/d", regular=True, hours=list(hours))},
        actions={"toil": {"takes": "1min", "succeeds": succeeds}},
        day={"awake": "16h"},
        **tables,
    )


def test_plans_that_keep_failing_perturb_and_those_that_succeed_do_not():
    assert calling(0).log("perturbance") == ["15h 22min 30s perturbance call"]
    assert not calling(1).of("perturbance")
    assert not calling(0, {"meta": {"futility": False}}).of("perturbance")


def test_a_topic_that_keeps_slipping_past_suppression_perturbs():
    script = [{"at": "0d", "event": "suppress", "who": "call", "lasts": "1d"}]
    assert calling(1, {"filter": {"suppression_gain": 0}}, script=script).of("perturbance")


def test_a_commitment_that_is_only_postponed_is_no_return():
    life = Life(
        FUTILITY,
        generactivators={f"g{n}": motive("x", about="home") for n in range(8)},
        script=[cue("0d", "x")],
    )
    assert life.of("postpone") and not life.of("perturbance")


def married(*script, architecture="cle", duration="100d"):
    scenario = minder.Scenario(
        duration=duration, figures={"robin": {"contact": "6/d"}}, script=list(script)
    )
    return minder.run(scenario, architecture).trace


def test_a_happy_marriage_neither_perturbs_nor_delays_sleep():
    trace = married()
    assert (trace.measure("perturbances"), trace.measure("sleep_delay")) == (0, 0)


@pytest.mark.parametrize(
    ("event", "topic"),
    [
        ({"event": "absence", "who": "robin", "lasts": "90d"}, "robin"),
        ({"event": "change", "who": "robin", "responds": 0, "contact": "0/d"}, "robin"),
        (
            {"event": "threat", "about": "exam", "due": "7d 3h", "amount": 50, "comes": False},
            "exam",
        ),
    ],
)
def test_absence_silence_and_worry_perturb(event, topic):
    trace = married({"at": "120d", **event}, duration="150d")
    assert trace.measure("perturbances", about=topic, start="120d") > 0


def test_a_perturbed_mind_lies_awake_and_wakes_by_the_clock():
    life = calling(0, duration="25h")
    (bedtime,), (sleep,), (wake,) = (life.of(kind) for kind in ("bedtime", "sleep", "wake"))
    assert (bedtime["time"], wake["time"]) == (16 * HOUR, DAY)
    # Seven returns, a quarter of an hour apart, have faded to 5.3 by bedtime.
    assert sleep["time"] - bedtime["time"] == sleep["value"]
    assert sleep["value"] / MINUTE == pytest.approx(15 * 5.3**0.5, abs=0.2)


@pytest.mark.parametrize(
    "life",
    [
        lambda: calling(1),
        lambda: calling(0, hours=("0h", "2h")),
        lambda: calling(0, {"meta": {"restlessness": "0s"}}),
        lambda: calling(0, {"meta": {"enabled": False}}),
    ],
)
def test_a_mind_that_is_calm_by_bedtime_sleeps_on_time(life):
    assert life().log("sleep", show=["value"]) == ["16h sleep 0"]


def test_thoughts_that_come_in_bed_put_sleep_further_off():
    usual, later = (
        calling(0, script=script)
        for script in ([], [cue("16h 20min", "call", every="5min", times=3)])
    )
    assert later.of("surface")[-1]["time"] == 16 * HOUR + 30 * MINUTE
    assert later.of("sleep")[0]["time"] > usual.of("sleep")[0]["time"]


def test_a_sleepless_night_still_ends_in_the_morning():
    life = calling(0, {"meta": {"restlessness": "1d"}}, duration="2d 1h")
    turns = [(event["kind"], event["time"]) for event in life.of("sleep", "wake")]
    assert turns == [("sleep", DAY - 1), ("wake", DAY), ("sleep", 2 * DAY - 1), ("wake", 2 * DAY)]


def test_the_world_is_the_same_however_late_the_mind_sleeps():
    def world(trace):
        kinds = ("cue", "bedtime", "wake", "script")
        events = (e for e in trace.events() if e["layer"] == "world" and e["kind"] in kinds)
        return [(e["time"], e["kind"], e.get("subject")) for e in events]

    loss = {"at": "90d", "event": "loss", "who": "robin"}
    grieving, reflexes = (married(loss, architecture=name) for name in ("cle", "reactive"))
    assert grieving.measure("sleep_delay", start="90d") > 0 == reflexes.measure("sleep_delay")
    assert world(grieving) == world(reflexes)
    assert {event["layer"] for event in grieving.events(kind="sleep")} == {"reactive"}
