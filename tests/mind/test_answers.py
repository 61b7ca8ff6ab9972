"""A part may answer with NumPy's values, and extend a bundled class, however the engine runs."""

import numpy as np
import pytest

import minder
from minder.mind.management.bids import ByBids
from minder.value.libidinal import LibidinalEconomy

CHORES = {
    "duration": "1d",
    "defaults": False,
    "actions": {"cook": {"needs": "stove", "takes": "1h"}, "buy": {"sets": "stove"}},
    "plans": {"cook": {"rules": [{"do": "cook"}]}},
    "concerns": {
        "eat": {"rate": "9/d", "plan": "cook", "expires": "3h"},
        "feast": {"rate": "9/d", "plan": "cook", "expires": "2h"},
        "worry": {"rate": "60/d", "plan": "cook", "insistence": 0.9, "importance": 0.01},
    },
}


@pytest.fixture(autouse=True)
def _nothing_registered(monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})


def events(**architecture):
    trace = minder.run(minder.Scenario(**CHORES), minder.Architecture(**architecture)).trace
    return list(trace.events())


def parts(truth, whole, sequence):
    class Newest(ByBids):
        def priority(self, motivator, now):
            return whole(motivator.born)

        def order(self, motivators, now):
            return sequence(super().order(motivators, now))

        def gives_up(self, motivator, now):
            return truth(super().gives_up(motivator, now))

        def preempts(self, newcomer, current, step, now):
            return truth(step != "decide")

    class Shutter(minder.Filter):
        def threshold(self, motivator, now):
            return whole(9 * (now // 3_600_000 % 4 == 0))

        def look_again(self, motivator, now):
            return whole(3_600_000 - now % 3_600_000)

        def discriminates(self):
            return truth(True)

    class Shopper(minder.Planner):
        def plan(self, motivator, prospect):
            return sequence(["buy", "cook"])

    class Shrug(minder.Strategy):
        def suits(self, state, now):
            return truth(state.name == "perturbance")

        def apply(self, state, now):
            self.levers.reappraise(state.topic, 0.5, whole(60_000))

    return {
        "filter": Shutter,
        "deliberative": {"order": Newest, "planner": Shopper},
        "meta": {"strategies": [Shrug], "perturbance": 2},
    }


@pytest.mark.parametrize("sequence", [tuple, np.array])
def test_numpy_gives_the_same_life_as_python(sequence):
    plain = events(**parts(bool, int, list))
    assert {"reappraise", "judge", "schedule", "preempt"} <= {event["kind"] for event in plain}
    assert events(**parts(np.bool_, np.int64, sequence)) == plain


def test_the_economy_can_be_extended():
    class Same(LibidinalEconomy):
        def bid(self, producer):
            return super().bid(producer)

    assert events(value={"kind": Same, "management_fee": 1}) == events(value={"management_fee": 1})


def test_a_missing_method_is_named():
    class Blank(minder.Scheduler):
        pass

    with pytest.raises(NotImplementedError, match="Blank has no `priority`"):
        events(deliberative={"order": Blank})


def test_endless_thought_that_takes_no_time_is_stopped(monkeypatch):
    class Brooder(minder.Planner):
        def rethink(self, motivator, prospect):
            while True:
                yield "again"

    monkeypatch.setattr("minder.mind.management.planning.MOST_AT_ONCE", 1000)
    with pytest.raises(minder.InputError, match=r"Brooder\.rethink has imagined 1,000 steps"):
        events(deliberative={"planner": Brooder, "unlimited": True})
