"""A run that goes on only when it is told to, and can be looked into in between."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import numpy as np
import pyarrow as pa
from simpy import Timeout

from minder.core.ledger import UNIT
from minder.running.architecture import Architecture
from minder.running.catalogue import Reference, Settings, resolve_architecture, resolve_scenario
from minder.running.idle.report import ignored_in, require_effect
from minder.running.runner import checked_seed, start, usual_architecture
from minder.running.simulation import Simulation
from minder.spec.errors import InputError, unknown
from minder.spec.units import format_duration, on_clock, parse_time, require_clock
from minder.trace.columns import Event, Rows
from minder.trace.replay.state import State
from minder.trace.summary.event_sentences import sentence
from minder.worlds.scenario import Scenario


class Live:
    """It has the same events as `minder.run` would, however it is stepped, and keeps no trace.

    Each way of going on returns the new events, as `Trace.events` gives them, with their `text`.
    """

    def __init__(
        self,
        scenario: Reference | Scenario,
        architecture: Reference | Architecture | None = None,
        *,
        seed: int = 0,
        settings: Settings | None = None,
    ) -> None:
        life = resolve_scenario(scenario, settings or {})
        self.scenario = life.spec
        architecture = architecture or usual_architecture(self.scenario)
        build = resolve_architecture(architecture, settings or {})
        seed = checked_seed(seed)
        self._runner = start(self.scenario, build.spec, seed, (), "everything", build.name)
        require_effect(life, build, settings or {})
        self.ignored = ignored_in(life, build)
        """What was written for it and will have no effect."""
        self._begun = False

    @property
    def time(self) -> int:
        """In milliseconds or, in a step task, as its scenario counts."""
        return self._runner.time

    @property
    def finished(self) -> bool:
        return self.time == self.scenario.duration

    def advance(self, by: int | str) -> Iterator[Event]:
        """Go on for that long, or to the end if that comes first."""
        return self.advance_to(self.time + self._ticks(by))

    def advance_to(self, time: int | str) -> Iterator[Event]:
        if (until := self._ticks(time)) < self.time:
            raise InputError(f"the run is already at {self._spelt(self.time)}, and cannot go back")
        return _events(self._run(min(until, self.scenario.duration)))

    def step(self) -> list[Event]:
        """Go on through the next moment at which anything happens. Empty at the end."""
        batches: list[pa.RecordBatch] = []
        while not (batches or self.finished):
            due: float = self.time + self._begun
            if isinstance(self._runner, Simulation):
                due = self._runner.env.peek()
            batches = self._run(int(min(due, self.scenario.duration)))
        return list(_events(batches))

    def state(self, agent: str | None = None) -> State:
        """A copy, as `Trace.at` would give it."""
        return deepcopy(self._runner.states()[self._agent(agent)])

    def mind(self, agent: str | None = None) -> Any:
        """The living object, with its `valuation`, `beliefs`, `agenda` and layers."""
        return self._simulation("mind").minds[self._agent(agent)]

    def world(self, agent: str | None = None) -> Any:
        """The living `World`, as that mind has it."""
        return self._simulation("World").worlds[self._agent(agent)]

    @property
    def learners(self) -> dict[str, Any]:
        """By name: that of a step task, or one for each contest that a mind has come to."""
        return self._runner.learners

    def __repr__(self) -> str:
        return f"<Live run at {self._spelt(self.time)} of {self._spelt(self.scenario.duration)}>"

    def _run(self, until: int) -> list[pa.RecordBatch]:
        if isinstance(self._runner, Simulation):
            # This brings the clock itself to the pause, for whoever pokes the world there.
            Timeout(self._runner.env, until - self._runner.env.now)
        self._begun = True
        return list(self._runner.advance(until))

    def _ticks(self, time: int | str) -> int:
        if isinstance(time, str):
            require_clock([time := parse_time(time)], self.scenario.clock)
        if not isinstance(time, int | np.integer) or time < 0:
            raise InputError(
                f'a time is a whole number from 0, or a text such as "2h"; not {time!r}'
            )
        return int(time)

    def _spelt(self, time: int) -> str:
        return format_duration(on_clock(time, self.scenario.clock))

    def _agent(self, name: str | None) -> str:
        agents = self.scenario.agents()
        if name not in (None, *agents):
            raise InputError(unknown("agent", str(name), agents))
        return name or agents[0]

    def _simulation(self, what: str) -> Simulation:
        if not isinstance(self._runner, Simulation):
            raise InputError(f"a step task has no {what}; its learner is in `learners`")
        return self._runner


def _events(batches: list[pa.RecordBatch]) -> Iterator[Event]:
    for batch in batches:
        for event in Rows(batch).events(np.ones(len(batch), bool)):
            yield event | {"text": sentence(event, UNIT, {})}
