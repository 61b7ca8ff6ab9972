"""Holds motivators at the filter, where they gain urgency, until it lets them through."""

from collections.abc import Callable
from math import ceil, inf, nan
from typing import Any

from minder.core.events import NO_EVENT, Recorder
from minder.core.timer import NEVER, Schedule, Timeline
from minder.mind.attention.filters import TopicThresholds
from minder.mind.attention.queue import Queues
from minder.mind.motivator import Motivator
from minder.mind.parts.filter import Filter
from minder.mind.parts.part import defining_class, number
from minder.mind.parts.view import MotivatorView, ViewCache
from minder.mind.roles import Control, Gate
from minder.spec.units import HOUR, LONGEST


class Attention(Gate):
    filter: Any
    """Untyped, or compiled code would refuse an answer not of the declared type, as NumPy's."""
    _control: Control

    def __init__(
        self, timeline: Timeline, schedule: Schedule, recorder: Recorder, viewer: ViewCache
    ) -> None:
        self._timeline, self._schedule = timeline, schedule
        self._recorder, self._viewer = recorder, viewer
        self.level = self.suppression = 0.0
        self.suppressed: frozenset[str] = frozenset()
        self._open = True
        """False while the mind is asleep or management is full."""
        self._vacated = False
        self._queues = Queues()
        self._newcomer: Motivator | None = None
        self._next_look = NEVER
        self._enabled = self._grows = True
        self._asks = self._own_law = self._may_rest = False
        self._groups = self._listens = self._times = False

    def connect(self, control: Control) -> None:
        self._control = control

    def use(self, filter: Filter) -> None:
        """At the start, and at each fork."""
        self.filter = filter
        self._enabled, self._grows = filter.parameters.enabled, filter.parameters.urgency
        # What the filter leaves as the contract has it is known without asking.
        law = defining_class(filter, "threshold")
        self._own_law = law is not Filter
        self._listens = defining_class(filter, "surfaced") is not Filter
        self._times = defining_class(filter, "look_again") is not Filter
        # A short cut that was written for another `threshold` is not to be trusted.
        self._groups = issubclass(defining_class(filter, "group"), law)
        self._may_rest = issubclass(defining_class(filter, "discriminates"), law)
        self._regroup()

    def waiting(self) -> list[Motivator]:
        return self._queues.everyone() + ([] if self._newcomer is None else [self._newcomer])

    def set_level(self, level: float, suppression: float = 0.0) -> None:
        self.level, self.suppression = level, suppression

    def aim(self, suppressed: frozenset[str], slip: Callable[[str], str | None]) -> None:
        added, self.suppressed = suppressed - self.suppressed, suppressed
        for motivator in self._queues.everyone() if added else []:
            if motivator.topic in added:
                motivator.slip = slip(motivator.topic)
        self._regroup()

    def level_for(self, topic: str | None) -> float:
        """The mind's threshold, less a suppression that is kept to other topics."""
        spared = isinstance(self.filter, TopicThresholds) and topic not in self.suppressed
        return self.level - self.suppression if spared else self.level

    def open(self) -> None:
        if not self._open or self._vacated:
            self._open, self._vacated = True, False
            self.admit_passing()

    def close(self) -> None:
        self._open = False

    def note_release(self) -> None:
        self._vacated = self._asks

    def insistence(self, motivator: Motivator, now: int) -> float:
        if self._grows:
            return motivator.insistence + motivator.urgency * (now - motivator.rated) / HOUR
        return motivator.insistence

    def offer(self, motivator: Motivator) -> None:
        motivator.at_filter = True
        now, alone = self._timeline.now, self._open and not self._queues.count
        # A newcomer is always asked about, so that the trace has the threshold that it met.
        self._newcomer = motivator
        threshold = self._threshold(motivator, now)
        self._newcomer = None
        if alone and (insistence := self.insistence(motivator, now)) >= threshold:
            self._let_through(motivator, insistence, now)
        else:
            self._enqueue(motivator)
            self.admit_passing()

    def remove(self, motivator: Motivator) -> None:
        # The filter's answer to the rest may depend on who is waiting.
        if self._asks and motivator.ticket != NO_EVENT:
            self._look_after(0, self._timeline.now)
        self._queues.remove(motivator)

    def admit_passing(self) -> None:
        """Let through those that pass, the most insistent first, and await the next."""
        now = self._timeline.now
        while self._queues.count and self._open:
            best: Motivator | None = None
            highest, wait = -inf, inf
            for head in self._queues.heads():
                insistence = self.insistence(head, now)
                if (short := self._threshold(head, now) - insistence) > 0:
                    wait = min(wait, self._time_to_pass(head, short, now))
                elif insistence > highest:
                    best, highest = head, insistence
            if best is None:
                self._look_after(wait, now)
                return
            self._queues.remove(best)
            self._let_through(best, highest, now)

    def _let_through(self, motivator: Motivator, insistence: float, now: int) -> None:
        if self._listens:
            self.filter.surfaced(self._viewer.of(motivator), now)
        motivator.at_filter = False
        self._control.admit(motivator, insistence)

    def _threshold(self, motivator: Motivator, now: int) -> float:
        if not self._enabled:
            return -inf
        if not self._asks:
            threshold = self.level if motivator.slip is None else self.level - self.suppression
            if motivator.handicap or threshold != self.level:
                self._record(motivator, threshold)
            return threshold
        answer = self._ask(self.filter.threshold, motivator, now)
        threshold = max(0.0, number(answer, self.filter, "threshold"))
        if not abs(threshold - self.level - motivator.handicap) < 1e-9:
            self._record(motivator, threshold)
        return threshold

    def _ask(self, question: Any, motivator: Motivator, now: int) -> object:
        """What has slipped past suppression meets the filter as it would be without any."""
        view = self._viewer.of(motivator)
        if motivator.slip is None:
            return question(view, now)
        level, suppression, suppressed = self.level, self.suppression, self.suppressed
        self.level, self.suppression, self.suppressed = level - suppression, 0.0, frozenset()
        answer: object = question(view, now)
        self.level, self.suppression, self.suppressed = level, suppression, suppressed
        return answer

    def _record(self, motivator: Motivator, threshold: float) -> None:
        if motivator.handicap != threshold - self.level:
            motivator.handicap = threshold - self.level
            barred = threshold == inf
            reason = "barred" if barred else motivator.slip if self.suppressed else None
            self._recorder.event(
                "judge", motivator.name, motivator.about, motivator.latest,
                nan if barred else threshold, motivator.id, reason,
            )  # fmt: skip

    def _time_to_pass(self, motivator: Motivator, short: float, now: int) -> float:
        wait = short * HOUR / motivator.urgency if motivator.urgency and self._grows else inf
        if self._times:
            answer = self._ask(self.filter.look_again, motivator, now)
            # A time that has already come has not helped, and to ask at every tick would hang.
            if answer is not None and (delay := number(answer, self.filter, "look_again")) > 0:
                return min(wait, delay)
        return wait

    def _look_after(self, wait: float, now: int) -> None:
        if wait <= LONGEST and (crossing := now + max(1, ceil(wait))) < self._next_look:
            self._next_look = crossing
            self._schedule.after(crossing - now, self._look, crossing)

    def _look(self, now: int) -> None:
        if now == self._next_look:
            self._next_look = NEVER
            self.admit_passing()

    def _enqueue(self, motivator: Motivator) -> None:
        queue: object = motivator.urgency if self._grows else 0.0
        if self._asks:
            group = self.filter.group(self._viewer.of(motivator)) if self._groups else motivator.id
            queue = group, queue
        if motivator.slip is not None:
            queue = "slipped", queue, None
        self._queues.add(motivator, queue, self.insistence(motivator, 0))

    def _regroup(self) -> None:
        self._asks = self._own_law and (not self._may_rest or bool(self.filter.discriminates()))
        for motivator in self._queues.empty():
            self._enqueue(motivator)


class AttentionWindow:
    """The filter's read-only view."""

    def __init__(
        self, attention: Attention, held: Callable[[], list[Motivator]], viewer: ViewCache
    ) -> None:
        self._attention, self._held, self._viewer = attention, held, viewer

    @property
    def level(self) -> float:
        return self._attention.level

    @property
    def suppression(self) -> float:
        return self._attention.suppression

    @property
    def suppressed(self) -> frozenset[str]:
        return self._attention.suppressed

    @property
    def waiting(self) -> list[MotivatorView]:
        return self._viewer.all(self._attention.waiting())

    @property
    def held(self) -> list[MotivatorView]:
        return self._viewer.all(self._held())
