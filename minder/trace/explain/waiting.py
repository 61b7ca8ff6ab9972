"""Works out what kept a motivator at the filter, from what the trace shows of its wait."""

from dataclasses import dataclass
from typing import Literal

from minder.spec.units import HOUR
from minder.trace.columns import Event
from minder.trace.explain.regime import Regimes

Obstacle = Literal["below", "asleep", "full"]


@dataclass
class Wait:
    """Times are in milliseconds."""

    below: int = 0
    """Spent under the threshold."""
    asleep: int = 0
    """Spent over it while the mind slept."""
    full: int = 0
    """Spent over it and awake, which leaves only a management with no room."""
    last: Obstacle | None = None
    """What held it back at the end. None if it never had to wait."""
    last_threshold: float | None = None
    insistence: float | None = None
    """When it stood highest against the threshold."""
    threshold: float | None = None
    """At that same moment."""
    asked: bool = False
    """Whether it faced a filter that is asked for thresholds. None is asked while the mind sleeps
    or management is full, so all such time then counts as `asleep` or `full`."""

    def add(self, time: int, insistence: float, slope: float, bar: float, asleep: bool) -> None:
        """A stretch in which only urgency changes anything. `slope` is by the millisecond."""
        reached = insistence + slope * time
        if self.insistence is None or reached - bar > self.insistence - (self.threshold or 0):
            self.insistence, self.threshold = reached, bar
        if not time:
            return
        below = 0 if insistence >= bar else time
        # The filter rounds a crossing up to its next tick, which is no time spent over the bar.
        if below and reached - slope > bar:
            below = round((bar - insistence) / slope)
        self.below += below
        self.asleep += (time - below) * asleep
        self.full += (time - below) * (not asleep)
        self.last = "below" if below == time else "asleep" if asleep else "full"
        self.last_threshold = bar

    def add_unasked(self, time: int, asleep: bool, full: bool) -> None:
        """A stretch whose threshold the trace does not give, since a filter is seldom asked.

        It was the filter that held the motivator back if nothing else did.
        """
        if time:
            self.last = "asleep" if asleep else "full" if full else "below"
            setattr(self, self.last, getattr(self, self.last) + time)
            self.asked = True


class Waiter:
    """Adds up the wait of one motivator, from its generation."""

    def __init__(self, generation: Event, regimes: Regimes) -> None:
        self.wait, self._regimes = Wait(), regimes
        self._now = self._rated = generation["time"]
        self._insistence = generation["value"]
        self._slope = (generation["urgency"] or 0.0) / HOUR
        self._eased = 0.0
        """What slips past suppression faces less than the mind's threshold, under any filter."""

    def pass_time(self, until: int, threshold: float, asleep: bool, held: int) -> None:
        """The mind has been like this since the last call."""
        for start, stop, regime in self._regimes.between(self._now, until):
            if regime.asks:
                full = regime.capacity is not None and held >= regime.capacity
                self.wait.add_unasked(stop - start, asleep, full)
            else:
                slope = self._slope * regime.urgency
                reached = self._insistence + slope * (start - self._rated)
                bar = (threshold - self._eased) * regime.enabled
                self.wait.add(stop - start, reached, slope, bar, asleep)
        self._now = until

    def take(self, event: Event, threshold: float) -> None:
        """Its own `rerate` or `judge`."""
        if event["kind"] == "rerate":
            self._insistence, self._rated = event["value"], event["time"]
        else:
            self._eased = 0.0 if event["value"] is None else threshold - event["value"]
