"""Measures against values that can be worked out by hand, however the events are batched."""

from unittest.mock import patch

import pytest

import minder
from minder.spec.files import merged
from minder.spec.units import HOUR
from minder.trace.measures.definitions import MEASURES
from tests.conftest import SHORT_LIFE
from tests.lab import FREE, PLAIN, cue, motive


def traced(architecture=None, **tables):
    bare = {
        "defaults": False,
        "duration": "1d",
        "day": {"awake": "24h"},
        "plans": {"job": {"rules": [{"do": "toil"}]}},
        "actions": {"toil": {"takes": "10min", "yields": "done"}},
    }
    build = minder.Architecture(**merged(PLAIN, architecture or {}))
    return minder.run(minder.Scenario(**merged(bare, tables)), build).trace


def test_the_delay_of_a_decision_counts_from_the_surfacing():
    trace = traced(
        generactivators={"a": motive("x", insistence=0.9), "b": motive("x")},
        script=[cue("1h", "x")],
    )
    assert [trace.measure("decision_delay", subject=name) for name in "ab"] == [1, 2]
    assert trace.measure("decision_delay", start="1h 90s") == 2
    assert trace.measure("insistence") == pytest.approx(0.7)
    assert trace.measure("importance") == 0.5


def test_pain_is_the_negative_part_of_valence_and_empty_without_it():
    def life(pays, **meta):
        return traced(
            {"value": FREE, "meta": meta},
            generactivators={"a": motive("x", capital=100)},
            reinforcers={"r": {"on": "done", "pays": pays}},
            script=[cue("0d", "x", every="1h", times=24)],
        )

    sore = life(-1)
    assert sore.measure("pain", start="12h") == -sore.measure("valence", start="12h") > 15
    assert sore.measure("innate_reward") == -24
    assert life(1).measure("pain") == 0
    assert life(-1, monitoring=False).measure("pain") is None


def test_measures_of_mourning_agree_with_a_count_of_the_events(short_run):
    trace = short_run.trace
    events = list(trace.events())

    def rate(kinds, details):
        return sum(e["kind"] in kinds and e.get("detail") in details for e in events) / 60

    assert trace.measure("thoughts") == pytest.approx(rate(["surface"], [None, "interrupts"]))
    assert trace.measure("disbelief") == pytest.approx(
        rate(["reject"], ["denied"]) + rate(["adopt", "predict"], ["outdated"])
    )
    assert trace.measure("outdated_plans", until="40d") == 0 < trace.measure("outdated_plans")
    onsets = {e["id"]: e["time"] for e in events if e["kind"] == "perturbance"}
    spells = [e["time"] - onsets[e["cause"]] for e in events if e.get("detail") == "perturbance"]
    assert trace.measure("perturbed_hours") == pytest.approx(sum(spells) / HOUR / 60)


def test_the_last_resort_is_measured_against_what_came_before_it():
    norms = {"cry": {"on": "perturbance", "plan": "job", "insistence": 1, "last_resort": True}}
    for suppression, tries in ((True, 1), (False, 0)):
        trace = traced(
            {
                "reactive": {"persistence": 1, "recurrence": "3min"},
                "value": FREE,
                "meta": {"suppression": suppression},
            },
            generactivators={"a": motive("x", importance=0, insistence=1, capital=1000)},
            reinforcers={"r": {"on": "unimportant", "pays": -1}},
            norms=norms,
            script=[cue("0d", "x")],
        )
        assert trace.measure("last_resort_tries") == tries
        tone, tones = None, []
        for event in trace.events():
            tone = event["value"] if event["kind"] == "valence" else tone
            tones += [tone] * (event["kind"] == "strategy")
        assert trace.measure("last_resort_valence") == max(tones) < 0


def test_no_measure_depends_on_where_batches_end(short_run):
    with patch("minder.running.simulation.BATCH_EVENTS", 997):
        chopped = minder.run(minder.Scenario(**SHORT_LIFE), seed=3).trace
    for name in MEASURES:
        whole = short_run.trace.measure(name, start="41d")
        assert chopped.measure(name, start="41d") == pytest.approx(whole), name


def test_a_night_is_no_delay():
    trace = traced(
        duration="2d",
        day={"awake": "16h"},
        generactivators={"a": motive("x")},
        script=[cue("1h", "x"), cue("15h 59min 30s", "x")],
    )
    assert (trace.measure("surfacings"), trace.measure("decision_delay")) == (1, 1)
