"""Actions and goals as a planner reasons about them."""

from collections.abc import Iterable
from typing import NamedTuple

from minder.core.conditions import TOPIC, Condition, parse_conditions
from minder.core.repertoire import Action


class Operator(NamedTuple):
    name: str
    takes: int
    needs: tuple[Condition, ...]
    effects: tuple[Condition, ...]
    """What it sets, and what it clears. A fact that it does both to ends up cleared."""
    wears_off: int | None
    """How long what it sets stays so."""

    @classmethod
    def of(cls, name: str, action: Action) -> "Operator":
        cleared = [each._replace(holds=False) for each in parse_conditions(action.clears)]
        made = [c for c in parse_conditions(action.sets) if c._replace(holds=False) not in cleared]
        needs = parse_conditions(action.needs)
        return cls(name, action.takes, needs, (*made, *cleared), action.wears_off)

    @property
    def needs_topic(self) -> bool:
        return any(each.about == TOPIC for each in (*self.needs, *self.effects))

    def about(self, topic: str | None) -> "Operator":
        return self._replace(needs=naming(self.needs, topic), effects=naming(self.effects, topic))


class Goal(NamedTuple):
    """One way for a declared plan to be fulfilled."""

    plan: str
    conditions: tuple[Condition, ...]
    action: str | None
    """What is left to do once they hold. None if they are the plan's `done`."""
    takes: int


def naming(conditions: Iterable[Condition], topic: str | None) -> tuple[Condition, ...]:
    """With the topic's own name, so that "topic.fed" and "robin.fed" are seen to be one fact."""
    return tuple(c._replace(about=topic) if c.about == TOPIC else c for c in conditions)
