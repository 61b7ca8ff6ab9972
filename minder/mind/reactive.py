"""The reactive layer: cheap, parallel, and never in need of attention."""

from math import nan
from typing import TYPE_CHECKING, Final

from minder.core.conditions import FIGURE, spelt
from minder.core.events import NO_EVENT, Kind
from minder.core.protocols import Cue, Outcome
from minder.core.streams import Draw, exponential
from minder.core.substate import Substate
from minder.mind.deadlines import Deadlines
from minder.mind.execution import LAPSED
from minder.mind.motivator import WISH, Generactivator, Motivator
from minder.mind.parameters import ReactiveParameters
from minder.mind.plans import Step

if TYPE_CHECKING:
    from minder.mind.mind import Mind

_WITHDRAWN: Final = Outcome(False)


class Alarm(Substate):
    __slots__ = ("ringing", "step")

    def __init__(self, name: str, step: Step) -> None:
        super().__init__(name, "alarm", innate=True)
        self.step = step
        self.ringing = False


class ReactiveLayer:
    """Percepts are met at once. Its process serves the schedule: crossings, lapses and returns."""

    def __init__(self, mind: "Mind", parameters: ReactiveParameters, draw: Draw) -> None:
        self._mind = mind
        self.retune(parameters)
        self._draw = draw
        self._schedule = mind.schedule
        self._deadlines = Deadlines(mind.timeline, mind.schedule, self._expire)
        self.recorder = mind.recorder("reactive")
        self._watchers: dict[str, dict[Generactivator, None]] = {}
        self._everyone: dict[str, tuple[Generactivator, ...]] = {}
        """The watchers as they last stood, since a cue may add to them or drop some."""
        self._audiences: dict[str, dict[str, tuple[Generactivator, ...]]] = {}
        """By trigger and figure, so that a cue about one costs the same however many there are."""
        self._alarms: dict[str, list[Alarm]] = {}
        self._guarded: dict[str | None, dict[int, Motivator]] = {}
        """Those with conditions: under their figure if all concern it, and else under None."""
        self.motivators: dict[int, Motivator] = {}
        mind.timeline.clock.process(mind.schedule.process())

    def retune(self, parameters: ReactiveParameters) -> None:
        self._parameters = parameters
        self._noise = parameters.noise

    def watch(self, generactivator: Generactivator) -> None:
        for trigger in generactivator.triggers:
            self._changing(trigger)[generactivator] = None

    def unwatch(self, generactivator: Generactivator) -> None:
        for trigger in generactivator.triggers:
            del self._changing(trigger)[generactivator]

    def _changing(self, trigger: str) -> dict[Generactivator, None]:
        self._everyone.pop(trigger, None)
        self._audiences.pop(trigger, None)
        return self._watchers.setdefault(trigger, {})

    def arm(self, alarm: Alarm, triggers: list[str]) -> None:
        for trigger in triggers:
            self._alarms.setdefault(trigger, []).append(alarm)

    def react(
        self,
        cue: Cue,
        cause: int,
        importance: float | None = None,
        suppliers: tuple[Substate, ...] = (),
    ) -> None:
        about = cue.about
        for trigger in cue.triggers:
            if self._alarms and trigger in self._alarms and self._parameters.alarms:
                for alarm in self._alarms[trigger]:
                    self._ring(alarm, about, cause)
            for watcher in self._audience(trigger, about):
                if not watcher.selected:
                    continue
                if watcher.contest is not None:
                    if (chosen := watcher.contest.choose(watcher, suppliers, cause)) is not None:
                        self.produce(chosen, cause, importance, suppliers, cue.salience)
                elif watcher.valuation.match(watcher, cause):
                    self.produce(watcher, cause, importance, suppliers, cue.salience)
                else:
                    self._mind.selection.deselect(watcher, cause)

    def _audience(self, trigger: str, about: str | None) -> tuple[Generactivator, ...]:
        if (watchers := self._everyone.get(trigger)) is None:
            watchers = self._everyone[trigger] = tuple(self._watchers.get(trigger, ()))
        if about is None or not watchers:
            return watchers
        audiences = self._audiences.setdefault(trigger, {})
        if (audience := audiences.get(about)) is None:
            audience = tuple(w for w in watchers if w.about in (about, None))
            audiences[about] = audience
        return audience

    def belief_changed(self, fact: str, about: str | None, holds: bool, cause: int) -> None:
        beliefs = self._mind.beliefs
        guarded = {**self._guarded.get(about, {}), **self._guarded.get(None, {})}
        for id in sorted(guarded):
            motivator = guarded[id]
            producer = motivator.producer
            if motivator.state in ("waiting", "surfaced", "postponed") and not beliefs.hold(
                producer.lineage.when, producer.about, producer.assumes
            ):
                self.drop(motivator, "withdraw", cause)
        family = spelt(fact, FIGURE if about else about, holds)
        self.react(Cue(spelt(fact, about, holds), about, family), cause)

    def produce(
        self,
        producer: Generactivator,
        cause: int,
        importance: float | None = None,
        suppliers: tuple[Substate, ...] = (),
        salience: float = 1.0,
        returning: bool = False,
        pressure: float = 0.0,
    ) -> None:
        """Generate a motivator, or re-rate the one that the producer already has."""
        mind = self._mind
        now, motivator = mind.timeline.now, producer.motivator
        if not producer.lineage.ready(now, mind.beliefs, producer.assumes):
            return
        if salience != 1 and importance is None:
            importance = producer.importance * salience
        if motivator is not None:
            if importance is not None:
                mind.control.reassess(motivator, importance, cause)
            if motivator.ticket == NO_EVENT:
                return
        claim = producer.valuation.produce(producer, cause)
        if claim is None:
            mind.selection.deselect(producer, cause)
            return
        insistence = float(claim) * salience + (pressure + self._noise * (2 * self._draw() - 1))
        if insistence < 0.0:
            insistence = 0.0
        if motivator is not None:
            motivator.salience = salience
            self._rerate(motivator, insistence, now, cause)
            return
        hopeless = producer.plan.hopeless
        wish = (
            bool(hopeless)
            and mind.beliefs.hold(hopeless, producer.about, producer.assumes)
            and self._draw() < self._parameters.wishing
        )
        id = self.recorder.event(
            "generate", producer.name, producer.about, cause, insistence, NO_EVENT,
            WISH if wish else producer.attitude, producer.urgency,
        )  # fmt: skip
        merit = producer.importance if importance is None else importance
        motivator = Motivator(
            id, producer, insistence, merit, now, suppliers, returning, wish, pressure, salience
        )
        producer.motivator = self.motivators[id] = motivator
        if producer.lineage.when:
            self._guarded.setdefault(producer.lineage.guard, {})[id] = motivator
        if motivator.deadline is not None:
            self._deadlines.watch(motivator, motivator.deadline)
        if producer.automatic and not mind.asleep and not wish:
            self.make_habit(motivator)
            mind.execution.follow(motivator, self.recorder)
            return
        mind.filter.offer(motivator, now)

    def _rerate(self, motivator: Motivator, guess: float, now: int, cause: int) -> None:
        filter = self._mind.filter
        grown = filter.insistence(motivator, now)
        motivator.pressure = max(0.0, grown - guess)
        motivator.insistence = max(guess, grown)
        motivator.rated = now
        motivator.latest = self.recorder.event(
            "rerate", motivator.name, motivator.about, cause, motivator.insistence, motivator.id,
            None, motivator.urgency,
        )  # fmt: skip
        filter.remove(motivator)
        filter.offer(motivator, now)

    def _expire(self, motivator: Motivator) -> None:
        if motivator.state in ("waiting", "postponed"):
            self.drop(motivator, "lapse", motivator.latest)
        else:
            self._mind.control.lapse(motivator)

    def drop(self, motivator: Motivator, kind: Kind, cause: int) -> None:
        self._mind.filter.remove(motivator)
        ending = self.recorder.event(
            kind, motivator.name, motivator.about, cause, nan, motivator.id
        )
        if motivator.state == "surfaced":
            self._mind.control.take_away(motivator, ending)
        self._mind.conclude(motivator, LAPSED if kind == "lapse" else _WITHDRAWN, ending)

    def end(self, motivator: Motivator) -> None:
        motivator.state = "ended"
        motivator.producer.motivator = None
        del self.motivators[motivator.id]
        if (lineage := motivator.producer.lineage).when:
            del self._guarded[lineage.guard][motivator.id]

    def persist(self, motivator: Motivator, rejected: bool, cause: int) -> None:
        """An unsatisfied motivator may well be produced again, the more so if it had to wait."""
        parameters, draw, modes = self._parameters, self._draw, self._mind.modes
        # A rival is chosen afresh each time, and has no claim to another try.
        if motivator.producer.contest is not None or (modes and modes.mode == "sadness"):
            return
        if draw() < parameters.persistence * min(1.0, motivator.surfaced_at):
            delay = 1 + int(exponential(draw, parameters.recurrence))
            self._schedule.after(delay, self.recur, motivator, rejected, cause)

    def recur(self, former: Motivator, rejected: bool, cause: int) -> None:
        producer = former.producer
        if producer.selected and producer.motivator is None:
            pressure = former.pressure * self._parameters.carry_over
            self.produce(producer, cause, former.merit, (), former.salience, rejected, pressure)

    def make_habit(self, motivator: Motivator) -> None:
        motivator.state = "automatic"
        motivator.assumes = motivator.producer.assumes
        motivator.latest = self.recorder.event(
            "habit", motivator.name, motivator.about, motivator.id, nan, motivator.id,
            motivator.plan.name,
        )  # fmt: skip

    def _ring(self, alarm: Alarm, about: str | None, cause: int) -> None:
        if not alarm.ringing:
            alarm.ringing = True
            step = alarm.step
            event = self.recorder.event(
                "alarm", alarm.name, about, cause, nan, NO_EVENT, step.action
            )
            self._mind.control.halt(step.takes, event)
            if self._mind.modes is not None:
                self._mind.modes.signal("fear", alarm, event)
            self._schedule.after(step.takes, self._fall_silent, alarm, about, event)

    def _fall_silent(self, alarm: Alarm, about: str | None, cause: int) -> None:
        alarm.ringing = False
        self._mind.execution.perform(
            alarm.step, alarm.step.takes, alarm, about, (), NO_EVENT, cause, self.recorder
        )
