"""SimPy's environment, as a world or a theory of value is given it."""

from typing import Any

from simpy import Environment, Timeout

from minder.core.timer import Timeline


class Clock(Environment):
    """Its time is whole milliseconds."""

    now: int

    def __init__(self) -> None:
        super().__init__()
        self.timeline = Timeline(self, self._queue)

    def timeout(self, delay: float = 0, value: Any = None) -> Timeout:
        """For a world's own processes. The delay is rounded to the tick."""
        return Timeout(self, round(delay), value)

    def leap(self, time: int) -> None:
        """For the timeline, which knows that nothing is due by then."""
        self._now = time
