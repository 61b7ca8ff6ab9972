"""`why` tells who outbid whom, what was paid, and what came of a search."""

import json

import pytest

import minder
from minder.spec.files import merged
from tests.lab import FREE, cue, motive

KITCHEN = {
    "earn": {"takes": "30min", "sets": "money"},
    "buy": {"needs": "money", "sets": "stove", "clears": "money"},
    "toil": {"needs": "stove"},
}
# With 10 CUE, the price of the reserve, it bids one half.
RIVALS = {"rich": motive("x", capital=10, importance=0.6), "poor": motive("x", importance=0.62)}


def lived(mind=None, **tables):
    bare = {
        "defaults": False,
        "duration": "1d",
        "day": {"awake": "24h"},
        "plans": {"job": {"rules": [{"do": "toil"}]}},
        "actions": {"toil": {"takes": "10min"}},
        "generactivators": {} if "generactivators" in tables else {"a": motive("x")},
        "script": [cue("0h", "x")],
    }
    plain = {"value": FREE | {"management_fee": 0.1}, "reactive": {"noise": 0, "persistence": 0}}
    scenario = minder.Scenario(**merged(bare, tables))
    return minder.run(scenario, minder.Architecture(**merged(plain, mind or {}))).trace


def why(trace, name="a"):
    return minder.why(
        trace, next(e["id"] for e in trace.events(kind="surface") if e["subject"] == name)
    )


def test_winner_and_loser_are_told_the_same_offers():
    trace = lived(generactivators=RIVALS)
    rich, poor = why(trace, "rich"), why(trace, "poor")
    for told in (rich, poor):
        assert "rich offered 0.68: importance 0.60 + 0.08 bought." in str(told)
        assert "poor offered 0.62: importance 0.62 + 0.00 bought." in str(told)
    assert "it won the next turn from poor, on the offers" in str(rich)
    assert "it lost the next turn to rich, on the offers" in str(poor)
    # 1min to decide, 30s to expand and 10min to act, at 0.1 an hour.
    assert "It paid 0.0192 CUE beforehand for its time." in str(rich) and "It paid" not in str(poor)
    plain = json.loads(json.dumps(rich.to_dict()))["deliberation"]
    assert plain["biddings"][0]["winner"]["bought"] == pytest.approx(0.4 * 0.5 * 0.4)


def test_what_is_added_for_work_begun_is_not_counted_as_bought():
    tables = {
        "generactivators": {"a": motive("x", importance=0.4), "b": motive("y", importance=0.3)},
        "script": [cue("0h", "x"), cue("5min", "y")],
    }
    assert "a offered 0.40: importance 0.40 + 0.00 bought." in str(why(lived(**tables)))
    trace = lived({"meta": {"backlog": 1}}, **tables)
    assert "a offered 0.60: importance 0.50 + 0.00 bought + 0.10 for work begun." in str(why(trace))
    settings = {"architecture.deliberative.order.commitment": 0.3}
    fork = minder.fork(trace, "3min", settings=settings).trace
    assert "a offered 0.80: importance 0.50 + 0.00 bought + 0.30 for work begun." in str(why(fork))


def test_a_deadline_decides():
    rivals = merged(RIVALS, {"poor": {"expires": "15min"}})
    told = str(why(lived(generactivators=rivals), "rich"))
    assert "it lost the next turn to poor, for a deadline's sake" in told


def test_a_place_is_won_and_lost():
    trace = lived({"deliberative": {"capacity": 2}}, generactivators=RIVALS)
    assert "it won a place among the commitments from poor" in str(why(trace, "rich"))
    lost = str(why(trace, "poor"))
    assert "it lost a place among the commitments to rich" in lost
    assert "poor offered 0.62: importance 0.62 + 0.00 bought." in lost


@pytest.mark.parametrize("backlog", [1, 1000])
def test_what_is_said_to_be_bought_is_nothing_where_nothing_can_be(backlog):
    order = {"kind": "bids", "weight": 0}
    mind = minder.Architecture(deliberative={"order": order}, meta={"backlog": backlog})
    trace = minder.run(minder.Scenario(duration="3d"), mind).trace
    offers = [
        offer
        for event in list(trace.events(kind="outbid"))[:25]
        for bidding in minder.why(trace, event["id"]).deliberation.biddings
        for offer in (bidding.winner, bidding.loser)
        if offer.total is not None and offer.begun is not None
    ]
    assert len(offers) > 25 and max(offer.urgency for offer in offers) > 0.01
    assert [offer.bought for offer in offers] == pytest.approx([0] * len(offers), abs=1e-6)


def test_a_search_is_one_line():
    trace = lived(actions=KITCHEN)
    told = str(why(trace))
    assert "management imagines 2 steps for a, from earn to buy" in told
    assert "imagines a step" not in told and "It found a way: earn, buy, toil" in told


@pytest.mark.parametrize(
    ("mind", "tables", "words"),
    [
        (
            {},
            {"actions": merged(KITCHEN, {"buy": {"needs": ["money", "stove"]}})},
            "The search was complete",
        ),
        ({}, {"plans": {"job": {"hopeless": "not busy"}}}, "declared hopeless"),
        (
            {"deliberative": {"planner": {"kind": "search", "budget": 1}}},
            {"actions": KITCHEN},
            "as unsolved. The planner gave up",
        ),
        ({}, {"generactivators": {"a": motive("x", expires="5min")}}, "as late. What was left"),
    ],
)
def test_a_rejection_is_explained(mind, tables, words):
    assert words in str(why(lived(merged({"reactive": {"wishing": 0}}, mind), **tables)))


def test_so_is_time_that_could_not_be_paid_for(monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})

    class Broke(minder.Valuation):
        def buy(self, producer, time, cause):
            return False

    trace = minder.run(minder.Scenario(duration="1d"), minder.Architecture(value=Broke)).trace
    rejection = next(e for e in trace.events(kind="reject") if e["detail"] == "unaffordable")
    assert "Its producer could not pay" in str(minder.why(trace, rejection["id"]))
