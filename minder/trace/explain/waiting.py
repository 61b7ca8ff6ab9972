"""Works out what kept a motivator at the filter, from the thresholds that it waited under."""

from dataclasses import dataclass
from typing import Literal

from minder.spec.files import Table
from minder.spec.settings import split_path, with_setting
from minder.spec.units import HOUR
from minder.trace.columns import Event, Rows
from minder.trace.reader import Trace
from minder.trace.replay.state import State
from minder.trace.storage.schema import Header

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


def filter_has(header: Header, switch: str, time: int) -> bool:
    """Whether the first agent's `filter.enabled` or `filter.urgency` was on at that time."""
    agent = header.agents[0]
    own = header.scenario.get("minds", {}).get(agent, {}).get("architecture")
    path = ("scenario", "minds", agent, "architecture") if own else ("architecture",)
    table: Table = {"filter": {}} | (own or header.architecture)
    for fork in (fork for fork in header.forks if fork.at <= time):
        for setting, value in fork.settings.items():
            if (key := split_path(setting))[: len(path) + 1] == (*path, "filter"):
                table = with_setting(table, key[len(path) :], value)
    return bool(table["filter"].get(switch, True))


def waited(trace: Trace, generation: Event, state: State, end: Event | None) -> Wait:
    """From its generation, which left the mind in `state`, to `end` or the end of the trace."""
    wait, header = Wait(), trace.header.of(generation["agent"])
    now = rated = generation["time"]
    insistence, threshold, asleep = generation["value"], state.threshold or 0.0, state.asleep

    def pass_time(until: int) -> None:
        slope = generation.get("urgency", 0.0) / HOUR * filter_has(header, "urgency", now)
        bar = threshold * filter_has(header, "enabled", now)
        wait.add(until - now, insistence + slope * (now - rated), slope, bar, asleep)

    stop = end["id"] if end else None
    for batch in trace.batches(skip=generation["id"] + 1, stop=stop, columns=_COLUMNS):
        rows = Rows(batch)
        its = rows.among("kind", "rerate") & (rows.numbers("motivator") == generation["id"])
        mind = rows.among("kind", "threshold", "sleep", "wake")
        chosen = (its | mind) & rows.among("agent", generation["agent"])
        for time, kind, value in rows.records(chosen, "time", "kind", "value"):
            pass_time(time)
            now = time
            if kind == "rerate":
                insistence, rated = value, time
            elif kind == "threshold":
                threshold = value
            else:
                asleep = kind == "sleep"
    pass_time(end["time"] if end else header.end)
    return wait
