"""Short runs that put a class to work."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from minder.core.learner import Learner
from minder.core.valuation import Valuation
from minder.running.architecture import Architecture
from minder.running.catalogue import SHELVES, changed, resolve_architecture, resolve_scenario
from minder.running.pairing import require_fit
from minder.spec.errors import InputError
from minder.spec.files import Table
from minder.spec.units import DAY, format_duration
from minder.trace.storage.schema import Fork
from minder.worlds.scenario import Scenario
from minder.worlds.tasks.scenario import TaskScenario

LONGEST = 30 * DAY
_SHORT = 3 * DAY
_EPISODES = 40


class Trial(NamedTuple):
    name: str
    scenario: Scenario
    architecture: Architecture
    forks: Sequence[Fork] = ()


def trials(kind: str, base: type, parameters: dict[str, Any]) -> list[Trial]:
    if base is Valuation:
        build = _architecture("value", kind, parameters)
        # Every reward breeds and every failure deselects, so that no method goes uncalled.
        churn = {"architecture.selection": {"bond": 0, "spread": 0, "deselection": 1}}
        restless = changed("architecture", build, churn, kind)
        return [
            Trial("life", _life(), build),
            Trial("life, restless and forked", _life(_SHORT), restless, [Fork(at=DAY)]),
            Trial("the pond", _pond(), build),
        ]
    if base is Learner:
        build = _architecture("learner", kind, parameters)
        return [*islice(_tasks(build), 2), *_fitting("the pond", _pond(), build)]
    if kind.endswith(":"):
        return list(islice(_tasks(_architecture("learner", "q-learning", {})), 2))
    scenario = _life() if kind == "life" else Scenario(world=kind, **parameters)
    if "duration" not in parameters:
        scenario = scenario.model_copy(update={"duration": min(scenario.duration, LONGEST)})
    brief = scenario.model_copy(update={"duration": min(scenario.duration, _SHORT)})
    cle, reactive = (resolve_architecture(name, {}).spec for name in ("cle", "reactive"))
    found = [
        Trial("cle", scenario, cle),
        Trial("reactive, forked", brief, reactive, [Fork(at=max(1, brief.duration // 2))]),
    ]
    if scenario.implementation.shared:
        pair = changed("scenario", brief, {"scenario.minds": {"one": {}, "two": {}}}, kind)
        found.append(Trial("two minds", pair, cle))
    return found


def _architecture(table: str, kind: str, parameters: dict[str, Any]) -> Architecture:
    """A bundled kind is tried in an architecture that has it, since it may need the rest."""
    builds = (resolve_architecture(name, {}).spec for name in SHELVES["architecture"].bundled())
    own = (build for build in builds if getattr(getattr(build, table), "kind", None) == kind)
    settings = {f"architecture.{table}.{k}": v for k, v in ({"kind": kind} | parameters).items()}
    return changed("architecture", next(own, Architecture()), settings, kind)


def _life(duration: int = 14 * DAY) -> Scenario:
    script = [
        {"at": format_duration(duration // 4), "event": "gain", "who": "robin", "amount": 60},
        {"at": format_duration(duration * 3 // 4), "event": "loss", "who": "robin"},
    ]
    table: Table = {"figures": {"robin": {"contact": "6/d"}}, "script": script}
    table["duration"] = format_duration(duration)
    return Scenario(**table)


def _pond() -> Scenario:
    return resolve_scenario("simfrog", {"scenario.duration": format_duration(_SHORT)}).spec


def _tasks(build: Architecture) -> Iterator[Trial]:
    """The bundled step tasks that it can take on, a one-step and a many-step one first."""
    for name in dict.fromkeys(("multiplexer-6", "woods1", *SHELVES["scenario"].bundled())):
        task = resolve_scenario(name, {}).spec
        if isinstance(task, TaskScenario):
            with suppress(InputError):
                length = {f"scenario.{task.clock}": min(task.duration, _EPISODES)}
                length |= {"scenario.tests": 2, "scenario.exploit_every": 10}
                yield from _fitting(name, resolve_scenario(name, length).spec, build)


def _fitting(name: str, scenario: Scenario, build: Architecture) -> Iterator[Trial]:
    with suppress(InputError):
        require_fit(scenario, build)
        yield Trial(name, scenario, build)
