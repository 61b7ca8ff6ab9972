"""The checker on bids, orders, second thoughts and a filter's claim that it need not be asked."""

import pytest

import minder


@pytest.fixture(autouse=True)
def _nothing_registered(monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})


class Lavish(minder.Valuation):
    def bid(self, producer):
        return 1.5


class Escalating(minder.Valuation):
    asked = 0

    def bid(self, producer):
        self.asked += 1
        return self.asked % 7 / 7


class Forgetful(minder.Valuation):
    def buy(self, producer, time, cause):
        pass


class Oldest(minder.Scheduler):
    def priority(self, motivator, now):
        return -motivator.born


class Dropper(Oldest):
    def order(self, motivators, now):
        return motivators[:1]


class Vague(Oldest):
    def gives_up(self, motivator, now):
        return motivator.deadline - now


class Dreamer(minder.Planner):
    def rethink(self, motivator, prospect):
        yield "a dream"
        return ["teleport"] if "stove" in str(prospect.goals) else self.NO_WAY


class Sly(minder.Filter):
    def threshold(self, motivator, now):
        return self.attention.level + 0.1 * (motivator.motive == "chores")

    def discriminates(self):
        return bool(self.attention.suppressed)


@pytest.mark.parametrize(
    ("subject", "fault"),
    [
        (Lavish, "Lavish.bid gave 1.5; it must give a number from 0 to 1"),
        (Escalating, "Looking at it changes nothing: FAILS"),
        (Forgetful, "Forgetful.buy gave None; it must give True or False"),
        (Dropper, "it must give the same motivators, in a list"),
        (Vague, "Vague.gives_up gave"),
        (Dreamer, "a kitchen, forked: InputError: Dreamer.rethink gave ['teleport']"),
        (Sly, "`discriminates` last gave False, and yet chores faces"),
    ],
)
def test_the_fault_is_named(subject, fault):
    report = minder.conform(subject)
    assert not report and fault in str(report)


@pytest.mark.parametrize("bid", [1.5, -0.1, float("nan"), None])
def test_a_bid_out_of_range_is_an_error_in_a_run(bid, monkeypatch):
    monkeypatch.setattr(Lavish, "bid", lambda self, producer: bid)
    with pytest.raises(minder.InputError, match=f"Lavish.bid gave {bid}; it must give a number"):
        minder.run(minder.Scenario(duration="2d"), minder.Architecture(value=Lavish))
