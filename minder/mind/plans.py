"""Teleo-reactive plans: read afresh from the top, so they resume after any interruption."""

from collections.abc import Mapping
from dataclasses import dataclass

from minder.core.conditions import Condition, parse_conditions
from minder.core.repertoire import Action, Plan
from minder.mind.beliefs import Beliefs
from minder.mind.operators import Goal


@dataclass(slots=True, eq=False)
class Step:
    conditions: tuple[Condition, ...]
    """Those of its rule, and what its action needs."""
    needs: tuple[Condition, ...]
    action: str
    takes: int
    resumes: int
    raises: str | None
    finishes: bool
    changes_facts: bool
    averts: bool = False

    @classmethod
    def of(
        cls, name: str, action: Action, conditions: tuple[Condition, ...], finishes: bool
    ) -> "Step":
        needs = parse_conditions(action.needs)
        step = cls(
            tuple(dict.fromkeys(conditions + needs)),
            needs,
            name,
            0,
            0,
            action.raises,
            finishes,
            False,
        )
        step.retime(action)
        return step

    def retime(self, action: Action) -> None:
        self.takes, self.resumes, self.averts = action.takes, action.resumes, action.averts
        self.changes_facts = len(action.sets) + len(action.clears) > 0


@dataclass(slots=True, eq=False)
class TeleoReactivePlan:
    name: str
    steps: tuple[Step, ...]
    """Nearest to the goal first."""
    done: tuple[Condition, ...]
    hopeless: tuple[Condition, ...]
    automatic: bool = False
    serial: bool = False
    """Whether its steps are taken once each, from the last to the first."""
    found: tuple[str, ...] = ()
    """The actions that a planner found, if it was made from those."""
    goal: Goal | None = None
    """What they were found for."""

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
        steps = self.steps[::-1][progress : progress + 1] if self.serial else self.steps
        for step in steps:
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

    def is_done(self, beliefs: Beliefs, about: str | None, assumes: dict[str, bool]) -> bool:
        return len(self.done) > 0 and beliefs.hold(self.done, about, assumes)

    def is_hopeless(self, beliefs: Beliefs, about: str | None, assumes: dict[str, bool]) -> bool:
        return len(self.hopeless) > 0 and beliefs.hold(self.hopeless, about, assumes)

    def ends_with(self, action: str) -> bool:
        return any(step.finishes and step.action == action for step in self.steps)

    def goals(self) -> list[Goal]:
        """Its `done`, and each rule that finishes it or whose effect only the world knows."""
        goals = [Goal(self.name, self.done, None, 0)] if self.done else []
        for step in self.steps:
            if step.finishes or not step.changes_facts:
                takes = step.takes + self.time_after(step)
                goals.append(Goal(self.name, step.conditions, step.action, takes))
        return goals

    def retime(self, actions: Mapping[str, Action]) -> None:
        for step in self.steps:
            step.retime(actions[step.action])
