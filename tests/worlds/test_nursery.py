from itertools import pairwise
from math import dist, inf

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

import minder
from minder.spec.units import HOUR, MINUTE, SECOND
from minder.worlds.nursery.geometry import (
    Box,
    until_barrier,
    until_caught,
    until_circle,
    until_edge,
)

MOTIVES = ("save", "recharge", "build", "enclose", "dismiss", "patrol", "wander")
EXACT = minder.Architecture(value={"kind": "fixed"}, reactive={"noise": 0})


def nursery(only=MOTIVES, **tables):
    idle = {name: {"enabled": False} for name in MOTIVES if name not in only}
    return minder.Scenario(world="nursery", generactivators=idle, **tables)


def events_of(scenario, architecture=EXACT, seed=0):
    return list(minder.Live(scenario, architecture, seed=seed).advance(f"{scenario.duration}ms"))


def of(events, kind, **labels):
    return [e for e in events if e["kind"] == kind and labels.items() <= e.items()]


def place(moves, time):
    move = [move for move in moves if move["time"] <= time][-1]
    seconds = (time - move["time"]) / SECOND
    return move["x"] + move["vx"] * seconds, move["y"] + move["vy"] * seconds


def test_meetings_are_worked_out_exactly():
    box = Box(2, 0, 4, 2)
    assert [until_edge(box, x, 1, 0.5, 0) for x in (0, 3, 5)] == [4, 2, inf]
    assert until_edge(box, 0, 3, 1, 0) == inf
    fence = [Box(3, 0, 3, 2)]
    assert until_barrier(fence, 0, 1, 1, 0) == pytest.approx(2.99)
    assert until_barrier(fence, 0, 1, 1, 1) == until_barrier(fence, 0, 1, -1, 0) == inf
    assert until_circle(-10, 3, 2, 0, 5, inside=False) == 3
    assert until_circle(0, 3, 2, 0, 5, inside=True) == 2
    assert until_circle(-10, 6, 2, 0, 5, inside=False) == inf
    assert until_caught(4, 0, 0, 3, 5) == 1


@settings(max_examples=4)
@given(st.integers(0, 10**6), st.floats(0.1, 8))
def test_a_closed_pen_holds_its_minibots_and_an_open_one_does_not(seed, speed):
    def corners(**floor):
        lively = {"count": 6, "speed": speed, "charge": "30d"}
        events = events_of(nursery((), duration="1d", minibots=lively, floor=floor), seed=seed)
        return [(e["x"], e["y"]) for e in of(events, "move", detail="minibot")]

    assert max(Box(38, 62, 62, 80).gap(*corner) for corner in corners(built=True)) < 0
    loose = corners(ditches=[])
    assert max(Box(38, 62, 62, 80).gap(*corner) for corner in loose) > 0
    assert max(Box(0, 0, 100, 80).gap(*corner) for corner in loose) < 0


def test_untended_minibots_fall_at_the_edge_of_a_ditch_or_run_down():
    events = events_of(nursery((), duration="2d", minibots={"count": 30, "speed": 0.3}))
    fallen, dead = (of(events, "note", subject=fate) for fate in ("fallen", "dead"))
    assert len(fallen) + len(dead) == 30
    assert min(len(fallen), len(dead)) > 3
    for move in of(events, "move", detail="fallen"):
        gaps = [
            Box(*ditch).gap(move["x"], move["y"]) for ditch in ([0, 0, 4, 50], [96, 0, 100, 50])
        ]
        assert -1e-4 < min(gaps) <= 0
    assert all(18 * HOUR <= death["time"] <= 36 * HOUR for death in dead)
    assert of(events, "note", subject="survival")[-1]["value"] == 0


def test_a_recharge_is_a_walk_a_lift_and_ten_minutes_at_the_charger():
    scenario = nursery(("recharge",), duration="1d", minibots={"count": 1}, floor={"built": True})
    events = events_of(scenario)
    (flat, *_), (done, *_) = of(events, "cue", subject="flat"), of(events, "satisfy")
    acts = [e for e in of(events, "act") if e["time"] <= done["time"]]
    assert [act["detail"] for act in acts] == ["fetch", "charge"]
    assert 10 * MINUTE < acts[1]["value"] < 12 * MINUTE
    assert done["time"] - flat["time"] == 90 * SECOND + acts[0]["value"] + acts[1]["value"]
    assert place(of(events, "move", subject="minibot-1"), done["time"]) == pytest.approx((50, 70))


def test_the_cue_to_recharge_grows_more_salient_as_charge_falls():
    watcher = nursery((), duration="2d", minibots={"count": 1}, floor={"built": True})
    saliences = [e.get("value", 1) for e in of(events_of(watcher), "cue", subject="flat")]
    assert saliences == sorted(saliences)
    assert set(saliences) == {0.6, 0.8, 1}


def test_the_minder_builds_the_pen_fills_it_and_dismisses_the_dead():
    motives = [name for name in MOTIVES if name != "recharge"]
    live = minder.Live(nursery(motives, duration="2d", minibots={"count": 5}), EXACT)
    assert len(of(list(live.advance("12h")), "act", detail="place-fence")) == 3
    floor = live.world().floor
    assert all(map(floor.is_penned, floor.minibots.values()))
    live.advance("2d")
    assert {minibot.fate for minibot in floor.minibots.values()} == {"dismissed"}


def test_beliefs_change_only_in_sight_and_so_go_stale():
    script = [{"at": "1s", "event": "fall", "who": "minibot-1"}]
    tables = {"duration": "12h", "floor": {"built": True}, "script": script}
    assert not of(events_of(nursery((), **tables)), "belief", subject="fallen")
    events = events_of(nursery(("patrol",), **tables))
    (seen,) = of(events, "belief", subject="fallen")
    places = (place(of(events, "move", subject=n), seen["time"]) for n in ("minder", "minibot-1"))
    assert seen["time"] > MINUTE
    assert dist(*places) == pytest.approx(25, abs=0.001)


def test_a_minibot_that_is_not_where_it_was_last_seen_is_missed():
    scenario = nursery(duration="1d", minibots={"count": 25, "speed": 1}, minder={"sight": 8})
    events = events_of(scenario, minder.Architecture(deliberative={"expand": "30min"}))
    assert max(note["value"] for note in of(events, "note", subject="staleness")) > 8
    assert of(events, "belief", subject="missing", value=1.0)


@settings(max_examples=6)
@given(
    seed=st.integers(0, 10**6),
    architecture=st.sampled_from(["cle", "reactive", "simon", "oatley-johnson-laird", "frijda"]),
    minders=st.integers(1, 2),
    speed=st.floats(0.1, 4),
)
def test_nothing_jumps_and_a_minder_holds_one_thing(seed, architecture, minders, speed):
    scenario = nursery(
        duration="10h",
        minibots={"count": 12, "speed": speed, "charge": "6h"},
        minds={name: {} for name in "ab"[:minders]},
        floor={"ditches": [[0, 0, 4, 50], [45, 25, 55, 35]]},
    )
    live = minder.Live(scenario, architecture, seed=seed)
    events = list(live.advance("10h"))
    for name in "ab"[:minders]:
        moves, held = of(events, "move", subject=name), set()
        for move, following in pairwise(moves):
            assert place([move], following["time"]) == pytest.approx(
                (following["x"], following["y"])
            )
            assert dist((0, 0), (move["vx"], move["vy"])) <= 10 / 60 + 1e-6
        for belief in of(events, "belief", subject="held", agent=name):
            (held.add if belief["value"] else held.remove)(belief["about"])
            assert len(held) <= 1
    fates = [minibot.fate for minibot in live.world().floor.minibots.values()]
    assert of(events, "note", subject="survival")[-1]["value"] == pytest.approx(
        fates.count(None) / 12
    )


def test_two_minders_save_more_than_one():
    def survival(*names):
        scenario = nursery(
            duration="2d", minibots={"count": 30, "charge": "7h"}, minds={n: {} for n in names}
        )
        return minder.run(scenario, "reactive", detail="measures").measures["survival"]

    assert survival("a", "b") > survival("a") + 0.2


def test_a_quiet_nursery_costs_no_events():
    still = {"count": 3, "speed": 0.01, "turns": "1000y", "charge": "1000y"}
    rarely = {"rounds": "1000y", "idles": "1000y"}
    scenario = nursery((), duration="1d", minibots=still, minder=rarely, floor={"ditches": []})
    assert len([e for e in events_of(scenario) if e["time"]]) < 10


def test_newcomers_arrive_and_the_threshold_follows():
    script = [{"at": "1d", "event": "arrive", "count": 25}]
    scenario = nursery(duration="30h", minibots={"count": 2}, script=script)
    trace = minder.run(scenario, "minder1").trace
    assert len(list(trace.events(kind="meet"))) == 27
    before, after = (
        trace.measure("threshold", start=a, until=b) for a, b in (("18h", "1d"), ("1d", "30h"))
    )
    assert after > before + 0.1
    assert minder.verify(trace)


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"floor": {"charger": [2, 2]}}, "floor.charger: touches a ditch"),
        ({"floor": {"width": 50}}, "floor.ditches.1: is outside the floor of 50 by 80"),
        ({"floor": {"pen": [60, 60, 40, 80]}}, "floor.pen: east must be"),
        ({"minibots": {"speed": 20}}, "minder.speed: must be above"),
        ({"minibots": {"count": 2001}}, "minibots.count: must be less than or equal to 2000"),
        ({"script": [{"at": "1h", "event": "fall", "who": "minibot-21"}]}, "did you mean"),
        ({"script": [{"at": "1h", "event": "loss", "who": "minibot-1"}]}, "unknown value 'loss'"),
        ({"actions": {"juggle": {}}}, "unknown action of this world 'juggle'"),
        ({"plans": {"save": {"done": "figure.safe"}}}, "unknown fact about a figure 'safe'"),
    ],
)
def test_a_nursery_that_cannot_be_is_refused(tables, message, tmp_path):
    (tmp_path / "n.toml").write_text(tomli_w.dumps({"extends": "nursery", **tables}))
    with pytest.raises(minder.InputError, match=f"n.toml: .*{message}"):
        minder.check("n.toml")


def test_one_body_cannot_follow_every_plan_at_once():
    with pytest.raises(minder.InputError, match="one body can follow only one"):
        minder.run("nursery", settings={"architecture.deliberative.unlimited": True})


def test_an_added_action_that_changes_facts_is_done_on_the_spot():
    tables = {
        "duration": "1d",
        "minibots": {"count": 0},
        "generactivators": {"mend": {"on": "dark", "plan": "mend"}},
        "plans": {"mend": {"rules": [{"do": "rewire"}]}},
        "script": [{"at": "5h", "event": "fact", "fact": "dark"}],
    }
    rewire = {"takes": "7min", "clears": "dark"}
    events = events_of(minder.Scenario(world="nursery", actions={"rewire": rewire}, **tables))
    (act,) = of(events, "act", detail="rewire")
    assert act["value"] == 7 * MINUTE
    assert of(events, "belief", subject="dark")[-1]["time"] == act["time"]
    assert of(events, "satisfy", subject="mend")
    with pytest.raises(ValueError, match="action of this world 'rewire'"):
        minder.Scenario(world="nursery", actions={"rewire": {"takes": "7min"}}, **tables)
