"""Teleo-reactive plans: read afresh from the top, so they resume after any interruption."""

from collections.abc import Mapping
from dataclasses import dataclass

from minder.core.conditions import Condition, parse_conditions
from minder.core.repertoire import Action, Plan
from minder.mind.beliefs import Beliefs


@dataclass(slots=True, eq=False)
class Step:
    conditions: tuple[Condition, ...]
    action: str
    takes: int
    resumes: int
    raises: str | None
    finishes: bool

    @classmethod
    def of(
        cls, name: str, action: Action, conditions: tuple[Condition, ...], finishes: bool
    ) -> "Step":
        return cls(conditions, name, action.takes, action.resumes, action.raises, finishes)


class TeleoReactivePlan:
    __slots__ = ("automatic", "done", "hopeless", "name", "steps")

    def __init__(self, name: str, plan: Plan, actions: Mapping[str, Action]) -> None:
        self.name = name
        self.steps = tuple(
            Step.of(rule.do, actions[rule.do], parse_conditions(rule.if_), rule.then == "finish")
            for rule in plan.rules
        )
        self.done = parse_conditions(plan.done)
        self.hopeless = parse_conditions(plan.hopeless)
        self.automatic = plan.automatic

    def step(self, beliefs: Beliefs, about: str | None, assumes: dict[str, bool]) -> Step | None:
        for step in self.steps:
            if not step.conditions or beliefs.hold(step.conditions, about, assumes):
                return step
        return None
