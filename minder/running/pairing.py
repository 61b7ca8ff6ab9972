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
        _require_minds_saved(minds := cast(scenario, architecture))
        for agent, own in minds.items():
            origin = name if own is architecture else f"minds.{agent}.architecture"
            _require_mind(scenario, repertoire, own, origin or "architecture")
            _require_contestant(agent, repertoire, own, origin)


def _require_minds_saved(minds: dict[str, Architecture]) -> None:
    """Each mind that is to be loaded must be in its file, and none in a file may be left over."""
    pasts = {agent: own.learnt for agent, own in minds.items() if own.learnt is not None}
    for past in {each.data: each for each in pasts.values()}.values():
        heirs = [agent for agent, its in pasts.items() if its.data == past.data]
        if (saved := past.read().minds) and set(saved) != set(heirs):
            raise InputError(
                f"{past.origin}: does not fit this run: it holds {', '.join(saved)}, and would be "
                f"loaded into {', '.join(heirs)}. Minds go by their names; to take one from "
                "several, use `minder learnt FILE --learner NAME --save ONE.json`"
            )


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
        if architecture.learnt.read().minds:
            cause = (
                f"holds a grown mind, and {scenario.id} is a step task, which has only a learner"
            )
            raise InputError(f"{architecture.learnt.origin}: {cause}")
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
    past = own.learnt
    grown = past is not None and agent in past.read().minds
    if past and grown and not any(name.startswith(f"{agent}.") for name in past.learners()):
        past = None
    if (taught := own.contestant) is None:
        if past is not None:
            cause = "the architecture has no [learner] to load it in a contest"
            raise InputError(f"{past.origin}: {cause}")
        return
    problems = [Problem(*repertoire.size_of(c), 0, f"{agent}.{c}") for c in repertoire.contests]
    learner = LEARNERS.implementation(taught.kind)
    for problem in problems:
        if cause := learner.refusal(taught, problem.bits, problem.actions):
            raise InputError(f"{name or taught.kind} cannot take on {problem.name}: {cause}")
    if past is not None:
        try_loading(taught, {problem.name: problem for problem in problems}, past)
