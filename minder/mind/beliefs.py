"""What the mind takes to be so. A fact that it has never heard of is false."""

from collections.abc import Mapping

from minder.core.conditions import FIGURE, Condition

NO_ASSUMPTIONS: Mapping[str, bool] = {}


class Beliefs:
    def __init__(self) -> None:
        self.facts: set[tuple[str, str | None]] = set()

    def update(self, fact: str, about: str | None, holds: bool) -> bool:
        """True if this changes anything."""
        if ((fact, about) in self.facts) == holds:
            return False
        self.facts ^= {(fact, about)}
        return True

    def hold(
        self,
        conditions: tuple[Condition, ...],
        figure: str | None,
        assumes: Mapping[str, bool] = NO_ASSUMPTIONS,
    ) -> bool:
        """Whether all hold, for a substate about `figure` with its own outdated assumptions."""
        for fact, about, holds in conditions:
            if about == FIGURE:
                about = figure
            if fact in assumes and about == figure:
                if assumes[fact] != holds:
                    return False
            elif ((fact, about) in self.facts) != holds:
                return False
        return True
