"""Tells when motivators run out of time."""

from collections.abc import Callable
from heapq import heappop, heappush

from minder.core.timer import NEVER, Schedule, Timeline
from minder.mind.motivator import Motivator


class Deadlines:
    """Most motivators end well in time, so only the earliest deadline is awaited."""

    def __init__(
        self, timeline: Timeline, schedule: Schedule, lapse: Callable[[Motivator], None]
    ) -> None:
        self._timeline, self._schedule, self._lapse = timeline, schedule, lapse
        self._due: list[tuple[int, int, Motivator]] = []
        self._next_look = NEVER

    def watch(self, motivator: Motivator, deadline: int) -> None:
        due = self._due
        while due and due[0][2].state == "ended":
            heappop(due)
        heappush(due, (deadline, motivator.id, motivator))
        self._await(deadline)

    def _await(self, time: int) -> None:
        if time < self._next_look:
            self._next_look = time
            self._schedule.after(time - self._timeline.now, self._look, time)

    def _look(self, now: int) -> None:
        if now != self._next_look:
            return
        due = self._due
        while due and (due[0][0] <= now or due[0][2].state == "ended"):
            motivator = heappop(due)[2]
            if motivator.state == "ended":
                continue
            if motivator.action_ends == now:
                # An action that ends on the stroke is in time, whichever process SimPy runs first.
                heappush(due, (now + 1, motivator.id, motivator))
            else:
                self._lapse(motivator)
        self._next_look = NEVER
        if due:
            self._await(due[0][0])
