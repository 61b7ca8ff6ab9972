"""Refuses, before the run, a scenario and an architecture that make no sense together."""

from contextlib import closing

from minder.core.learner import Problem
from minder.core.repertoire import Repertoire
from minder.learners.kinds import LEARNERS
from minder.running.architecture import Architecture
from minder.running.catalogue import cast
from minder.running.inheritance import try_loading
from minder.spec.errors import InputError, KeyFault
from minder.worlds.habitat import Habitat
from minder.worlds.scenario import Scenario
from minder.worlds.tasks.scenario import LEARNER, TaskScenario


def require_fit(scenario: Scenario, architecture: Architecture, name: str = "") -> None:
    """`name` is that of the architecture."""
    if isinstance(scenario, TaskScenario):
        _require_learner(scenario, architecture, name)
    elif isinstance(scenario, Habitat):
        repertoire = scenario.repertoire()
        for agent, own in cast(scenario, architecture).items():
            origin = name if own is architecture else f"minds.{agent}.architecture"
            _require_mind(scenario, repertoire, own, origin or "architecture")
            _require_contestant(agent, repertoire, own, origin)


def _require_learner(scenario: TaskScenario, architecture: Architecture, name: str) -> None:
    from minder.worlds.tasks.task import Task

    if (taught := architecture.learner) is None:
        raise InputError(
            f"{name or 'the architecture'} has no [learner], and {scenario.id} is a step task, "
            "which needs one; choose an architecture such as q-learning"
        )
    with closing(Task(scenario)) as task:
        problem = task.problem(0, LEARNER, None)
    learner = LEARNERS.implementation(taught.kind)
    misreading = learner.misreading(taught, problem.legend)
    if cause := misreading or learner.refusal(taught, problem.bits, problem.actions):
        raise InputError(f"{name or taught.kind} cannot take on {scenario.id}: {cause}")
    if architecture.learnt is not None:
        try_loading(taught, {LEARNER: problem}, architecture.learnt)


def _require_mind(scenario: Habitat, repertoire: Repertoire, own: Architecture, name: str) -> None:
    at_once = own.deliberative.unlimited and own.deliberative.enabled
    if at_once and not scenario.implementation.parallel:
        raise InputError(
            f"{name}: deliberative.unlimited follows every plan at once, and in "
            f"{scenario.world!r} one body can follow only one; shorten the times in "
            "[deliberative] instead"
        )
    try:
        own.valuation.check(own.value, repertoire)
    except KeyFault as fault:
        raise InputError(f"{name}: value.{fault}") from None


def _require_contestant(agent: str, repertoire: Repertoire, own: Architecture, name: str) -> None:
    if (taught := own.contestant) is None:
        if own.learnt is not None:
            cause = "the architecture has no [learner] to load it in a contest"
            raise InputError(f"{own.learnt.origin}: {cause}")
        return
    problems = [Problem(*repertoire.size_of(c), 0, f"{agent}.{c}") for c in repertoire.contests]
    learner = LEARNERS.implementation(taught.kind)
    for problem in problems:
        if cause := learner.refusal(taught, problem.bits, problem.actions):
            raise InputError(f"{name or taught.kind} cannot take on {problem.name}: {cause}")
    if own.learnt is not None:
        try_loading(taught, {problem.name: problem for problem in problems}, own.learnt)
