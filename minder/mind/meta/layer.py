"""Meta-management: watches management and the circulation of value, and moves the threshold."""

from collections.abc import Mapping
from math import exp, inf, sqrt
from typing import Final

from simpy.events import ProcessGenerator

from minder.core.events import NO_EVENT, Recorder
from minder.core.repertoire import Norm
from minder.core.streams import Draw
from minder.core.timer import Timeline, Timer
from minder.mind.meta.perturbance import Perturbances
from minder.mind.meta.remedies import Prompt, Remedies
from minder.mind.meta.suppression import Suppression
from minder.mind.meta.valency import Valency
from minder.mind.parameters import MindParameters
from minder.mind.roles import Gate, Monitor, Workload

# Load counts in steps, so that the threshold does not tremble at every review.
_LOAD_STEPS: Final = 5


class MetaManagement(Monitor):
    """It is handed neither the ledger nor any motivator, so it cannot move CUE."""

    def __init__(
        self,
        timeline: Timeline,
        recorder: Recorder,
        parameters: MindParameters,
        norms: Mapping[str, Norm],
        agenda: Workload,
        valency: Valency | None,
        gate: Gate,
        prompt: Prompt,
        draw: Draw,
    ) -> None:
        self._timeline, self._recorder, self._agenda, self._gate = timeline, recorder, agenda, gate
        self.valency = valency
        self._suppression = Suppression(timeline, recorder, agenda, draw)
        self.remedies = Remedies(timeline, recorder, valency, self._suppression, prompt)
        self._perturbances = Perturbances(valency, recorder, self.remedies)
        self._timer = Timer(timeline)

        self._resting = self._asleep = False
        self._reviewed = self._backlog_answered = 0
        self._hurried = False
        self._load = self._topics_held = 0.0
        self._overload: int | None = None
        self._commitment = NO_EVENT
        self._raises = {"load": 0.0, "task": 0.0, "suppression": 0.0}
        self._aimed_at: frozenset[str] = frozenset()
        self._take(parameters, norms)
        timeline.clock.process(self._watch())

    def start(self) -> None:
        self._move_threshold("base", NO_EVENT)

    def _take(self, parameters: MindParameters, norms: Mapping[str, Norm]) -> None:
        meta, deliberative = parameters.meta, parameters.deliberative
        self._parameters = meta
        self._filter = parameters.filter
        # Copied out because plain attributes are read faster than a model's.
        self._enabled, self._period = meta.enabled, meta.review
        self._load_memory, self._overload_level = meta.load_memory, meta.overload
        self._task_gain, self._load_gain = self._filter.task_gain, self._filter.load_gain
        self._capacity = inf if deliberative.unlimited else float(deliberative.capacity)
        self._important = meta.important
        self._backlog, self._dithering = meta.backlog, meta.dithering
        self._suppression.retune(parameters)
        self.remedies.retune(meta, norms)
        self._perturbances.retune(meta)
        if self.valency is not None:
            memory = meta.valency_memory if meta.enabled and meta.monitoring else None
            self.valency.indifference = meta.indifference
            self.valency.monitor(memory, self._timeline.now)

    def retune(self, parameters: MindParameters, norms: Mapping[str, Norm]) -> None:
        former, base = self._parameters, self._filter.threshold
        self._take(parameters, norms)
        if self._filter.threshold != base:
            self._move_threshold("base", NO_EVENT)
        if former.enabled and not self._enabled:
            # One last review lets go of all that it holds.
            self._load = self._topics_held = 0.0
            self._review(self._timeline.now)
        elif self._enabled and not former.enabled:
            self._resume_reviews()
        elif self._suppression.topics and not self._suppression.allowed:
            self._timer.move(0)

    def wake_monitor(self) -> None:
        if self._resting:
            self._resume_reviews()

    def read_at_once(self) -> None:
        self.wake_monitor()
        self._timer.move(0)

    def _resume_reviews(self) -> None:
        self._resting = False
        # The quiet spell counts as no load, not as the load that the next review happens to see.
        self._gauge_load(0, 0)
        self._timer.move(self._period)

    def sleep(self, asleep: bool) -> None:
        self._asleep, self._resting = asleep, False
        self._timer.move(0)

    def die(self) -> None:
        if self.valency is not None:
            self.valency.monitor(None, self._timeline.now)

    def note_commitment(self, merit: float, cause: int) -> None:
        self.wake_monitor()
        if merit >= self._important:
            self._commitment = cause
            self._timer.move(0)

    def note_demand(self) -> None:
        agenda = self._agenda
        behind = agenda.demands() >= self._backlog or agenda.dithering >= self._dithering
        if behind and self._enabled:
            now = self._timeline.now
            # An answer is given time to work, unless it was to hurry and that has run out.
            if self.remedies.pace() == 1 and (self._hurried or now >= self._backlog_answered):
                self._backlog_answered = now + self._parameters.patience
                self.remedies.answer("backlog", None, None, self._agenda.latest)
                self._hurried = self.remedies.pace() < 1

    def pace(self) -> float:
        return self.remedies.pace()

    def note_thought(self, topic: str, about: str | None, returns: bool, surfacing: int) -> None:
        if not self._enabled:
            return
        now, perturbances = self._timeline.now, self._perturbances
        if returns or perturbances.is_unwanted(topic, self.suppresses(topic), now):
            self.wake_monitor()
            if perturbances.count_return(topic, about, surfacing, now):
                self._timer.move(0)

    def note_outcome(self, topic: str, fruitful: bool) -> None:
        self._perturbances.note_outcome(topic, fruitful, self._timeline.now)

    def suppresses(self, topic: str) -> bool:
        return topic in self._suppression.topics

    def slip(self, topic: str) -> str | None:
        return self._suppression.slip(topic)

    def effort(self) -> int:
        return self._suppression.effort

    def primes(self, topic: str) -> int:
        return self._suppression.primes(topic)

    def unrest(self) -> int:
        """How long it must have been in bed to sleep. The pull of sleep grows as time squared."""
        returns = self._perturbances.returns(self._timeline.now)
        return int(self._parameters.restlessness * sqrt(returns)) if returns else 0

    def instruct(self, topic: str, about: str | None, time: int, cause: int) -> None:
        """Suppress on request, as in an experiment."""
        if self._suppression.allowed:
            self._suppression.begin(topic, about, self._timeline.now + time, cause)
            self._resting = False
            self._timer.move(0)

    def chance_of_putting_off(self, about: str | None) -> float:
        """It rises with the pain that it reads."""
        if about in self._suppression.topics or self.remedies.pace() < 1:
            return 1.0
        tone = self.valency.tone if self.valency else None
        return 1 - exp(self._parameters.avoidance * min(0.0, tone or 0.0))

    def weight(self, topic: str) -> float:
        return self.remedies.weight(topic)

    def _watch(self) -> ProcessGenerator:
        agenda, suppression = self._agenda, self._suppression
        delay: int | None = self._period
        seen = NO_EVENT
        while True:
            if delay is None or not self._timeline.skips(delay):
                yield self._timer.wait(delay)
            if not self._enabled:
                delay, self._resting = None, False
                continue
            self._review(self._timeline.now)
            active = agenda.latest != seen or agenda.committed()
            unsettled = self._overload is not None or any(r != 0 for r in self._raises.values())
            fading = self.valency is not None and self.valency.fading
            seen = agenda.latest
            busy = (active or unsettled) and not self._asleep
            # A feeling fades in sleep as it does by day, so it is read through the night.
            self._resting = not (busy or fading or len(self._perturbances.topics) > 0)
            delay = None if self._resting else self._period
            if suppression.topics:
                delay = min(self._period, suppression.next_end() - self._timeline.now)

    def _review(self, now: int) -> None:
        if self.valency is not None:
            self.valency.read(now, self._period)
        demands = self._agenda.topics() if self._enabled else []
        topics = len(set(demands))
        self._gauge_load(len(demands), topics)
        self._judge_overload(topics)
        self._suppression.review(now)
        self._aim()
        if self._perturbances.topics:
            self._perturbances.review(now, self._asleep)
            self._aim()
        task = self._agenda.greatest_merit()
        task = task if self._enabled and task >= self._important else 0.0
        self._raise("task", self._task_gain * task, self._commitment)
        load = round(min(1.0, self._load) * _LOAD_STEPS) / _LOAD_STEPS
        self._raise("load", self._load_gain * load, self._agenda.latest)

    def _aim(self) -> None:
        """Bring the filter into line with what is suppressed."""
        topics = self._suppression.topics
        amount = self._filter.suppression_gain if topics else 0.0
        if self._aimed_at != topics:
            self._aimed_at = topics
            self._gate.aim(topics, self.slip)
            if amount == self._raises["suppression"]:
                # One topic has been let go, or added, beside another.
                self._gate.admit_passing()
        self._raise("suppression", amount, self._suppression.latest)

    def _raise(self, reason: str, amount: float, cause: int) -> None:
        if amount != self._raises[reason]:
            self._raises[reason] = amount
            self._move_threshold(reason, cause)

    def _move_threshold(self, reason: str, cause: int) -> None:
        raises = self._raises
        level = self._filter.threshold + raises["load"] + raises["task"] + raises["suppression"]
        self._recorder.event("threshold", None, None, cause, level, detail=reason)
        self._gate.set_level(level, raises["suppression"])
        self._gate.admit_passing()

    def _gauge_load(self, demands: int, topics: int) -> None:
        """So many motivators, on so many topics, have wanted management since last time."""
        weight = 1 - exp((self._reviewed - self._timeline.now) / self._load_memory)
        self._reviewed = self._timeline.now
        self._load += weight * (demands / self._capacity - self._load)
        self._topics_held += weight * (topics / self._capacity - self._topics_held)

    def _judge_overload(self, topics: int) -> None:
        """Many motivators on one topic are no overload, though they may be a perturbance."""
        level = self._overload_level
        if self._overload is None and self._topics_held >= level:
            self._overload = self._recorder.event(
                "overload", None, None, self._agenda.latest, topics
            )
            self.remedies.answer("overload", None, None, self._overload)
        elif self._overload is not None and self._topics_held < level / 2:
            self._recorder.event("calm", None, None, self._overload, detail="overload")
            self._overload = None
