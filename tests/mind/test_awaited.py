"""Actions that wait on a world's own SimPy model."""

import pytest
import simpy

import minder
from minder.spec.files import merged
from minder.spec.units import MINUTE
from tests.lab import PLAIN, Life, cue, motive


class Workshop(minder.World):
    """Others hold the lathe, and the gate is shut, until 2h. A turn on it lasts half an hour."""

    class Parameters(minder.World.Parameters):
        awaits: str = "resource"

    def start(self):
        self.lathe, self.gate = simpy.Resource(self.clock), self.clock.event()
        self.after("2h", self.lathe.release, self.lathe.request())
        self.after("2h", self.gate.succeed)
        self.after("23h", lambda: self.note("users", self.lathe.count + len(self.lathe.queue)))

    def begin(self, action, about, cause):
        if action == "toil":
            ways = {"resource": self.lathe.request, "event": lambda: self.gate}
            return ways.get(self.scenario.awaits, self.turn)()

    def turn(self):
        with self.lathe.request() as request:
            yield request
            yield self.clock.timeout(30 * MINUTE)

    def act(self, action, about, cause):
        return minder.Outcome(True)


class Nightfall(Workshop):
    def start(self):
        super().start()
        for time, asleep in (("2h 4min", True), ("5h", False)):
            self.after(time, self.senses.sleep, asleep, -1)


class Shift(Life):
    def __init__(self, awaits, architecture=None, world=Workshop, script=(), **keys):
        scenario = minder.Scenario(
            world=world,
            awaits=awaits,
            duration="1d",
            generactivators={
                "a": motive("x", **{"insistence": 0.5} | keys),
                "b": motive("y", plan="errand", insistence=0.9, importance=0.7),
            },
            plans={
                "job": {"rules": [{"do": "toil"}], "automatic": True},
                "errand": {"rules": [{"do": "dash"}]},
            },
            actions={"toil": {"takes": "10min"}, "dash": {"takes": "5min"}},
            script=[cue("1h", "x"), *script],
        )
        trace = minder.run(scenario, minder.Architecture(**merged(PLAIN, architecture or {}))).trace
        self.events = [event for batch in trace.batches() for event in batch.to_pylist()]
        assert [note["value"] for note in self.of("note")] == [0], "the lathe is still claimed"


ENDS = [("event", "2h"), ("resource", "2h 10min"), ("generator", "2h 30min")]


@pytest.mark.parametrize("managed", [True, False])
@pytest.mark.parametrize(("awaits", "end"), ENDS)
def test_an_action_ends_when_what_it_awaits_is_over(awaits, end, managed):
    shift = Shift(awaits, {"deliberative": {"enabled": managed}})
    assert shift.log("satisfy") == [f"{end} satisfy a"]


@pytest.mark.parametrize(("awaits", "end"), ENDS)
def test_one_that_is_preempted_as_it_waits_asks_again(awaits, end):
    shift = Shift(awaits, script=[cue("1h 30min", "y")])
    assert shift.log("satisfy") == ["1h 39min satisfy b", f"{end} satisfy a"]


def test_time_already_spent_with_a_resource_counts():
    shift = Shift("resource", script=[cue("2h 4min", "y")])
    assert shift.log("satisfy") == ["2h 13min satisfy b", "2h 19min satisfy a"]


@pytest.mark.parametrize("managed", [True, False])
@pytest.mark.parametrize("awaits", [awaits for awaits, _ in ENDS])
def test_one_that_lapses_gives_up_its_place(awaits, managed):
    shift = Shift(awaits, {"deliberative": {"enabled": managed}}, expires="30min")
    assert shift.log("act", "lapse") == ["1h 30min lapse a"]


@pytest.mark.parametrize(("awaits", "end"), [("resource", "5h 6min"), ("generator", "5h 30min")])
def test_sleep_breaks_it_off_until_waking(awaits, end):
    assert Shift(awaits, world=Nightfall).log("satisfy") == [f"{end} satisfy a"]


def test_a_habit_awaits_too():
    shift = Shift("generator", {"reactive": {"practice": 1}}, script=[cue("4h", "x")])
    assert shift.log("habit", "satisfy")[1:] == ["4h habit a", "4h 30min satisfy a"]


class Delivery(Workshop):
    """One part is delivered, at 2h."""

    def start(self):
        super().start()
        self.parts = simpy.Store(self.clock)
        self.after("2h", self.parts.put, "part")

    def begin(self, action, about, cause):
        if action == "toil":
            return self.parts.get() if self.scenario.awaits == "store" else self.turn()

    def turn(self):
        with self.parts.get() as request:
            yield request


@pytest.mark.parametrize("awaits", ["store", "generator"])
@pytest.mark.parametrize("at", ["1h 30min", "2h"])
def test_what_a_store_gives_is_not_lost_to_a_preemption(awaits, at):
    shift = Shift(awaits, world=Delivery, script=[cue(at, "y")])
    assert [event["subject"] for event in shift.of("satisfy")] == ["b", "a"]


@pytest.mark.parametrize("awaits", ["store", "generator"])
@pytest.mark.parametrize("turns", range(6))
def test_nor_whatever_the_order_of_events_within_that_millisecond(awaits, turns):
    class Race(Delivery):
        def start(self):
            Workshop.start(self)
            self.parts = simpy.Store(self.clock)
            self.clock.process(self.later(turns, self.parts.put, "part"))
            self.clock.process(self.later(3, self.show, "y"))

        def later(self, turns, call, argument):
            yield self.clock.timeout(120 * MINUTE)
            for _ in range(turns):
                yield self.clock.timeout(0)
            call(argument)

    shift = Shift(awaits, world=Race)
    assert sorted(event["subject"] for event in shift.of("satisfy")) == ["a", "b"]
