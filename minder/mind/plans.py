"""Teleo-reactive plans: read afresh from the top, so they resume after any interruption."""

from collections.abc import Mapping
from dataclasses import dataclass

from minder.core.conditions import Condition, parse_conditions
from minder.core.repertoire import Action, Plan, Repertoire
from minder.mind.beliefs import Beliefs
from minder.spec.errors import InputError, unknown


@dataclass(slots=True, eq=False)
class Step:
    conditions: tuple[Condition, ...]
    action: str
    takes: int
    resumes: int
    raises: str | None
    finishes: bool
    changes_facts: bool

    @classmethod
    def of(
        cls, name: str, action: Action, conditions: tuple[Condition, ...], finishes: bool
    ) -> "Step":
        step = cls(conditions, name, 0, 0, action.raises, finishes, False)
        step.retime(action)
        return step

    def retime(self, action: Action) -> None:
        self.takes, self.resumes = action.takes, action.resumes
        self.changes_facts = len(action.sets) + len(action.clears) > 0


@dataclass(slots=True, eq=False)
class TeleoReactivePlan:
    name: str
    steps: tuple[Step, ...]
    """Nearest to the goal first."""
    done: tuple[Condition, ...]
    hopeless: tuple[Condition, ...]
    automatic: bool
    serial: bool = False
    """Whether its steps are taken once each, from the last to the first."""

    @classmethod
    def of(cls, name: str, plan: Plan, actions: Mapping[str, Action]) -> "TeleoReactivePlan":
        steps = tuple(
            Step.of(rule.do, actions[rule.do], parse_conditions(rule.if_), rule.then == "finish")
            for rule in plan.rules
        )
        done, hopeless = parse_conditions(plan.done), parse_conditions(plan.hopeless)
        return cls(name, steps, done, hopeless, plan.automatic)

    def step(
        self, beliefs: Beliefs, about: str | None, assumes: dict[str, bool], progress: int = 0
    ) -> Step | None:
        """The rule to follow, once `progress` actions have succeeded."""
        if self.serial:
            return self.steps[-1 - progress] if progress < len(self.steps) else None
        for step in self.steps:
            if not step.conditions or beliefs.hold(step.conditions, about, assumes):
                return step
        return None

    def time_after(self, step: Step) -> int:
        """That of the rules above it, up to the first that finishes."""
        time, index = 0, self.steps.index(step)
        while index > 0 and not self.steps[index].finishes:
            index -= 1
            time += self.steps[index].takes
        return time


class Playbook:
    """The plans and actions that a mind is born with."""

    def __init__(self, repertoire: Repertoire, beliefs: Beliefs) -> None:
        self.actions, self.beliefs = repertoire.actions, beliefs
        self.plans = {
            name: TeleoReactivePlan.of(name, plan, repertoire.actions)
            for name, plan in repertoire.plans.items()
        }

    def retune(self, repertoire: Repertoire) -> None:
        self.actions = repertoire.actions
        for plan in self.plans.values():
            for step in plan.steps:
                step.retime(self.actions[step.action])

    def applies(self, plan: str, about: str | None, assumes: dict[str, bool]) -> bool:
        if plan not in self.plans:
            raise InputError(unknown("plan", plan, self.plans))
        return self.plans[plan].step(self.beliefs, about, assumes) is not None

    def series(self, actions: list[str], model: TeleoReactivePlan) -> TeleoReactivePlan:
        """These actions in turn, towards the goal of `model`."""
        steps = tuple(
            Step.of(action, self.actions[action], (), finishes=index == 0)
            for index, action in enumerate(actions[::-1])
        )
        return TeleoReactivePlan("+".join(actions), steps, model.done, model.hopeless, False, True)
