"""The plans that a planner has found, as plain values, and how they are made again from them."""

from typing import Annotated, Any

from pydantic import Field

from minder.core.conditions import Condition
from minder.mind.development.records import Count, Mismatch, Record
from minder.mind.motivator import Lineage
from minder.mind.operators import Goal, naming
from minder.mind.plans import TeleoReactivePlan
from minder.mind.playbook import Playbook


class SavedPlan(Record):
    name: str
    actions: Annotated[list[str], Field(min_length=1)]
    fulfils: str
    """The declared plan that has its goal."""
    goal: list[str]
    then: str | None
    """The action that is left once the goal's conditions hold."""
    provides: list[str]
    """The conditions that its actions bring about for one another, and for the goal."""


class SavedFinds(Record):
    motive: str
    about: str | None
    devised: Count
    plans: list[SavedPlan]


def save_finds(lineage: Lineage, playbook: Playbook) -> dict[str, Any]:
    """As `SavedFinds` reads it."""
    plans = [
        {
            "name": plan.name,
            "actions": list(plan.found),
            "fulfils": plan.goal.plan,
            "goal": _spelt(plan.goal.conditions),
            "then": plan.goal.action,
            "provides": _provided(plan, plan.goal, lineage.about, playbook),
        }
        for plan in lineage.found
        if plan.goal is not None
    ]
    whose = {"motive": lineage.name, "about": lineage.about}
    return whose | {"devised": lineage.devised, "plans": plans}


def restore_finds(saved: SavedFinds, lineage: Lineage, playbook: Playbook) -> None:
    lineage.devised = saved.devised
    for plan in saved.plans:
        lineage.found.append(_remade(plan, lineage, playbook))


def _remade(saved: SavedPlan, lineage: Lineage, playbook: Playbook) -> TeleoReactivePlan:
    """From this run's actions, so it has their times and needs."""
    found = f"{lineage.name} has found the plan {saved.name!r} ({', '.join(saved.actions)})"
    for action in saved.actions:
        if action not in playbook.actions:
            raise Mismatch(f"{found}, and this run lacks the action {action!r}")
    if (goal := _goal(saved, lineage)) is None:
        raise Mismatch(f"{found}, and here it has no plan {saved.fulfils!r} with that goal")
    rules = playbook.regressed(saved.actions, goal, lineage.about)
    if not rules:
        raise Mismatch(f"{found}, and here one of those undoes what a later one needs")
    for condition in _spelt(rules[-1][1]):
        if condition in saved.provides:
            raise Mismatch(f"{found}, and here those do not bring about {condition!r} in time")
    return playbook.generalised(saved.name, saved.actions, goal, lineage.about)


def _goal(saved: SavedPlan, lineage: Lineage) -> Goal | None:
    goals = [
        goal._replace(conditions=naming(goal.conditions, lineage.about))
        for plan in lineage.plans
        for goal in plan.goals()
        if (goal.plan, goal.action) == (saved.fulfils, saved.then)
    ]
    same = [goal for goal in goals if _spelt(goal.conditions) == saved.goal]
    return next(iter(same or goals), None)


def _provided(
    plan: TeleoReactivePlan, goal: Goal, topic: str | None, playbook: Playbook
) -> list[str]:
    rules = playbook.regressed(plan.found, goal, topic)
    wanted = {*goal.conditions, *(each for _, conditions in rules for each in conditions)}
    return sorted(map(str, wanted.difference(*(conditions for _, conditions in rules[-1:]))))


def _spelt(conditions: tuple[Condition, ...]) -> list[str]:
    return [str(condition) for condition in conditions]
