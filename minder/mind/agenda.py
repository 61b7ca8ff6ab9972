"""What management holds. Meta-management watches this, and not management itself."""

from minder.core.events import NO_EVENT
from minder.mind.motivator import Motivator


class Agenda:
    def __init__(self) -> None:
        self.undecided: list[Motivator] = []
        self.adopted: list[Motivator] = []
        self.postponed: dict[int, Motivator] = {}
        self.latest = NO_EVENT
        """The last surfacing."""

    def demands(self) -> list[Motivator]:
        return [*self.undecided, *self.adopted, *self.postponed.values()]
