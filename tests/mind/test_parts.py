"""Each contract of a part, and each bundled filter, against a literal log."""

from math import exp, inf

import pytest

import minder
from minder.mind.attention.filters import TopicThresholds
from minder.spec.units import HOUR, MINUTE
from tests.lab import FREE, Life, cue, motive

TWO = {"a": motive("x", insistence=0.5), "b": motive("y", insistence=0.5)}
BOTH = [cue("1h", "x"), cue("1h 5min", "y")]


def fretting(strategies, **tables):
    """A worry that is rejected at every return."""
    return Life(
        {"meta": {"strategies": strategies, "perturbance": 2}, "reactive": {"persistence": 1}}
        | tables,
        generactivators={"worry": motive("x", insistence=1, importance=0.01, capital=5)},
        norms={"calm": {"on": "perturbance", "plan": "job"}},
        script=[cue("1h", "x")],
    )


def test_a_filter_is_asked_again_when_management_lets_go():
    class OneAtATime(minder.Filter):
        def threshold(self, motivator, now):
            return inf if self.attention.held else self.attention.level

    life = Life({"filter": {"kind": OneAtATime}}, generactivators=TWO, script=BOTH)
    assert life.log("judge", "surface", "satisfy", show=("subject", "detail"))[:5] == [
        "1h surface a",
        "1h 5min judge b barred",
        "1h 12min satisfy a generactivator",
        "1h 12min judge b",
        "1h 12min surface b",
    ]


def test_a_topic_has_a_threshold_of_its_own():
    filter = {"kind": "topics", "thresholds": {"a": 0.6}}
    life = Life({"filter": filter}, generactivators=TWO, script=BOTH)
    assert life.log("judge", "surface", show=("subject", "value")) == [
        "1h judge a 0.6",
        "1h 5min surface b 0.5",
    ]


@pytest.mark.parametrize(("kind", "surfacing"), [("threshold", []), ("topics", ["b"])])
def test_only_one_threshold_lets_suppression_hold_back_other_topics(kind, surfacing):
    script = [{"at": "30min", "event": "suppress", "who": "exam", "lasts": "23h 30min"}, *BOTH]
    motives = TWO | {"a": TWO["a"] | {"about": "exam"}}
    life = Life({"filter": {"kind": kind}}, generactivators=motives, script=script)
    assert [e["subject"] for e in life.of("surface") if e["time"] < 23 * HOUR] == surfacing


@pytest.mark.parametrize(("insistence", "urgency"), [(0.3, 0), (0.3, 0.2), (0.1, 0.3), (0.25, 5)])
def test_the_ratchet_lets_one_through_at_the_first_millisecond_that_it_can(insistence, urgency):
    motives = TWO | {"b": motive("y", insistence=insistence, urgency=urgency)}
    filter = {"kind": "ratchet", "notch": 0.5, "relaxes": "10min"}
    life = Life({"filter": filter}, generactivators=motives, script=BOTH)

    def passes(wait):
        threshold = 0.25 + 0.5 * exp(-(5 * MINUTE + wait) / (10 * MINUTE))
        return insistence + urgency * wait / HOUR >= threshold

    second = next(wait for wait in range(0, 2 * HOUR, 1000) if passes(wait))
    first = next(wait for wait in range(second - 1000, second + 1) if passes(wait))
    assert [e["time"] for e in life.of("surface", subject="b")] == [65 * MINUTE + first]


def test_a_subclass_of_a_bundled_filter_is_asked_about_every_motivator():
    class Partial(TopicThresholds):
        def threshold(self, motivator, now):
            return inf if motivator.name == "a" else super().threshold(motivator, now)

    life = Life({"filter": {"kind": Partial}}, generactivators=TWO, script=BOTH)
    assert life.log("surface") == ["1h 5min surface b"]


@pytest.mark.parametrize(("sign", "order"), [(1, ["b", "a"]), (-1, ["a", "b"])])
def test_a_scheduler_orders_commitments_by_its_own_parameters(sign, order):
    class ByAge(minder.Scheduler):
        class Parameters(minder.Scheduler.Parameters):
            sign: int = 0

        def priority(self, motivator, now):
            return self.parameters.sign * motivator.born

    table = {"order": {"kind": ByAge, "sign": sign}}
    life = Life({"deliberative": table}, generactivators=TWO, script=BOTH)
    assert [event["subject"] for event in life.of("satisfy")] == order


def test_a_scheduler_says_who_preempts_and_what_follows_a_failure():
    class Dogged(minder.Scheduler):
        def priority(self, motivator, now):
            return -motivator.born

        def preempts(self, newcomer, current, step, now):
            return False

        def respond(self, juncture, now):
            if juncture.name == "failure" and juncture.motivator.failures < 2:
                return "retry"

    life = Life(
        {"deliberative": {"order": Dogged}},
        generactivators=TWO,
        actions={"toil": {"succeeds": 0}},
        script=BOTH,
    )
    assert life.of("preempt") == []
    assert life.log("act", "fail", subject="a") == [
        "1h 12min act a",
        "1h 24min act a",
        "1h 24min fail a",
    ]


def test_a_planner_gives_a_series_of_actions_or_no_way():
    class Thorough(minder.Planner):
        def plan(self, motivator, prospect):
            return ["rest", "toil"] if motivator.motive == "a" else None

    life = Life(
        {"deliberative": {"planner": Thorough}},
        generactivators=TWO,
        actions={"rest": {"takes": "3min"}},
        script=[cue("1h", "x"), cue("2h", "y")],
    )
    assert life.log("act", show=("detail",)) == ["1h 5min act rest", "1h 15min act toil"]
    assert life.log("satisfy", "reject") == ["1h 15min satisfy a", "2h 1min reject b"]


def test_reappraisal_scales_what_is_produced_while_it_lasts():
    class Shrug(minder.Strategy):
        def apply(self, state, now):
            self.levers.reappraise(state.topic, 0.1, "20h")

    life = fretting([Shrug])
    (used,), (reappraised,) = life.of("strategy"), life.of("reappraise")
    assert (used["subject"], used["detail"]) == ("Shrug", "perturbance")
    assert reappraised["cause"] == used["id"]
    assert next(e for e in life.of("generate") if e["id"] > used["id"])["value"] == 0.1


def test_no_lever_moves_cue():
    class Everything(minder.Strategy):
        def apply(self, state, now):
            self.levers.suppress(state.topic)
            self.levers.reappraise(state.topic, 2)
            self.levers.call_on("calm")

    life = fretting([Everything], value=FREE)
    assert life.of("suppress") and life.of("reappraise") and life.of("generate", subject="calm")
    assert life.transfers() == [("@capital", "worry", 5.0, "capital")]


def test_views_are_read_only():
    tried = []

    class Meddler(minder.Filter):
        def threshold(self, motivator, now):
            for view, name in ((motivator, "insistence"), (self.attention, "level")):
                with pytest.raises(AttributeError):
                    setattr(view, name, 9.0)
                tried.append(name)
            self.attention.held.clear()
            self.attention.waiting.clear()
            return self.attention.level

    plain, meddled = (
        Life({"filter": {"kind": kind}}, generactivators=TWO, script=BOTH).log("surface", "satisfy")
        for kind in ("threshold", Meddler)
    )
    assert tried and meddled == plain


@pytest.mark.parametrize(
    ("base", "table", "key", "method", "answer"),
    [
        (minder.Filter, "filter", "kind", "threshold", None),
        (minder.Filter, "filter", "kind", "threshold", float("nan")),
        (minder.Scheduler, "deliberative", "order", "priority", "first"),
        (minder.Scheduler, "deliberative", "order", "respond", "retry"),
        (minder.Planner, "deliberative", "planner", "plan", "jbo"),
        (minder.Planner, "deliberative", "planner", "plan", []),
    ],
)
def test_a_wrong_answer_is_refused_by_name(base, table, key, method, answer):
    wrong = type("Wrong", (base,), {"priority": lambda *_: 0, method: lambda *_: answer})
    with pytest.raises(minder.InputError, match=f"Wrong.{method} gave .* it must give"):
        Life({table: {key: wrong}}, generactivators=TWO, script=BOTH)
