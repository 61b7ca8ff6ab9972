"""What management holds."""

from mypy_extensions import trait

from minder.core.events import NO_EVENT
from minder.mind.motivator import Motivator


@trait
class Workload:
    """All that meta-management sees of management: names and numbers, and no motivator."""

    latest: int
    """The last surfacing."""

    def topics(self) -> list[str]:
        """One for each motivator that is held or postponed."""
        raise NotImplementedError

    def merits(self) -> list[float]:
        """The unbiased importance of each commitment."""
        raise NotImplementedError


class Agenda(Workload):
    def __init__(self) -> None:
        self.undecided: list[Motivator] = []
        self.adopted: list[Motivator] = []
        self.postponed: dict[int, Motivator] = {}
        self.latest = NO_EVENT

    def topics(self) -> list[str]:
        demands = (*self.undecided, *self.adopted, *self.postponed.values())
        return [motivator.about or motivator.name for motivator in demands]

    def merits(self) -> list[float]:
        return [motivator.merit for motivator in self.adopted]
