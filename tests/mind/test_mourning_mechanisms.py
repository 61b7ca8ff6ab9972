"""Wishes, carried urgency, requested suppression, putting off, warnings, and the two controls."""

from math import exp

import pytest

from minder.spec.files import merged
from tests.lab import FREE, Life, cue, fact, motive

LOST = {"lost": {"hopeless": "figure.gone", "rules": [{"do": "toil"}]}}


def event(at, name, **keys):
    return {"at": at, "event": name, "who": "p", **keys}


def bereft(script, architecture=None, **tables):
    """One rich motive about p, which is hopeless once p is gone."""
    base = {"value": FREE | {"ceiling": 0}, "revision": {"slip": 0}, "meta": {"avoidance": 0}}
    world = {
        "figures": {"p": {"contact": "0/d"}},
        "generactivators": {"a": motive("x", about="p", plan="lost", capital=10)},
        "plans": LOST,
        "reinforcers": {"despair": {"on": "hopeless", "pays": -1}},
    }
    return Life(merged(base, architecture or {}), script=script, **merged(world, tables))


def hourly(times, start="1h"):
    return cue(start, "x", every="1h", times=times)


@pytest.mark.parametrize(
    ("wishing", "attitude", "reason", "left"),
    [(0, "make-true", "hopeless", 9e6), (1, "wish-otherwise", "unalterable", 10e6)],
)
def test_only_a_substate_that_knows_can_wish_and_a_wish_escapes_despair(
    wishing, attitude, reason, left
):
    architecture = {"reactive": {"wishing": wishing}, "revision": {"resistance": 0}}
    life = bereft([event("0d", "loss"), hourly(2)], architecture)
    assert life.log("generate", "reject", "accept", show=["detail"]) == [
        "1h generate make-true",
        "1h 1min reject denied",
        "1h 5min accept gone",
        f"2h generate {attitude}",
        f"2h 1min reject {reason}",
    ]
    assert life.state.balances["a:p"] == left


@pytest.mark.parametrize(("carry_over", "second"), [(0, 0.5), (0.5, 0.75), (1, 1.0)])
def test_urgency_gained_in_waiting_comes_back_with_the_motivator(carry_over, second):
    life = bereft(
        [event("0d", "loss"), cue("0d", "x")],
        {"reactive": {"persistence": 1, "carry_over": carry_over}, "filter": {"threshold": 1}},
        generactivators={"a": {"urgency": 0.25}},
    )
    assert life.log("surface", show=["value"])[0] == "2h surface 1"
    assert [e["value"] for e in life.of("generate")[:2]] == pytest.approx([0.5, second])


def test_a_request_to_suppress_holds_a_motivator_back_until_it_ends():
    script = [event("1h", "suppress", lasts="2h"), cue("90min", "x")]
    assert bereft(script).log("suppress", "release", "threshold", "surface", show=["value"]) == [
        "0d threshold 0.25",
        "1h suppress",
        "1h threshold 0.85",
        "3h release",
        "3h threshold 0.25",
        "3h surface 0.5",
    ]
    for unable in ({"suppression": False}, {"enabled": False}):
        assert bereft(script, {"meta": unable}).log("suppress", "surface") == [
            "1h 30min surface a:p"
        ]


def test_what_breaks_through_suppression_is_not_worked_on():
    script = [event("0d", "loss"), event("0d", "suppress", lasts="90min"), hourly(2)]
    life = bereft(script, generactivators={"a": {"insistence": 1}})
    assert life.log("defer", "revise") == ["1h 1min defer a:p", "2h 5min revise a:p"]


def test_pain_puts_off_the_news_as_often_as_avoidance_says():
    def hurting(meta):
        return bereft(
            [event("0d", "loss"), hourly(400)],
            {"meta": meta, "revision": {"resistance": 1e6}},
            duration="17d",
            generactivators={"a": {"capital": 1000}},
            reinforcers={"despair": {"on": "denied", "pays": -0.5}},
        )

    # Half a CUE an hour is a pain of 12 a day.
    life = hurting({"avoidance": 0.1})
    assert life.of("defer")[-1]["value"] == pytest.approx(1 - exp(-1.2), abs=0.01)
    assert len(life.of("defer")) / 400 == pytest.approx(1 - exp(-1.2), abs=0.07)
    assert len(life.of("defer", "revise")) == 400
    assert not hurting({"avoidance": 0}).of("defer")
    assert not hurting({"avoidance": 0.1, "monitoring": False}).of("defer")


@pytest.mark.parametrize(("preparation", "attempts"), [(0, 11), (0.8, 3)])
def test_work_on_a_warning_counts_towards_the_loss(preparation, attempts):
    script = [event("0d", "warning"), hourly(15), event("1d", "loss"), hourly(15, "25h")]
    life = bereft(
        script, {"revision": {"resistance": 20, "preparation": preparation}}, duration="2d"
    )
    assert life.log("accept", show=["detail"])[0] == "11h 16min accept failing"
    assert len(life.of("revise")) == 11 + attempts


def test_unlimited_management_follows_every_plan_at_once():
    tables = {
        "generactivators": {f"g{n}": motive("x") for n in range(6)},
        "script": [cue("0d", "x")],
    }
    ends = [e["time"] for e in Life({"deliberative": {"unlimited": True}}, **tables).of("satisfy")]
    assert ends == [600_000 + n for n in range(1, 7)]
    assert Life(**tables).of("satisfy")[-1]["time"] > 6 * 600_000


def test_random_credit_pays_anyone_but_the_earner():
    life = Life(
        {"value": FREE, "selection": {"credit": "random"}},
        generactivators={"a": motive("x"), "b": motive("late"), "c": motive("late")},
        actions={"toil": {"yields": "done"}},
        reinforcers={"r": {"on": "done", "pays": 1}},
        script=[hourly(20), fact("1d", "late")],
    )
    paid = [target for _, target, *_ in life.transfers()]
    assert (len(paid), set(paid)) == (20, {"b", "c"})


def test_the_bid_for_action_makes_wealth_level_off():
    life = Life(
        {"value": FREE | {"action_bid": 0.1}},
        duration="10d",
        generactivators={"a": motive("x")},
        actions={"toil": {"yields": "done"}},
        reinforcers={"r": {"on": "done", "pays": 1}},
        script=[hourly(200)],
    )
    assert life.state.balances["a"] == pytest.approx(10e6, abs=100)


@pytest.mark.parametrize(("precedence", "first"), [(True, "a:p"), (False, "loud")])
def test_an_evaluator_puts_its_figure_first(precedence, first):
    life = Life(
        {"attachment": {"precedence": precedence, "models": False}},
        figures={"p": {"contact": "0/d", "responds": 1}},
        generactivators={
            "a": motive("x", about="p", plan="call", insistence=0.3),
            "loud": motive("y", insistence=0.9),
        },
        plans={"call": {"rules": [{"do": "ring"}]}},
        actions={"ring": {"reaches": "afar", "yields": "joy"}},
        reinforcers={"r": {"on": "joy", "pays": 1}},
        script=[cue("0d", "x"), cue("1h", "y"), cue("1h", "x")],
    )
    assert life.of("adopt")[1]["subject"] == first


def test_an_attempt_at_revision_that_keeps_being_broken_off_still_ends():
    life = Life(
        figures={"p": {"contact": "0/d"}},
        generactivators={"a": motive("x", about="p", plan="seek")},
        concerns={"nag": motive([], rate="1/3min", regular=True, importance=0.1)},
        plans={"seek": {"hopeless": "figure.gone", "rules": [{"do": "toil"}]}},
        script=[{"at": "1min", "event": "loss", "who": "p"}, cue("1h", "x")],
        duration="2h",
    )
    assert life.of("preempt", detail="revise") and life.of("revise")
