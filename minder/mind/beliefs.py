"""What the mind takes to be so. A fact that it has never heard of is false."""

from typing import Final

from minder.core.conditions import TOPIC, Condition
from minder.core.events import NO_EVENT

NO_ASSUMPTIONS: Final[dict[str, bool]] = {}


class Beliefs:
    def __init__(self) -> None:
        self.facts: set[tuple[str, str | None]] = set()
        self._changes: dict[tuple[str, str | None], int] = {}

    def reverse(self, fact: str, about: str | None, event: int) -> None:
        key = fact, about
        if key in self.facts:
            self.facts.remove(key)
        else:
            self.facts.add(key)
        self._changes[key] = event

    def last_change(self, conditions: tuple[Condition, ...], topic: str | None) -> int:
        """The latest event to bear on any of the conditions."""
        keys = [(fact, topic if about == TOPIC else about) for fact, about, _ in conditions]
        return max(self._changes.get(key, NO_EVENT) for key in keys)

    def is_so(
        self, fact: str, about: str | None, topic: str | None, assumes: dict[str, bool]
    ) -> bool:
        """For a substate about `topic`, with its own outdated assumptions."""
        if about == TOPIC:
            about = topic
        if assumes and fact in assumes and about == topic:
            return assumes[fact]
        return (fact, about) in self.facts

    def hold(
        self,
        conditions: tuple[Condition, ...],
        topic: str | None,
        assumes: dict[str, bool] = NO_ASSUMPTIONS,
    ) -> bool:
        for fact, about, holds in conditions:
            if self.is_so(fact, about, topic, assumes) != holds:
                return False
        return True
