"""Positive and negative affect: by hand, against the ledger, and however events are batched."""

from collections import Counter

import pytest

import minder
from minder.core.ledger import UNIT
from minder.running.runner import faculties, start
from minder.running.stages import stages
from minder.spec.units import DAY
from minder.trace.columns import Rows
from minder.trace.measures.definitions import Query
from minder.trace.measures.tally import Tally
from tests.lab import FREE, cue, motive
from tests.trace.test_measures import traced

BOTH = ("positive_affect", "negative_affect")
LOSS = minder.Scenario(
    duration="50d",
    figures={"kim": {"contact": "6/d"}},
    script=[{"at": "40d", "event": "loss", "who": "kim"}],
)


def affect(trace, *selection, **keys):
    return [trace.measure(name, *selection, **keys) for name in BOTH]


def test_one_topic_is_netted_in_one_instant_and_two_are_not():
    trace = traced(
        {"value": FREE},
        generactivators={"a": motive("x", about="cat"), "b": motive("x", about="dog")},
        reinforcers={"good": {"on": "good", "pays": 1}, "bad": {"on": "bad", "pays": -1}},
        script=[
            {"at": at, "event": "gain", "about": about, "signal": signal, "amount": amount}
            for at, about, signal, amount in [
                ("1h", "cat", "good", 5),
                ("1h", "dog", "bad", 7),
                ("1h", "cat", "bad", 2),
                ("2h", "cat", "bad", 1),
            ]
        ]
        + [cue("23h 59min", "x")],
    )
    assert affect(trace) == [3, 8]
    assert affect(trace, "cat") == [3, 1]
    assert affect(trace, "dog") == [0, 7]
    assert affect(trace, start="2h", until="14h") == [0, 2]


@pytest.mark.parametrize("architecture", ["cle", "q-learning", "hayek", "governors"])
def test_their_difference_is_the_flow_that_valence_averages(architecture):
    trace = minder.run(LOSS, architecture).trace
    gains, losses = affect(trace)
    assert min(gains, losses) > 0
    net = trace.measure("cue_flow" if architecture == "cle" else "felt")
    assert gains - losses == pytest.approx(net, abs=1e-3)


def test_dread_is_a_loss_and_relief_a_gain_and_a_blow_is_felt_only_once():
    threat = {"at": "1h", "event": "threat", "about": "exam", "due": "10h", "amount": 8}
    passes, falls = (traced({"value": FREE}, script=[threat | {"comes": c}]) for c in (False, True))
    assert affect(passes) == pytest.approx([4, 4])
    assert affect(falls) == pytest.approx([0, 8])


def test_a_death_raises_one_and_lowers_the_other():
    trace = minder.run(LOSS).trace
    before, after = affect(trace, start="30d", until="40d"), affect(trace, start="40d")
    assert after[0] < before[0] / 2
    assert after[1] > before[1]


def test_they_are_not_measured_with_no_tone_and_take_no_subject():
    trace = minder.run(minder.Scenario(duration="2d"), "minder1").trace
    assert affect(trace) == [None, None]
    with pytest.raises(minder.InputError, match="is felt by topic"):
        trace.measure("positive_affect", subject="hunger")


@pytest.mark.parametrize("size", [1, 7, 10**6])
def test_the_size_of_batches_makes_no_difference(size):
    life = minder.Scenario(duration="2d", figures={"kim": {"conflict": 0.3}, "lee": {}})
    build, nets = minder.Architecture(), Counter()
    queries = [Query(name, about, (0, 2 * DAY)) for about in (None, "kim") for name in BOTH]
    tally = Tally(queries, UNIT, faculties(stages(life, build, ())))
    for batch in start(life, build, 0).advance(life.duration):
        for first in range(0, len(batch), size):
            tally.add(Rows(batch.slice(first, size)))
        for row in batch.to_pylist():
            ends = row["source"], row["target"]
            if row["kind"] == "transfer" and "@capital" not in ends:
                sign = ends[0].startswith("@") - ends[1].startswith("@")
                nets[row["time"], row["about"]] += sign * row["amount"]
    expected = [
        sum(max(sign * net, 0) for (_, topic), net in nets.items() if about in (None, topic))
        for about in (None, "kim")
        for sign in (1, -1)
    ]
    assert [tally.result(query) for query in queries] == [each / UNIT / 2 for each in expected]
