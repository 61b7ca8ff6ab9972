"""The measures of planning, bought time and hurry, against values worked out by hand."""

import pytest

from tests.lab import cue, fact, motive
from tests.trace.test_measures import traced

SEARCH = {"deliberative": {"planner": "search", "imagine": "15s"}}
KITCHEN = {
    "earn": {"takes": "30min", "sets": "money"},
    "buy": {"takes": "10min", "needs": ["money", "not shut"], "sets": "stove"},
    "build": {"takes": "2h", "sets": "stove"},
    "toil": {"takes": "20min", "needs": "stove"},
}


def cooking(architecture, *script):
    script = [fact("0h", "shut", holds=False), cue("1h", "x"), *script]
    return traced(architecture, generactivators={"a": motive("x")}, actions=KITCHEN, script=script)


def test_a_search_is_counted_and_timed_from_adoption():
    trace = cooking(SEARCH)
    names = ("steps_imagined", "plans_devised", "devised_length", "devising_time", "actions_done")
    assert [trace.measure(name) for name in names] == [2, 1, 3, 0.5, 3]
    assert trace.measure("devising_time", start="1h 80s") == 0.5
    assert trace.measure("managed_hours") == pytest.approx(1)
    assert trace.measure("satisfaction_delay") == pytest.approx(62.5 / 60)


def test_a_second_search_is_timed_from_the_last_action():
    # The shop shuts five minutes into `buy`, and one step of search finds `build`.
    trace = cooking(SEARCH, fact("1h 37min 30s", "shut"))
    assert trace.measure("devising_time", start="90min") == 5.25


def test_they_are_empty_where_there_is_nothing_to_measure():
    looked_up, reflexes = cooking({}), cooking({"deliberative": {"enabled": False}})
    names = ("steps_imagined", "devising_time", "managed_hours", "given_up_late", "hurried_hours")
    assert [looked_up.measure(name) for name in names] == [0, None, 0, 0, 0]
    assert [reflexes.measure(name) for name in names] == [None] * 5


def test_a_habit_wins_no_hours_of_management():
    trace = traced(
        {"reactive": {"practice": 2}},
        generactivators={"a": motive("x")},
        plans={"job": {"automatic": True}},
        script=[cue("0h", "x", every="1h", times=5)],
    )
    assert trace.measure("actions_done") == 5
    assert trace.measure("managed_hours") == pytest.approx(20 / 60)


@pytest.mark.parametrize(("order", "late"), [("bids", 1), ("importance", 0)])
def test_a_deadline_is_missed_whether_it_is_given_up_or_lapses(order, late):
    trace = traced(
        {"deliberative": {"order": order}},
        generactivators={"a": motive("x", expires="5min"), "b": motive("y", expires="1h")},
        script=[cue("1h", "x"), cue("2h", "y", every="2h", times=3)],
    )
    assert [trace.measure("satisfied_share", subject=name) for name in "ab"] == [0, 1]
    assert (trace.measure("satisfied_share"), trace.measure("given_up_late")) == (0.75, late)


def test_hurry_is_counted_in_hours():
    trace = traced(
        {"meta": {"strategies": [{"kind": "hurry", "lasts": "45min"}], "backlog": 3}},
        generactivators={name: motive("x") for name in "abc"},
        script=[cue("1h", "x", every="6h", times=2)],
    )
    assert trace.measure("hurried_hours") == 1.5
