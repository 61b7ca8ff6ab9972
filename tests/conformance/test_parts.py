"""The checker on filters, schedulers, planners and strategies, and on worlds that await."""

import random
from math import exp

import pytest
import simpy

import minder
from tests.recording import call


@pytest.fixture(autouse=True)
def _nothing_registered(monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})


def faulty():
    class Misspelt(minder.Filter):
        def treshold(self, motivator, now):
            return 0.5

    class Restless(minder.Filter):
        def start(self, now):
            pass

    class Wordy(minder.Filter):
        def threshold(self, motivator, now):
            return "high"

    class Listed(minder.Filter):
        def threshold(self, motivator, now):
            return 0.5

        def group(self, motivator):
            return [motivator.topic]

    class Moody(minder.Filter):
        def threshold(self, motivator, now):
            return self.draw()

    class Lumper(minder.Filter):
        def threshold(self, motivator, now):
            return 0.4 + len(motivator.topic) / 20

        def group(self, motivator):
            return None

    class Fading(minder.Filter):
        last = 0

        def surfaced(self, motivator, now):
            self.last = now

        def threshold(self, motivator, now):
            return 0.2 + exp((self.last - now) / 600_000)

    class Idle(minder.Scheduler):
        pass

    class Undecided(minder.Scheduler):
        def priority(self, motivator, now):
            return motivator.born

        def preempts(self, newcomer, current, step, now):
            newcomer.insistence > 0.5  # noqa: B015

    class Dicey(minder.Scheduler):
        def priority(self, motivator, now):
            return random.random()

    class Salted(minder.Scheduler):
        def priority(self, motivator, now):
            return hash(motivator.name) % 1000

    class Dreamer(minder.Planner):
        def plan(self, motivator, prospect):
            return ["fly"]

    class Vague(minder.Strategy):
        def suits(self, state, now):
            return state.topic

        def apply(self, state, now):
            pass

    def failing_at(trouble):
        class Brittle(minder.Strategy):
            def suits(self, state, now):
                return state.name == trouble

            def apply(self, state, now):
                raise KeyError(trouble)

        return Brittle, "It runs", f"KeyError: {trouble!r}"

    return [
        (Misspelt, "Its methods", "did you mean `threshold`"),
        (Restless, "Its methods", "Restless.start must take (self)"),
        (Wordy, "It runs", "Wordy.threshold gave 'high'; it must give a number"),
        (Listed, "It runs", "Listed.group gave ['"),
        (Moody, "Looking", "has value"),
        (Lumper, "Those of one group", "are both in the group None"),
        (Fading, "It says when to look again", "there is room"),
        (Idle, "Its methods", "Idle has no `priority`"),
        (Undecided, "It runs", "Undecided.preempts gave None; it must give True or False"),
        (Dicey, "The same seed", "has "),
        (Salted, "It gives them in another process", "has "),
        (Dreamer, "It runs", "Dreamer.plan gave ['fly']"),
        (Vague, "It runs", "Vague.suits gave "),
        *map(failing_at, ("perturbance", "overload", "last-resort")),
    ]


@pytest.mark.parametrize(
    ("subject", "check", "fault"), faulty(), ids=lambda x: getattr(x, "__name__", "")
)
def test_each_fault_fails_its_own_check_alone(subject, check, fault):
    report = minder.conform(subject)
    (failed,) = [each for each in report.checks if not each.holds]
    assert failed.name.startswith(check), report
    assert fault in failed.fault


def test_a_part_is_tried_with_the_parameters_given():
    class Lottery(minder.Scheduler):
        class Parameters(minder.Scheduler.Parameters):
            tickets: int = 10

        def priority(self, motivator, now):
            return self.draw() / self.parameters.tickets

    assert minder.conform(Lottery)
    assert "ZeroDivisionError" in repr(minder.conform(Lottery, tickets=0))
    with pytest.raises(minder.InputError, match="did you mean 'tickets'"):
        minder.conform(Lottery, tikets=1)


def test_the_command_takes_a_part_by_name(capsys, monkeypatch):
    status, out, _ = call(capsys, monkeypatch, "conform", "planner:look-up")
    assert (status, out.splitlines()[0]) == (0, "The planner look-up conforms.")


def test_a_world_may_have_its_actions_await():
    class Workshop(minder.World):
        defaults = """
        duration = "1d"
        generactivators.a = { on = "order", plan = "p" }
        plans.p.rules = [{ do = "work" }]
        actions.work = { takes = "5min" }
        """

        def start(self):
            self.lathe, self.jobs = simpy.Resource(self.clock), 0
            self.order()

        def order(self):
            self.show("order")
            self.after("1h", self.order)

        def begin(self, action, about, cause):
            self.jobs += 1
            if self.jobs % 3 == 0:
                return self.lathe.request()
            return self.clock.timeout(1000) if self.jobs % 3 == 1 else self.turn()

        def turn(self):
            yield self.clock.timeout(2000)

        def act(self, action, about, cause):
            return minder.Outcome(True)

    assert minder.conform(Workshop)
