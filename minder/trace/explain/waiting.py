"""Works out what kept a motivator at the filter, from what the trace shows of its wait."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from minder.spec.units import HOUR
from minder.trace.columns import Event, Rows
from minder.trace.explain.regime import regime_at
from minder.trace.reader import Trace
from minder.trace.replay.state import ENDINGS, HELD, State

Obstacle = Literal["below", "asleep", "full"]

_COLUMNS = ("agent", "kind", "value", "motivator")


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


def waited(trace: Trace, generation: Event, state: State, end: Event | None) -> Wait:
    """From its generation, which left the mind in `state`, to `end` or the end of the trace."""
    wait, header = Wait(), trace.header.of(generation["agent"])
    now = rated = generation["time"]
    insistence, threshold, asleep = generation["value"], state.threshold or 0.0, state.asleep
    held = {id for id, motivator in state.motivators.items() if motivator.state in HELD}
    # What slips past suppression faces less than the mind's threshold, under any filter.
    eased = 0.0
    regimes = {at: regime_at(header, at) for at in sorted([0, *(f.at for f in header.forks)])}

    def pass_time(until: int) -> None:
        edges = [now, *(at for at in regimes if now < at < until), until]
        for start, stop in pairwise(edges):
            regime = regimes[max(at for at in regimes if at <= start)]
            if regime.asks:
                full = regime.capacity is not None and len(held) >= regime.capacity
                wait.add_unasked(stop - start, asleep, full)
            else:
                slope = generation.get("urgency", 0.0) / HOUR * regime.urgency
                reached = insistence + slope * (start - rated)
                wait.add(stop - start, reached, slope, (threshold - eased) * regime.enabled, asleep)

    kinds = ["threshold", "sleep", "wake"]
    if any(regime.asks for regime in regimes.values()):
        kinds += ["surface", "postpone", *ENDINGS]
    stop = end["id"] if end else None
    for batch in trace.batches(skip=generation["id"] + 1, stop=stop, columns=_COLUMNS):
        rows = Rows(batch)
        its = rows.among("kind", "rerate", "judge") & (
            rows.numbers("motivator") == generation["id"]
        )
        chosen = (its | rows.among("kind", *kinds)) & rows.among("agent", generation["agent"])
        for time, kind, value, id in rows.records(chosen, "time", "kind", "value", "motivator"):
            pass_time(time)
            now = time
            if kind == "rerate":
                insistence, rated = value, time
            elif kind == "judge":
                eased = 0.0 if value is None else threshold - value
            elif kind == "threshold":
                threshold = value
            elif kind in ("sleep", "wake"):
                asleep = kind == "sleep"
            elif kind == "surface":
                held.add(id)
            else:
                held.discard(id)
    pass_time(end["time"] if end else header.end)
    return wait
