"""Recurring gains, setbacks and threats, and actions that go badly."""

from collections import Counter
from math import log
from statistics import median, stdev

import pytest

import minder
from minder.spec.units import DAY
from tests.lab import Life, fact

SNAG = {"event": "setback", "about": "work", "rate": "2/d", "amount": 3}


def run(architecture="cle", duration="10d", **happenings):
    return minder.run(minder.Scenario(duration=duration, happenings=happenings), architecture).trace


def test_one_that_the_mind_cannot_feel_is_named():
    scare = SNAG | {"event": "threat", "due": "1h"}
    scenario = minder.Scenario(duration="1d", happenings={"snag": SNAG, "scare": scare})
    named = {a: [each.key for each in minder.run(scenario, a).ignored] for a in ("cle", "minder1")}
    assert named == {"cle": [], "minder1": ["scenario.happenings.snag"]}


def test_each_is_felt_as_its_script_event_is():
    trace = run(
        snag=SNAG | {"regular": True, "amount": 1},
        treat=SNAG | {"regular": True, "event": "gain", "about": "garden", "amount": 0.5},
    )
    assert trace.measure("negative_affect", "work") == pytest.approx(2, abs=0.01)
    assert trace.measure("positive_affect", "garden") == pytest.approx(1, abs=0.01)
    first = next(trace.events(kind="happening", subject="snag"))
    assert "snag: a setback of 1 to do with work" in str(minder.why(trace, first["id"]))


def test_amounts_topics_and_outcomes_vary_as_declared():
    scare = {
        "event": "threat",
        "about": ["cat", "dog"],
        "due": "1min",
        "comes": 0.25,
        "spread": 0.5,
    }
    life = Life(duration="10d", happenings={"scare": SNAG | scare | {"rate": "80/d"}})
    happened = life.of("happening")
    assert len(happened) == pytest.approx(800, rel=0.15)
    assert median(event["value"] for event in happened) == pytest.approx(3, rel=0.1)
    assert stdev(log(event["value"]) for event in happened) == pytest.approx(0.5, rel=0.1)
    assert Counter(e["about"] for e in happened)["cat"] / len(happened) == pytest.approx(
        0.5, abs=0.07
    )
    assert len(life.of("blow")) / len(happened) == pytest.approx(0.25, abs=0.06)


def test_every_architecture_has_the_same_luck():
    def luck(architecture):
        trace = run(architecture, snag=SNAG | {"spread": 1})
        return [(event["time"], event["value"]) for event in trace.events(kind="happening")]

    assert luck("cle") == luck("minder1") != []


def test_it_needs_its_facts_and_a_figure_who_is_there():
    life = Life(
        duration="8d",
        figures={"kim": {"from": "1d"}},
        happenings={"row": SNAG | {"about": "kim", "regular": True, "when": "not calm"}},
        script=[
            fact("2d", "calm", lasts="1d"),
            {"at": "4d", "event": "absence", "who": "kim", "lasts": "1d"},
            {"at": "6d", "event": "loss", "who": "kim"},
        ],
    )
    assert [event["time"] // DAY for event in life.of("happening")] == [1, 1, 3, 3, 5, 5]


def test_a_fork_can_change_or_stop_one():
    trace = run(duration="4d", snag=SNAG | {"regular": True})
    for key, value, later in (("amount", 5, [5] * 4), ("enabled", False, [])):
        forked = minder.fork(trace, "2d", settings={f"scenario.happenings.snag.{key}": value}).trace
        assert [event["value"] for event in forked.events(kind="happening")] == [3] * 4 + later
    with pytest.raises(minder.InputError, match="never heard of 'money'"):
        minder.fork(trace, "2d", settings={"scenario.happenings.snag.about": "money"})


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"event": "threat"}, "due: this key is required"),
        ({"comes": 0.5}, "comes: has no meaning for a setback"),
        ({"event": "gain", "signal": "trumph"}, "did you mean 'triumph'"),
        ({"about": "figure"}, "about"),
        ({"about": "robn"}, "did you mean 'robin'"),
        ({"when": "rainy"}, "unknown fact"),
        ({"when": "work.gone"}, "takes only facts that are about no topic"),
        ({"hours": ["17h", "18h"]}, "before bedtime"),
    ],
)
def test_faults_are_refused(keys, complaint):
    with pytest.raises(minder.InputError, match=complaint):
        minder.Scenario(figures={"robin": {}}, happenings={"snag": SNAG | keys})


def test_an_action_that_backfires_hurts_in_place_of_its_signal():
    life = Life(
        duration="10d",
        concerns={"a": {"rate": "60/d", "regular": True, "plan": "job"}},
        actions={"toil": {"yields": "triumph", "backfires": 0.2, "hurt": 3}},
        reinforcers={"good": {"on": "triumph", "pays": 1}, "bad": {"on": "hurt", "pays": -1}},
        architecture={"value": {"kind": "cle"}},
    )
    paid = Counter((amount, why) for *_, amount, why in life.transfers() if "reinforcer" in why)
    assert set(paid) == {(1, "reinforcer.good"), (3, "reinforcer.bad")}
    assert paid.total() == len(life.of("act"))
    assert paid[3, "reinforcer.bad"] / paid.total() == pytest.approx(0.2, abs=0.06)
