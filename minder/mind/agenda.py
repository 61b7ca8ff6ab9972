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

    def committed(self) -> bool:
        raise NotImplementedError

    def greatest_merit(self) -> float:
        """The unbiased importance of the weightiest commitment, or zero."""
        raise NotImplementedError


class Agenda(Workload):
    def __init__(self) -> None:
        self.undecided: list[Motivator] = []
        self.adopted: list[Motivator] = []
        self.postponed: dict[int, Motivator] = {}
        self.latest = NO_EVENT

    def topics(self) -> list[str]:
        topics = [motivator.topic for motivator in self.undecided + self.adopted]
        for motivator in self.postponed.values():
            topics.append(motivator.topic)
        return topics

    def committed(self) -> bool:
        return len(self.adopted) > 0

    def greatest_merit(self) -> float:
        greatest = 0.0
        for motivator in self.adopted:
            greatest = max(greatest, motivator.merit)
        return greatest
