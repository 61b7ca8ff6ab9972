"""Follows a motivator's plan to its end, whether management or a habit is in charge of it."""

from collections.abc import Callable
from functools import partial
from math import ceil, nan
from typing import Any, Final

from minder.core.conditions import Condition
from minder.core.events import Kind, Recorder
from minder.core.protocols import Effectors, Outcome
from minder.core.repertoire import SELF
from minder.core.senses import Cue, plain
from minder.core.substate import Substate
from minder.core.timer import Schedule, Timeline
from minder.mind.awaited import Awaited, is_awaitable
from minder.mind.beliefs import Beliefs
from minder.mind.junctures import Junctures
from minder.mind.motivator import Motivator
from minder.mind.plans import Step
from minder.mind.roles import Control, Fears, Growth, Monitor, Reactions
from minder.mind.setbacks import Setbacks
from minder.spec.units import HOUR

LONGEST_CHAIN: Final = 8
LAPSED: Final = Outcome(False, "lapsed")
_FAILED: Final = Outcome(False, "failed")
_UNABLE: Final = Outcome(False)
_REACHED: Final = Outcome(True)


class Execution:
    _reactions: Reactions
    _control: Control
    _monitor: Monitor
    _growth: Growth
    _fears: Fears

    def __init__(
        self,
        timeline: Timeline,
        schedule: Schedule,
        beliefs: Beliefs,
        world: Effectors,
        junctures: Junctures,
        setbacks: Setbacks,
    ) -> None:
        self._timeline, self._schedule, self._beliefs = timeline, schedule, beliefs
        self._world, self._junctures, self._setbacks = world, junctures, setbacks

    def connect(
        self, reactions: Reactions, control: Control, monitor: Monitor, growth: Growth, fears: Fears
    ) -> None:
        self._reactions, self._control = reactions, control
        self._monitor, self._growth, self._fears = monitor, growth, fears

    def next_step(self, motivator: Motivator, recorder: Recorder) -> Step | None:
        """The rule to follow now. If there is none, it has ended or is back with management."""
        if self.reached(motivator):
            changed = self._beliefs.last_change(motivator.plan.done, motivator.about)
            motivator.latest = max(motivator.latest, changed)
            self._end(motivator, "satisfy", _REACHED, recorder)
            return None
        if motivator.deadline is not None and self._timeline.now >= motivator.deadline:
            self._end(motivator, "lapse", LAPSED, recorder)
            return None
        step = motivator.next_rule(self._beliefs)
        if step is None and self._control.replan(motivator):
            ready = motivator.state != "ended" and motivator.expanded and motivator.search is None
            return self.next_step(motivator, recorder) if ready else None
        if step is None:
            self._end(motivator, "fail", _FAILED, recorder)
        elif step is not motivator.step:
            motivator.step, motivator.remaining, motivator.length = step, step.takes, step.takes
            motivator.abandoned = None
        return step

    def reached(self, motivator: Motivator) -> bool:
        return motivator.plan.is_done(self._beliefs, motivator.about, motivator.assumes)

    def first_step(self, motivator: Motivator) -> Step | None:
        return motivator.next_rule(self._beliefs)

    def holds(self, conditions: tuple[Condition, ...], motivator: Motivator) -> bool:
        return self._beliefs.hold(conditions, motivator.about, motivator.assumes)

    def follow(self, motivator: Motivator, recorder: Recorder) -> None:
        """See a plan through beside whatever else is going on."""
        if self.next_step(motivator, recorder) is not None:
            if (time := self.begin(motivator)) is None:
                self.await_end(motivator, self._schedule.after, 0, self._go_on, motivator, recorder)
            else:
                self._schedule.after(time, self._go_on, motivator, recorder)

    def _go_on(self, motivator: Motivator, recorder: Recorder) -> None:
        if motivator.state != "ended":
            self.complete_step(motivator, recorder)
        if motivator.state != "ended":
            self.follow(motivator, recorder)

    def begin(self, motivator: Motivator) -> int | None:
        """Start or resume its action. Gives the time to go, or None if the world will say when."""
        assert motivator.step is not None
        abandoned, motivator.abandoned = motivator.abandoned, None
        if abandoned is not None and abandoned.came:
            # To ask again would lose what a store has already handed over.
            motivator.length += 1 - motivator.remaining
            motivator.remaining, motivator.action_ends = 1, self._timeline.now + 1
            return 1
        left: Any = self._world.begin(motivator.step.action, motivator.about, motivator.latest)
        if left is not None:
            if is_awaitable(left):
                motivator.awaited = Awaited(self._timeline.clock, left, motivator.remaining)
                motivator.length -= motivator.remaining
                return None
            # An action takes at least a tick, so that time always advances.
            time = max(1, ceil(float(left)))
            motivator.length += time - motivator.remaining
            motivator.remaining = time
        motivator.action_ends = self._timeline.now + motivator.remaining
        return motivator.remaining

    def await_end(self, motivator: Motivator, call: Callable[..., None], *arguments: Any) -> None:
        assert motivator.awaited is not None
        motivator.awaited.then(partial(call, *arguments))

    def still_right(self, motivator: Motivator) -> bool:
        """Whether its plan still calls for the action that is under way."""
        return not self.reached(motivator) and motivator.next_rule(self._beliefs) is motivator.step

    def stop(self, motivator: Motivator) -> None:
        """Break off its action, if one is under way."""
        now, awaited = self._timeline.now, motivator.awaited
        if awaited is not None:
            motivator.remaining, motivator.abandoned = awaited.break_off(), awaited
            motivator.length += now - awaited.began + motivator.remaining
        elif motivator.action_ends is not None:
            motivator.remaining = motivator.action_ends - now
        else:
            return
        assert motivator.step is not None
        motivator.action_ends = motivator.awaited = None
        self._world.stop(motivator.step.action, motivator.about)

    def complete_step(self, motivator: Motivator, recorder: Recorder) -> None:
        """The action's time is up, and the world says what came of it."""
        step, producer = motivator.step, motivator.producer
        assert step is not None
        if motivator.awaited is not None:
            motivator.length += self._timeline.now - motivator.awaited.began
        motivator.step = motivator.action_ends = motivator.awaited = None
        act, outcome = self.perform(
            step, motivator.length, producer, motivator.about, motivator.suppliers, motivator.id,
            motivator.latest, recorder,
        )  # fmt: skip
        motivator.latest, motivator.last_action = act, step.action
        producer.valuation.act(producer, act)
        self._setbacks.note(step.action, motivator.about, outcome.succeeded)
        if not outcome.succeeded:
            motivator.failures += 1
            if not self._junctures.meet("failure", producer, motivator, act):
                self._end(motivator, "fail", outcome if outcome.signal else _FAILED, recorder)
            return
        self._junctures.meet("success", producer, motivator, act)
        motivator.progress += 1
        if step.averts:
            outcome = self._fears.escape(motivator, outcome, act)
        if step.finishes:
            self._end(motivator, "satisfy", outcome, recorder)
        elif outcome.signal is not None:
            self._growth.credit(motivator, outcome, act)

    def perform(
        self,
        step: Step,
        length: int,
        actor: Substate,
        about: str | None,
        suppliers: tuple[Substate, ...],
        motivator: int,
        cause: int,
        recorder: Recorder,
    ) -> tuple[int, Outcome]:
        act = recorder.event("act", actor.name, about, cause, length, motivator, step.action)
        topic = None if about == SELF else about
        if step.needs and not self._beliefs.hold(step.needs, topic):
            return act, _UNABLE
        outcome = plain(self._world.act(step.action, about, act), topic)
        if step.changes_facts and outcome.succeeded:
            self._world.bring_about(step.action, topic, act)
        if step.raises is not None and outcome.succeeded:
            # A norm stands outside the economy, so it can be nobody's supplier.
            chain = () if actor.role == "norm" else (actor, *suppliers)[:LONGEST_CHAIN]
            cue = Cue(step.raises, topic)
            self._schedule.after(0, self._reactions.raise_cue, cue, chain, act)
            self._growth.note_raised(step.raises, actor if chain else None, act)
        return act, outcome

    def _end(self, motivator: Motivator, kind: Kind, outcome: Outcome, recorder: Recorder) -> None:
        hours = (self._timeline.now - motivator.born) / HOUR if kind == "satisfy" else nan
        ending = recorder.event(
            kind, motivator.name, motivator.about, motivator.latest, hours, motivator.id,
            motivator.producer.lineage.origin,
        )  # fmt: skip
        self.conclude(motivator, outcome, ending)
        if kind == "fail":
            self._reactions.persist(motivator, False, ending)

    def conclude(self, motivator: Motivator, outcome: Outcome, cause: int) -> None:
        """A motivator has ended, one way or another, and every layer hears of it."""
        state = motivator.state
        if state != "waiting" and state != "automatic":
            self._control.release(motivator, cause)
        self._reactions.end(motivator, outcome)
        self._monitor.wake_monitor()
        if motivator.producer.role != "norm":
            tested = state != "waiting" and state != "postponed" and not outcome.succeeded
            self._growth.learn(motivator, outcome, tested, cause)
        motivator.view = motivator.search = None
