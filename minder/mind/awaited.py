"""An action that lasts until something happens in a world's own SimPy model."""

from collections.abc import Callable
from contextlib import suppress
from types import GeneratorType
from typing import Any

from simpy import Event, Interrupt, Process
from simpy.events import ProcessGenerator
from simpy.resources.base import Get, Put
from simpy.resources.resource import Request

from minder.core.clock import Clock


def is_awaitable(given: object) -> bool:
    return isinstance(given, Event | GeneratorType)


class Awaited:
    """A generator runs as a process, which is interrupted if the action is broken off.

    A resource that is requested is waited for, held for as long as the action takes, and released.
    """

    def __init__(self, clock: Clock, given: Any, takes: int) -> None:
        self._clock, self._takes = clock, takes
        self.began = clock.now
        self._granted: int | None = None
        self._broken_off: int | None = None
        self._interrupted = False
        self.came = False
        """Whether what it waited for came, no later than the millisecond of breaking off."""
        self._process: Process | None = None
        if isinstance(given, Request):
            given = self._hold(given)
        if isinstance(given, GeneratorType):
            given = self._process = clock.process(_interruptible(given))
        self._event: Event = given

    def then(self, call: Callable[[], None]) -> None:
        def arrived(event: Event) -> None:
            if not event.ok:
                raise event.value  # type: ignore[misc]
            self.came = self._broken_off in (None, self._clock.now) and not self._interrupted
            # An action takes at least a tick, so that time always advances.
            self._clock.timeout(self._clock.now == self.began).callbacks.append(over)

        def over(_: Event) -> None:
            if self._broken_off is None:
                call()

        if self._event.processed:
            arrived(self._event)
        else:
            self._event.callbacks.append(arrived)

    def break_off(self) -> int:
        """Gives how much of the action's own time is left."""
        self._broken_off = self._clock.now
        if isinstance(self._event, Get | Put):
            # Left in the queue of a store, it would take what comes next, for nobody.
            self._event.cancel()
        # The process may itself be the cause, and SimPy does not let one interrupt itself.
        self._clock.timeout(0).callbacks.append(self._interrupt)
        used = 0 if self._granted is None else self._clock.now - self._granted
        return max(1, self._takes - used)

    def _interrupt(self, _: Event) -> None:
        if self._process is None or not self._process.is_alive:
            return
        if isinstance(target := self._process.target, Get | Put) and target.triggered:
            # An interrupt would overtake what a store has already handed over.
            self._clock.timeout(0).callbacks.append(self._interrupt)
        else:
            self._interrupted = True
            self._process.interrupt()

    def _hold(self, request: Request) -> ProcessGenerator:
        with request:
            yield request
            self._granted = self._clock.now
            yield self._clock.timeout(self._takes)


def _interruptible(generator: ProcessGenerator) -> ProcessGenerator:
    with suppress(Interrupt):
        yield from generator
