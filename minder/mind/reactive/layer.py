"""Meets each percept at once, and makes motivators."""

from math import nan
from typing import Final

from minder.core.conditions import TOPIC, spelt
from minder.core.events import NO_EVENT, Kind, Recorder
from minder.core.protocols import Outcome
from minder.core.senses import Cue
from minder.core.streams import Draw, exponential
from minder.core.substate import Substate
from minder.core.timer import Schedule, Timeline
from minder.mind.beliefs import Beliefs
from minder.mind.execution import LAPSED, Execution
from minder.mind.junctures import Junctures
from minder.mind.motivator import WISH, Generactivator, Motivator
from minder.mind.parameters import ReactiveParameters
from minder.mind.reactive.alarms import Alarms
from minder.mind.reactive.deadlines import Deadlines
from minder.mind.reactive.watchers import Watchers
from minder.mind.roles import Control, Fears, Gate, Growth, Monitor, Reactions, Remembering

_WITHDRAWN: Final = Outcome(False)
_OUT_OF_TIME: Final = ("lapsed", "late")
_NO_VERDICT: Final = (None, "unaffordable", *_OUT_OF_TIME)
"""Endings that say nothing of whether a thought was worth having."""
_MOST_DEPRIVED: Final = 64.0
"""Above any threshold that the gains can add up to."""
_PRIMED_SOONER: Final = 6
"""A primed thought comes back this many times as soon as one that returns by itself."""


class ReactiveLayer(Reactions):
    """Its process serves the schedule: crossings, lapses and returns."""

    _control: Control
    _monitor: Monitor
    _growth: Growth
    _fears: Fears
    _past: Remembering
    _parameters: ReactiveParameters

    def __init__(
        self,
        timeline: Timeline,
        schedule: Schedule,
        recorder: Recorder,
        beliefs: Beliefs,
        gate: Gate,
        execution: Execution,
        junctures: Junctures,
        draw: Draw,
    ) -> None:
        self._timeline, self._schedule, self._recorder = timeline, schedule, recorder
        self._beliefs, self._gate, self._execution = beliefs, gate, execution
        self._junctures, self._draw = junctures, draw
        self.alarms = Alarms(schedule, recorder, execution, junctures)
        self._deadlines = Deadlines(timeline, schedule, self._expire)
        self._watchers = Watchers()
        self._guarded: dict[str | None, dict[int, Motivator]] = {}
        """Those with conditions: under their topic if all concern it, and else under None."""
        self.motivators: dict[int, Motivator] = {}
        self._asleep = False
        self._noise = 0.0
        timeline.clock.process(schedule.process())

    def connect(
        self, control: Control, monitor: Monitor, growth: Growth, past: Remembering, fears: Fears
    ) -> None:
        self._control, self._monitor, self._growth, self._past = control, monitor, growth, past
        self._fears = fears

    def retune(self, parameters: ReactiveParameters) -> None:
        self._parameters = parameters
        self._noise = parameters.noise

    def sleep(self, asleep: bool) -> None:
        self._asleep = asleep

    def watch(self, generactivator: Generactivator) -> None:
        self._watchers.add(generactivator)

    def unwatch(self, generactivator: Generactivator) -> None:
        self._watchers.remove(generactivator)

    def raise_cue(self, cue: Cue, suppliers: tuple[Substate, ...], cause: int) -> None:
        self.react(cue, self._recorder.event("cue", cue.name, cue.about, cause), None, suppliers)

    def react(
        self,
        cue: Cue,
        cause: int,
        importance: float | None = None,
        suppliers: tuple[Substate, ...] = (),
    ) -> None:
        about = cue.about
        for trigger in cue.triggers:
            self.alarms.sound(trigger, about, self._control, cause)
            for watcher in self._watchers.woken(trigger, about):
                if not watcher.selected:
                    continue
                topic = watcher.about or about
                if watcher.contest is not None:
                    if chosen := watcher.contest.choose(watcher, topic, suppliers, cause):
                        self.produce(chosen, topic, cause, importance, suppliers, cue.salience)
                elif watcher.valuation.match(watcher, cause):
                    salience = cue.salience
                    if watcher.cue is not None and watcher.lineage.fearful:
                        salience *= self._fears.evoke(watcher, topic, cause)
                    self.produce(watcher, topic, cause, importance, suppliers, salience)
                else:
                    self._growth.deselect(watcher, cause)

    def belief_changed(self, fact: str, about: str | None, holds: bool, cause: int) -> None:
        guarded = {**self._guarded.get(about, {}), **self._guarded.get(None, {})}
        for id in sorted(guarded):
            motivator = guarded[id]
            producer = motivator.producer
            if motivator.state in ("waiting", "surfaced", "postponed") and not self._beliefs.hold(
                producer.lineage.when, producer.about, producer.assumes
            ):
                self.drop(motivator, "withdraw", cause)
        family = spelt(fact, TOPIC if about else about, holds)
        self.react(Cue(spelt(fact, about, holds), about, family), cause)

    def calm(self, topic: str, cause: int) -> None:
        """Nothing threatens it any more, so what fear has prompted is withdrawn unless adopted."""
        for motivator in list(self.motivators.values()):
            prompted = motivator.about == topic and motivator.producer.lineage.fearful
            if prompted and motivator.state in ("waiting", "surfaced", "postponed"):
                self.drop(motivator, "withdraw", cause)
        self._control.reconsider()

    def produce(
        self,
        producer: Generactivator,
        about: str | None,
        cause: int,
        importance: float | None = None,
        suppliers: tuple[Substate, ...] = (),
        salience: float = 1.0,
        returning: bool = False,
        pressure: float = 0.0,
        slip: str | None = None,
    ) -> None:
        """Generate a motivator, or re-rate the one that the producer already has on this topic."""
        now, motivator, beliefs = self._timeline.now, producer.motivators.get(about), self._beliefs
        if not producer.lineage.ready(now, beliefs, producer.assumes):
            return
        if salience != 1 and importance is None:
            importance = producer.importance * salience
        if motivator is not None:
            if importance is not None:
                self._control.reassess(motivator, importance, cause)
            if motivator.assessed and not motivator.at_filter:
                return
        claim = producer.valuation.produce(producer, cause)
        if claim is None:
            self._growth.deselect(producer, cause)
            return
        topic = about or producer.lineage.name
        insistence = float(claim) * salience * self._monitor.weight(topic)
        insistence += producer.deprivation(about)
        insistence = max(0.0, insistence + (pressure + self._noise * (2 * self._draw() - 1)))
        if motivator is not None:
            motivator.salience = salience
            self._rerate(motivator, insistence, slip, cause)
            return
        plan, assumes = producer.plan, producer.assumes
        looks_back = producer.recollects or plan.is_hopeless(beliefs, about, assumes)
        episode = self._past.episode_for(producer, about) if looks_back else None
        wish = episode is not None and self._past.wishes_away(episode)
        id = self._recorder.event(
            "generate", producer.name, about, cause, insistence, NO_EVENT,
            WISH if wish else producer.attitude, producer.urgency,
        )  # fmt: skip
        merit = producer.importance if importance is None else importance
        motivator = Motivator(
            id, producer, about, insistence, merit, now, suppliers, returning, wish, pressure,
            salience,
        )  # fmt: skip
        motivator.episode = episode
        producer.motivators[about] = self.motivators[id] = motivator
        if producer.lineage.when:
            self._guarded.setdefault(producer.lineage.guard, {})[id] = motivator
        if motivator.deadline is not None:
            self._deadlines.watch(motivator, motivator.deadline)
        habit = producer.automatic and not self._asleep and not wish
        # A plan that was found covers only the cases on its way. Any other needs thought again.
        if habit and (not plan.found or plan.step(beliefs, about, assumes) is not None):
            self.make_habit(motivator)
            motivator.aside = True
            self._execution.follow(motivator, self._recorder)
        else:
            self._offer(motivator, slip)

    def _offer(self, motivator: Motivator, slip: str | None) -> None:
        """A train of thought that has once got past suppression is not caught again."""
        monitor = self._monitor
        motivator.caught = False
        if motivator.slip is None and monitor.suppresses(motivator.topic):
            motivator.slip = slip or monitor.slip(motivator.topic)
            motivator.caught = motivator.slip is None and monitor.effort() > 0
        self._gate.offer(motivator)
        if motivator.caught and motivator.at_filter and not self._asleep:
            catch = self._recorder.event(
                "catch", motivator.name, motivator.about, motivator.latest, nan, motivator.id
            )
            self._control.halt(monitor.effort(), catch)

    def _rerate(self, motivator: Motivator, guess: float, slip: str | None, cause: int) -> None:
        now = self._timeline.now
        grown = self._gate.insistence(motivator, now)
        motivator.pressure = max(0.0, grown - guess)
        motivator.insistence = max(guess, grown)
        motivator.rated = now
        motivator.latest = self._recorder.event(
            "rerate", motivator.name, motivator.about, cause, motivator.insistence, motivator.id,
            None, motivator.urgency,
        )  # fmt: skip
        if motivator.at_filter:
            self._gate.remove(motivator)
            self._offer(motivator, slip)

    def _expire(self, motivator: Motivator) -> None:
        if motivator.state in ("waiting", "postponed"):
            self.drop(motivator, "lapse", motivator.latest)
        elif motivator.aside:
            self._execution.stop(motivator)
            self._execution.next_step(motivator, self._recorder)
        else:
            self._control.lapse(motivator)

    def drop(self, motivator: Motivator, kind: Kind, cause: int) -> None:
        self._gate.remove(motivator)
        ending = self._recorder.event(
            kind, motivator.name, motivator.about, cause, nan, motivator.id
        )
        self._execution.conclude(motivator, LAPSED if kind == "lapse" else _WITHDRAWN, ending)

    def end(self, motivator: Motivator, outcome: Outcome) -> None:
        attended = motivator.state == "surfaced" or motivator.state == "adopted"
        motivator.state = "ended"
        if motivator.producer.bodily:
            self._reckon_need(motivator, outcome)
        if outcome.succeeded or outcome.signal not in _NO_VERDICT:
            self._reckon_thought(motivator, outcome, attended)
        del motivator.producer.motivators[motivator.about], self.motivators[motivator.id]
        if (lineage := motivator.producer.lineage).when:
            del self._guarded[lineage.guard][motivator.id]
            if not self._guarded[lineage.guard]:
                del self._guarded[lineage.guard]

    def _reckon_need(self, motivator: Motivator, outcome: Outcome) -> None:
        """A need that found no time builds up, until it is met or has been tried in vain."""
        producer, about = motivator.producer, motivator.about
        unmet = producer.lineage.deprivation
        if outcome.succeeded or outcome.signal not in _OUT_OF_TIME:
            unmet.pop(about, None)
        elif producer.innate and (step := self._parameters.deprivation):
            unmet[about] = min(_MOST_DEPRIVED, 2 * unmet.get(about, 0.0) + step)

    def _reckon_thought(self, motivator: Motivator, outcome: Outcome, attended: bool) -> None:
        producer, fruitful = motivator.producer, outcome.succeeded or outcome.signal == "achieved"
        if producer.role == "norm" or not (attended or fruitful):
            return
        if fruitful and outcome.signal is None:
            # To have dwelt on what looms leaves it looming.
            fruitful = not producer.lineage.fearful
        # To have lived an episode again says nothing of how things stand with its topic.
        if not fruitful or motivator.episode is None:
            self._monitor.note_outcome(motivator.topic, fruitful)
        watched = attended and producer.contest is None
        if watched and (watch := self._monitor.primes(motivator.topic)) != NO_EVENT:
            motivator.primed = True
            mean = self._parameters.recurrence / _PRIMED_SOONER
            delay = 1 + int(exponential(self._draw, mean))
            self._schedule.after(delay, self._bring_back, motivator, not fruitful, watch)

    def _bring_back(self, former: Motivator, rejected: bool, watch: int) -> None:
        if self._may_recur(former):
            priming = self._recorder.event("prime", former.topic, former.about, watch)
            self.recur(former, rejected, priming)

    def persist(self, motivator: Motivator, rejected: bool, cause: int) -> None:
        """It is the likelier to come back, the more insistent it was on surfacing."""
        parameters, draw, producer = self._parameters, self._draw, motivator.producer
        # A rival is chosen afresh each time, and has no claim to another try.
        if producer.contest is not None or self._junctures.meet(
            "unmet", producer, motivator, cause
        ):
            return
        if not motivator.primed and draw() < parameters.persistence * min(
            1.0, motivator.surfaced_at
        ):
            delay = 1 + int(exponential(draw, parameters.recurrence))
            self._schedule.after(delay, self.recur, motivator, rejected, cause)

    def _may_recur(self, former: Motivator) -> bool:
        """Not while its producer has another, unless that was caught and this may slip by."""
        producer = former.producer
        # What forces its way past the effort is had once, or one breach would undo it all.
        if former.caught and self._monitor.suppresses(former.topic):
            return False
        other = producer.motivators.get(former.about)
        return producer.selected and (other is None or (other.at_filter and other.caught))

    def recur(self, former: Motivator, rejected: bool, cause: int) -> None:
        if self._may_recur(former):
            pressure = former.pressure * self._parameters.carry_over
            self.produce(
                former.producer, former.about, cause, former.merit, (), former.salience, rejected,
                pressure, former.slip,
            )  # fmt: skip

    def make_habit(self, motivator: Motivator) -> None:
        motivator.state = "automatic"
        motivator.assumes = motivator.producer.assumes
        motivator.latest = self._recorder.event(
            "habit", motivator.name, motivator.about, motivator.id, nan, motivator.id,
            motivator.plan.name,
        )  # fmt: skip
