"""A world and a mind, built from their specifications and advanced together."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
from simpy import Event, Timeout

from minder.core.timer import Clock
from minder.mind.mind import Mind
from minder.mind.snapshot import snapshot
from minder.running.architecture import Architecture
from minder.running.stages import Stage, stages
from minder.spec.errors import InputError
from minder.trace.log import EventLog
from minder.trace.schema import Fork
from minder.trace.state import State
from minder.value.fixed import Fixed
from minder.value.libidinal import LibidinalEconomy
from minder.worlds.life.scenario import Scenario
from minder.worlds.life.world import Life

MODEL_VERSION = 2
"""Raised whenever the same specifications and seed would give other events."""

AGENT = "mind"
BATCH_EVENTS = 1 << 16


def require_this_model(place: Path, version: object) -> None:
    if version != MODEL_VERSION:
        raise InputError(
            f"{place}: made by model version {version}, and this is version {MODEL_VERSION}, "
            "which gives other events. It can be read, but not rerun"
        )


class Simulation:
    def __init__(
        self, scenario: Scenario, architecture: Architecture, seed: int, forks: Sequence[Fork] = ()
    ) -> None:
        self.env = Clock()
        self.log = EventLog(self.env)
        self.time = 0
        """Every event up to this time has happened, except midway through `advance`."""
        (_, scenario, architecture, _), *later = stages(scenario, architecture, forks)
        self.duration = scenario.duration
        for stage in later:
            # Queued before all else, a change comes first in its millisecond.
            Timeout(self.env, stage.at).callbacks.append(partial(self._retune, stage))
        recorder = partial(self.log.recorder, AGENT)
        repertoire, value = scenario.repertoire(), architecture.value
        self._valuation: Fixed | LibidinalEconomy = Fixed(value.fixed_strength)
        if value.kind == "cle":
            self._valuation = LibidinalEconomy(value, repertoire.reinforcers, recorder("economy"))
        self._world = Life(self.env, scenario, recorder("world"), seed)
        self.mind = Mind(
            AGENT, self.env, architecture, repertoire, self._valuation, value.discovery,
            self._world, recorder, seed,
        )  # fmt: skip
        self._world.start(self.mind)

    def _retune(self, stage: Stage, _: Event) -> None:
        repertoire, value = stage.scenario.repertoire(), stage.architecture.value
        self._valuation.retune(value, repertoire.reinforcers)
        self.mind.retune(stage.architecture, repertoire, value.discovery)
        self._world.retune(stage.scenario, stage.named)

    def advance(self, until: int) -> Iterator[pa.RecordBatch]:
        """Run through the millisecond `until`.

        Whenever a batch is yielded, the live state is just what the events so far add up to.
        """
        while not self.env.run_through(until, self.log.rows, BATCH_EVENTS):
            self.time = self.env.now
            if self.log.rows:
                yield self.log.drain()
        self.time = until
        if self.log.rows:
            yield self.log.drain()

    def state(self) -> State:
        return snapshot(self.mind, self.time)
