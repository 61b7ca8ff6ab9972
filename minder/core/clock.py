"""SimPy's environment, as a world or a theory of value is given it."""

from functools import partial
from typing import Any

from simpy import Environment, Event, Process, Timeout
from simpy.events import ProcessGenerator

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

    def process(self, generator: ProcessGenerator) -> Process:
        """An exception that ends it reaches the user whole, and not as SimPy's copy."""
        process = Process(self, generator)
        process.callbacks.append(partial(_raise_whole, process.callbacks))
        return process

    def jump_to(self, time: int) -> None:
        """For the timeline, which knows that nothing is due by then."""
        self._now = time


def _raise_whole(callbacks: list[Any], process: Event) -> None:
    # Another process may be waiting to catch it, which it can if SimPy is able to make the copy.
    if not process.ok and not (len(callbacks) > 1 and _can_be_copied(process.value)):
        raise process.value  # type: ignore[misc]


def _can_be_copied(error: Any) -> bool:
    try:
        type(error)(*error.args)
    except Exception:
        return False
    return True
