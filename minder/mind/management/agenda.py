"""What management holds."""

from minder.core.events import NO_EVENT
from minder.mind.motivator import Motivator
from minder.mind.parts.view import MotivatorView, ViewCache
from minder.mind.roles import Workload


class Agenda(Workload):
    def __init__(self) -> None:
        self.undecided: list[Motivator] = []
        self.adopted: list[Motivator] = []
        self.postponed: dict[int, Motivator] = {}
        self.latest = NO_EVENT
        self.interrupt = 0.0
        """The insistence that a newcomer needs to pre-empt."""

    def held(self) -> list[Motivator]:
        return self.undecided + self.adopted

    def topics(self) -> list[str]:
        topics = [motivator.topic for motivator in self.held()]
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


class AgendaWindow:
    """The scheduler's read-only view."""

    def __init__(self, agenda: Agenda, viewer: ViewCache) -> None:
        self._agenda, self._viewer = agenda, viewer

    @property
    def undecided(self) -> list[MotivatorView]:
        return self._viewer.all(self._agenda.undecided)

    @property
    def adopted(self) -> list[MotivatorView]:
        return self._viewer.all(self._agenda.adopted)

    @property
    def postponed(self) -> list[MotivatorView]:
        return self._viewer.all(self._agenda.postponed.values())

    @property
    def interrupt(self) -> float:
        return self._agenda.interrupt
