"""Simulated time, and waits that others can move: how the layers are woken and pre-empted."""

from collections.abc import Callable
from heapq import heappop, heappush
from math import ceil
from typing import TYPE_CHECKING, Any, Final

from simpy import Event, Timeout
from simpy.events import NORMAL, ProcessGenerator

if TYPE_CHECKING:
    from minder.core.clock import Clock

NEVER: Final = 2**61
_NORMAL: Final[Any] = NORMAL


class Timeline:
    """How far a run has come, in time and in events written. It moves SimPy on."""

    def __init__(self, clock: "Clock", queue: list[Any]) -> None:
        """`queue` is the clock's heap, of which only the first time is read, as `peek` would."""
        self.clock = clock
        self.now = 0
        self.events = 0
        self._queue = queue
        self._leap: Callable[[int], None] = clock.jump_to
        self._last = self._enough = self._steps = 0

    def run_through(self, last: int, enough: int) -> bool:
        """Process events up to and including the time `last`, which SimPy's `run` leaves out.

        Stops early, and returns False, once `enough` more are written or after a long stretch.
        """
        step = self.clock.step
        self._last, self._enough, self._steps = last, self.events + enough, 4 * enough
        while self._steps and self.events < self._enough:
            if (due := self._due()) > last:
                self._steps = 0
                return True
            self._steps -= 1
            self.now = due
            step()
        self._steps = 0
        return False

    def stand_at(self, time: int) -> None:
        """Bring the clock to a time that the run has been through."""
        self.now = time
        self._leap(time)

    def skips(self, delay: int) -> bool:
        """For a process that is about to wait. If nothing can come between, the time has passed."""
        then = self.now + delay
        if then > self._last or not self._steps or self.events >= self._enough:
            return False
        if then >= self._due():
            return False
        self._steps -= 1
        self.now = then
        self._leap(then)
        return True

    def _due(self) -> int:
        if not self._queue:
            return NEVER
        first: tuple[Any, ...] = self._queue[0]
        if isinstance(due := first[0], int):
            return due
        return ceil(min(float(due), NEVER))


class Timer:
    """The one thing that a process waits on.

    Moving the wait costs a single SimPy event. An interrupt costs two and an exception.
    """

    def __init__(self, timeline: Timeline) -> None:
        self._clock = timeline.clock
        self._schedule: Callable[[Event, Any, int], None] = timeline.clock.schedule
        self._idle = self._timeout = Event(timeline.clock)
        self.event = self._idle

    def wait(self, delay: int | None) -> Event:
        """For the process to yield. With no delay it sleeps until `move` is called."""
        if delay is None:
            self.event = self._idle
        elif self._timeout.callbacks is None:
            # It has been through the queue, and setting it again costs half as much as a new one.
            self._timeout.callbacks = []
            self._schedule(self._timeout, _NORMAL, delay)
            self.event = self._timeout
        else:
            self.event = self._timeout = Timeout(self._clock, delay)
        return self.event

    @property
    def waiting(self) -> bool:
        """False while the process is running, or before it has begun."""
        callbacks: list[Any] | None = self.event.callbacks
        return callbacks is not None and len(callbacks) > 0

    def move(self, delay: int | None) -> None:
        """Wake the process after `delay` instead. A running process sets its own next wait."""
        if self.waiting:
            callbacks, self.event.callbacks = self.event.callbacks, []
            self.wait(delay).callbacks = callbacks


class Schedule:
    """Calls to be made at set times, by whichever process runs `process`."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._timer = Timer(timeline)
        self._due: list[Any] = []
        """A heap of time, order, call and arguments."""
        self._order = 0
        self._open = True

    def after(self, delay: int, call: Callable[..., None], *arguments: Any) -> None:
        self._order += 1
        entry: Any = (self._timeline.now + delay, self._order, call, arguments)
        heappush(self._due, entry)
        if self._due[0] is entry:
            self._timer.move(delay)

    def close(self) -> None:
        """No further call is made."""
        self._open = False
        self._due.clear()

    def process(self) -> ProcessGenerator:
        due, timeline, timer = self._due, self._timeline, self._timer
        # A wait that was moved stays in SimPy's queue, so it is used again and not left to pile up.
        queued: dict[int, Event] = {}
        while True:
            now = timeline.now
            while self._open and due and due[0][0] <= now:
                time, _, call, arguments = heappop(due)
                queued.pop(time, None)
                call(*arguments)
            if not self._open:
                return
            if not due:
                yield timer.wait(None)
                continue
            first: int = due[0][0]
            if first not in queued:
                if timeline.skips(first - now):
                    continue
                queued[first] = timer.wait(first - now)
            timer.event = queued[first]
            yield timer.event
