"""Meta-management stops deliberating in a backlog, and learns which of its strategies work."""

import pytest

import minder
from tests.lab import Life, cue, motive

HURRY = {"meta": {"strategies": [{"kind": "hurry", "pace": 0.1}], "backlog": 3}}


def crowd(architecture):
    motives = {
        "loud": motive("x", insistence=0.7, importance=0.3),
        "weighty": motive("x", insistence=0.5, importance=0.7),
        "middling": motive("x", insistence=0.6, importance=0.5),
    }
    return Life(architecture, generactivators=motives, script=[cue("0h", "x")])


def test_in_a_backlog_decisions_are_quick_and_go_by_insistence():
    calm, hurried = crowd({}), crowd(HURRY)
    assert [e["subject"] for e in calm.of("satisfy")] == ["weighty", "middling", "loud"]
    assert hurried.log("hurry", show=["value"]) == ["0d hurry 1.2e+06"]
    assert hurried.log("adopt", show=["subject", "value"])[:2] == [
        "1min adopt loud 0.7",
        "1min 6s adopt middling 0.6",
    ]
    assert [e["subject"] for e in hurried.of("satisfy")] == ["loud", "middling", "weighty"]


def test_thoughts_that_leave_no_time_to_act_are_a_backlog_too():
    def finished(strategies):
        life = Life(
            {"meta": {"strategies": strategies}},
            generactivators={"a": motive("x")},
            concerns={"nag": motive([], rate="1/min", regular=True, importance=0.1)},
            script=[cue("0h", "x")],
            duration="2h",
        )
        return len(life.of("satisfy", subject="a"))

    assert (finished([]), finished(["hurry"])) == (0, 1)


@pytest.mark.parametrize("seed", range(3))
def test_a_strategy_that_does_nothing_loses_its_place_at_the_front(seed, monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})

    class Sigh(minder.Strategy):
        def apply(self, state, now):
            pass

    def first_tried(rate):
        life = Life(
            {
                "reactive": {"persistence": 1, "recurrence": "3min"},
                "meta": {"strategies": [Sigh, "suppress"], "learning_rate": rate},
            },
            seed,
            generactivators={"a": motive("x", insistence=0.8, importance=0.1)},
            script=[
                cue("0h", "x", every="10min", times=40),
                cue("2d", "x", every="10min", times=9),
            ],
            duration="3d",
        )
        tries, onsets = life.of("strategy", "suppress"), life.of("perturbance")
        return [next(t["kind"] for t in tries if t["id"] > onset["id"]) for onset in onsets]

    assert first_tried(0) == ["strategy", "strategy"]
    assert first_tried(0.1) == ["strategy", "suppress"]
