"""Starts whichever runner a scenario calls for. Runs, verifications and studies all come here."""

from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Protocol

import pyarrow as pa

from minder.core.learner import Learner
from minder.learners.kinds import LEARNERS
from minder.running.architecture import Architecture
from minder.running.catalogue import cast
from minder.running.feeding import still_fed
from minder.running.pairing import require_fit
from minder.running.simulation import Simulation
from minder.running.stages import Stage, stages
from minder.spec.errors import InputError, unknown
from minder.trace.learnt import Learnt
from minder.trace.measures.faculties import Faculties, faculties_of
from minder.trace.replay.state import State
from minder.trace.storage.batching import EventLog
from minder.trace.storage.schema import Feed, Fork
from minder.worlds.scenario import Scenario
from minder.worlds.tasks.scenario import LEARNER, TaskScenario


class Runner(Protocol):
    architecture: Architecture
    time: int
    duration: int
    log: EventLog
    learners: dict[str, Learner]

    @property
    def scenario(self) -> Scenario:
        """As it stands at time 0, after any forks. So does the architecture."""

    def advance(self, until: int) -> Iterator[pa.RecordBatch]: ...

    def states(self) -> dict[str, State]: ...

    def learnt(self) -> Learnt:
        """What a later run could start from."""


def start(
    scenario: Scenario,
    architecture: Architecture,
    seed: int,
    forks: Sequence[Fork] = (),
    detail: str = "measures",
    name: str = "",
    fed: Sequence[Feed] = (),
) -> Runner:
    """`name` is that of the architecture, for the message if the two do not go together."""
    first, *later = stages(scenario, architecture, forks)
    for stage in (first, *later):
        require_fit(stage.scenario, stage.architecture, name)
    if isinstance(scenario, TaskScenario):
        from minder.running.stepping import Stepping

        return Stepping(scenario, architecture, seed, detail)
    return Simulation(first.scenario, first.architecture, seed, later, still_fed(fed, forks))


def usual_architecture(scenario: Scenario) -> str:
    """For a run that names none."""
    return "q-learning" if isinstance(scenario, TaskScenario) else "cle"


def checked_seed(seed: object) -> int:
    if not isinstance(seed, Integral) or isinstance(seed, bool) or not 0 <= int(seed) < 2**63:
        raise InputError(f"seed: must be a whole number from 0 to 2^63 - 1, not {seed!r}")
    return int(seed)


def level_of_detail(scenario: Scenario, detail: str | None) -> str:
    """The level that is asked for if the scenario has it, or by default its first."""
    levels = ["episodes"] * isinstance(scenario, TaskScenario) + ["everything", "measures"]
    if detail == "episodes" and detail not in levels:
        raise InputError("detail: only a step task has episodes; choose everything or measures")
    if detail not in (None, *levels):
        raise InputError(unknown("detail", str(detail), levels))
    return detail or levels[0]


def currencies(
    scenario: Scenario, architecture: Architecture, detail: str = "measures"
) -> dict[str, bool]:
    """Each agent, and whether its events hold accounts."""
    if isinstance(scenario, TaskScenario):
        taught = architecture.learner
        trades = taught is not None and LEARNERS.implementation(taught.kind).keeps_accounts
        return {LEARNER: trades and detail == "everything"}
    return {name: own.valuation.has_currency for name, own in cast(scenario, architecture).items()}


def faculties(life: Sequence[Stage], detail: str = "measures") -> dict[str, Faculties]:
    """Each agent, and what it has to be measured by in each stage of the life."""
    found: dict[str, Faculties] = {}
    for stage in life:
        minds = cast(stage.scenario, stage.architecture)
        for name, keeps in currencies(stage.scenario, stage.architecture, detail).items():
            has = faculties_of(vars(stage.scenario), minds[name].table(), keeps)
            found.setdefault(name, []).append((stage.at, has))
    return found
