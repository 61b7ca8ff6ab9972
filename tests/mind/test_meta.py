from math import exp
from unittest.mock import patch

import pytest
from simpy import Process

from minder.core.clock import Clock
from minder.spec.files import merged
from tests.lab import FREE, Life, cue, fact, motive

NORMS = {
    "distract": {"on": "perturbance", "plan": "job", "insistence": 1},
    "cry": {"on": "perturbance", "plan": "job", "insistence": 1, "last_resort": True},
    "shame": {"on": "last-resort", "plan": "job"},
    "tidy-up": {"on": "overload", "plan": "job"},
}


def haunted(pays, architecture=None, **tables):
    """One motivator that is rejected and comes back every few minutes, gaining or losing CUE."""
    base = {"reactive": {"persistence": 1, "recurrence": "3min"}, "value": FREE | {"ceiling": 0}}
    return Life(
        merged(base, architecture or {}),
        generactivators={"a": motive("x", plan="lost", insistence=1, capital=1000)},
        plans={"lost": {"hopeless": "so", "rules": [{"do": "toil"}]}},
        reinforcers={"r": {"on": "hopeless", "pays": pays}},
        norms=NORMS,
        script=[fact("0d", "so"), cue("0d", "x")],
        **tables,
    )


def strategies(life):
    return [
        event["subject"] if event["kind"] == "strategy" else "suppress"
        for event in life.of("suppress", "strategy")
    ]


def test_an_important_task_raises_the_threshold_while_it_is_held():
    tables = {
        "generactivators": {"task": motive("x", importance=1), "idle": motive("y")},
        "script": [cue("0d", "x"), cue("5min", "y")],
    }
    assert Life(**tables).log("threshold", "surface", show=["subject", "value", "detail"]) == [
        "0d threshold 0.25 base",
        "0d surface task 0.5",
        "1min threshold 0.9 task",
        "12min threshold 0.25 task",
        "12min surface idle 0.5",
    ]
    for deaf in ({"filter": {"task_gain": 0}}, {"meta": {"enabled": False}}):
        assert Life(deaf, **tables).log("surface") == ["0d surface task", "5min surface idle"]


def test_many_motivators_are_overload_and_raise_the_threshold_until_they_are_done():
    life = Life(
        {"filter": {"load_gain": 0.2}},
        generactivators={f"g{n}": motive("x") for n in range(8)},
        actions={"toil": {"takes": "1h"}},
        norms=NORMS,
        script=[cue("0d", "x")],
    )
    assert [event["kind"] for event in life.of("overload", "perturbance", "calm")] == [
        "overload",
        "calm",
    ]
    assert strategies(life) == ["tidy-up"]
    levels = [event["value"] for event in life.of("threshold")]
    assert (max(levels), levels[-1]) == (0.45, 0.25)


def test_one_that_keeps_returning_is_perturbance_and_crying_comes_last():
    life = haunted(-1, duration="6h")
    assert [event["detail"] for event in life.of("overload", "perturbance")] == ["negative"]
    assert strategies(life) == ["suppress", "distract", "cry", "shame"]
    assert [event["about"] for event in life.of("satisfy")] == ["self"] * 3


def test_a_pleasant_perturbance_is_neither_suppressed_nor_wept_over():
    life = haunted(+1)
    assert [event["detail"] for event in life.of("perturbance")] == ["positive"]
    assert set(strategies(life)) == {"distract"}


def test_suppression_holds_a_motivator_down_and_it_returns_on_release():
    life = haunted(-1, {"filter": {"suppression_gain": 1}}, duration="3h")
    (suppress,), (release,) = life.of("suppress"), life.of("release")
    times = [event["time"] for event in life.of("surface", subject="a")]
    assert release["time"] - suppress["time"] == 90 * 60_000
    assert not [time for time in times if suppress["time"] < time < release["time"]]
    assert release["time"] in times


def test_a_strategy_that_works_is_not_followed_by_crying():
    life = haunted(
        -1, {"filter": {"suppression_gain": 1}, "meta": {"patience": "20h"}}, duration="19h"
    )
    assert strategies(life) == ["suppress"]
    assert life.of("calm", detail="perturbance")


@pytest.mark.parametrize(
    ("switch", "left"),
    [
        ("suppression", {"distract", "cry", "shame"}),
        ("second_order", {"suppress", "cry"}),
        ("last_resort", {"suppress", "distract"}),
        ("monitoring", {"suppress", "distract"}),
        ("enabled", set()),
    ],
)
def test_each_part_has_a_switch(switch, left):
    assert set(strategies(haunted(-1, {"meta": {switch: False}}))) == left


def test_tone_is_net_flow_and_intensity_counts_exchange_between_substates_too():
    life = Life(
        {"value": FREE | {"brigade": 0.5}},
        generactivators={"a": motive("x", plan="lead"), "b": motive("y")},
        plans={"lead": {"rules": [{"do": "point"}]}},
        actions={"point": {"raises": "y"}, "toil": {"yields": "good"}},
        reinforcers={"r": {"on": "good", "pays": 2}},
        script=[cue("0d", "x")],
    )
    first = life.of("valence")[0]
    per_cue = 24 * (1 - exp(-1 / 6))
    assert (first["value"], first["intensity"]) == pytest.approx((2 * per_cue, 3 * per_cue))
    assert life.events[first["cause"]]["detail"] == "brigade"


def test_second_order_motives_move_no_cue_even_when_their_actions_are_rewarding():
    life = haunted(-1, {"value": {"management_fee": 1}}, actions={"toil": {"yields": "hopeless"}})
    assert life.of("satisfy", about="self")
    assert {event["subject"] for event in life.of("transfer")} == {"a"}
    assert {event["layer"] for event in life.of("transfer")} == {"economy"}


def test_no_cue_moves_while_meta_management_is_the_running_process():
    turns = {}

    def spied(clock, generator):
        def spy():
            while True:
                first, event = clock.timeline.events, next(generator, None)
                turns.update(dict.fromkeys(range(first, clock.timeline.events), spy))
                if event is None:
                    return
                yield event

        return Process(clock, spy())

    with patch.object(Clock, "process", spied):
        life = haunted(-1, {"value": {"production_fee": 1, "management_fee": 1}})
    assert {"suppress", "distract", "cry"} <= set(strategies(life))
    movers = {turns.get(event["id"]) for event in life.of("transfer")}
    watchers = {turns[event["id"]] for event in life.of("strategy")}
    # Management moves it, and so do the schedules of the world and of the reactive layer.
    assert len(watchers) == 1 and len(movers - {None}) == 3
    assert not movers & watchers


def test_starting_capital_is_not_felt():
    life = Life(
        {"value": FREE},
        figures={"p": {"contact": "0"}},
        generactivators={"a": motive("contact", about="p", capital=50)},
    )
    assert life.of("transfer", source="@capital")
    assert {event["value"] for event in life.of("valence")} == {0}
