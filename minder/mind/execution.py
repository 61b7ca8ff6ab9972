"""Follows a motivator's plan, whether management or a habit is in charge of it."""

from math import ceil, nan
from typing import TYPE_CHECKING, Final

from minder.core.events import Kind, Recorder
from minder.core.protocols import Cue, Effectors, Outcome, plain
from minder.core.repertoire import SELF
from minder.core.substate import Substate
from minder.mind.motivator import Motivator
from minder.mind.plans import Step
from minder.spec.units import HOUR

if TYPE_CHECKING:
    from minder.mind.mind import Mind

LONGEST_CHAIN: Final = 8
LAPSED: Final = Outcome(False, "lapsed")
_FAILED: Final = Outcome(False, "failed")
_REACHED: Final = Outcome(True)


class Execution:
    def __init__(self, mind: "Mind", world: Effectors) -> None:
        self._mind = mind
        self._world = world
        self._beliefs = mind.beliefs

    def next_step(self, motivator: Motivator, recorder: Recorder) -> Step | None:
        """The rule to follow now. If there is none, the motivator has ended."""
        plan, about, assumes = motivator.plan, motivator.about, motivator.assumes
        if plan.done and self._beliefs.hold(plan.done, about, assumes):
            motivator.latest = max(motivator.latest, self._beliefs.last_change(plan.done, about))
            self._end(motivator, "satisfy", _REACHED, recorder)
            return None
        if motivator.deadline is not None and self._mind.timeline.now >= motivator.deadline:
            self._end(motivator, "lapse", LAPSED, recorder)
            return None
        step = plan.step(self._beliefs, about, assumes)
        if step is None:
            self._end(motivator, "fail", _FAILED, recorder)
        elif step is not motivator.step:
            motivator.step, motivator.remaining, motivator.length = step, step.takes, step.takes
        return step

    def follow(self, motivator: Motivator, recorder: Recorder) -> None:
        """See a plan through beside whatever else is going on."""
        if self.next_step(motivator, recorder) is not None:
            self._mind.schedule.after(self.begin(motivator), self._follow_on, motivator, recorder)

    def begin(self, motivator: Motivator) -> int:
        """Start or resume its action, and say how long there is to go."""
        assert motivator.step is not None
        left = self._world.begin(motivator.step.action, motivator.about, motivator.latest)
        if left is not None:
            # An action takes at least a tick, so that time always advances.
            time = max(1, ceil(float(left)))
            motivator.length += time - motivator.remaining
            motivator.remaining = time
        motivator.action_ends = self._mind.timeline.now + motivator.remaining
        return motivator.remaining

    def stop(self, motivator: Motivator) -> None:
        """Break off its action, if one is under way."""
        if motivator.step is not None and motivator.action_ends is not None:
            motivator.remaining = motivator.action_ends - self._mind.timeline.now
            motivator.action_ends = None
            self._world.stop(motivator.step.action, motivator.about)

    def _follow_on(self, motivator: Motivator, recorder: Recorder) -> None:
        if motivator.state != "ended":
            self.complete_step(motivator, recorder)
        if motivator.state != "ended":
            self.follow(motivator, recorder)

    def complete_step(self, motivator: Motivator, recorder: Recorder) -> None:
        """The action's time is up, and the world says what came of it."""
        step, motivator.step, motivator.action_ends = motivator.step, None, None
        assert step is not None
        motivator.latest, outcome = self.perform(
            step, motivator.length, motivator.producer, motivator.about, motivator.suppliers,
            motivator.id, motivator.latest, recorder,
        )  # fmt: skip
        motivator.producer.valuation.act(motivator.producer, motivator.latest)
        if (modes := self._mind.modes) is not None:
            if outcome.succeeded:
                modes.signal("happiness", motivator.producer, motivator.latest)
            elif modes.frustrate(motivator):
                return
        if not outcome.succeeded:
            self._end(motivator, "fail", outcome if outcome.signal else _FAILED, recorder)
        elif step.finishes:
            self._end(motivator, "satisfy", outcome, recorder)
        elif outcome.signal is not None:
            self._mind.credit(motivator, outcome, motivator.latest)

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
        outcome = plain(self._world.act(step.action, about, act))
        if step.raises is not None and outcome.succeeded:
            # A norm stands outside the economy, so it can be nobody's supplier.
            chain = () if actor.role == "norm" else (actor, *suppliers)[:LONGEST_CHAIN]
            cue = Cue(step.raises, None if about == SELF else about)
            self._mind.schedule.after(0, self._mind.raise_cue, cue, chain, act)
        return act, outcome

    def _end(self, motivator: Motivator, kind: Kind, outcome: Outcome, recorder: Recorder) -> None:
        mind = self._mind
        hours = (mind.timeline.now - motivator.born) / HOUR if kind == "satisfy" else nan
        ending = recorder.event(
            kind, motivator.name, motivator.about, motivator.latest, hours, motivator.id,
            motivator.producer.lineage.origin,
        )  # fmt: skip
        if motivator.state == "adopted":
            mind.control.release(motivator, ending)
        mind.conclude(motivator, outcome, ending)
        if kind == "fail":
            mind.reactive.persist(motivator, False, ending)
