"""What management holds."""

from collections.abc import Callable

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
        self.dithering = 0
        self.interrupt = 0.0
        """The insistence that a newcomer needs to pre-empt."""
        self._decide = self._expand = 0

    def time_thought(self, decide: int, expand: int) -> None:
        self._decide, self._expand = decide, expand

    def thought(self, motivator: Motivator) -> int:
        again = self._decide if motivator.state == "postponed" else 0
        return again if motivator.expanded else again + self._expand

    def demands(self) -> int:
        return len(self.undecided) + len(self.adopted) + len(self.postponed)

    def held(self) -> list[Motivator]:
        return self.undecided + self.adopted

    def topics(self) -> list[str]:
        topics = [motivator.topic for motivator in self.held()]
        for motivator in self.postponed.values():
            topics.append(motivator.topic)
        return topics

    def committed(self) -> bool:
        return len(self.adopted) > 0

    def pursues(self, topic: str) -> bool:
        return any(each.about == topic and not each.producer.recollects for each in self.adopted)

    def merits_beside(self, topic: str) -> list[float]:
        commitments = [*self.adopted, *self.postponed.values()]
        return [motivator.merit for motivator in commitments if motivator.topic != topic]

    def greatest_merit(self) -> float:
        greatest = 0.0
        for motivator in self.adopted:
            greatest = max(greatest, motivator.merit)
        return greatest


class AgendaWindow:
    """The scheduler's read-only view."""

    def __init__(self, agenda: Agenda, viewer: ViewCache, pace: Callable[[], float]) -> None:
        self._agenda, self._viewer, self._pace = agenda, viewer, pace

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

    def thought(self, motivator: MotivatorView) -> int:
        return round(self._agenda.thought(self._viewer.behind(motivator)) * self._pace())
