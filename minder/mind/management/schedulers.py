"""The bundled schedulers."""

from mypy_extensions import mypyc_attr

from minder.mind.parts.scheduler import Scheduler
from minder.mind.parts.view import MotivatorView
from minder.spec.units import DAY, HOUR


@mypyc_attr(allow_interpreted_subclasses=True)
class ByImportance(Scheduler):
    """MINDER1: assessed importance, and the urgency gained since it was generated."""

    def priority(self, motivator: MotivatorView, now: int) -> float:
        if not motivator.assessed:
            return motivator.pressing
        return (motivator.importance or 0.0) + motivator.urgency * (now - motivator.born) / HOUR


@mypyc_attr(allow_interpreted_subclasses=True)
class ByArrival(Scheduler):
    """Simon's queue. A need that has grown urgent enough to interrupt goes to the front."""

    def priority(self, motivator: MotivatorView, now: int) -> float:
        pressing = motivator.pressing
        return pressing if pressing >= self.agenda.interrupt > 0 else -motivator.born / DAY


@mypyc_attr(allow_interpreted_subclasses=True)
class ByInsistence(Scheduler):
    """Frijda's control precedence: the strongest prevails, without being weighed up."""

    def priority(self, motivator: MotivatorView, now: int) -> float:
        return motivator.insistence

    def preempts(
        self, newcomer: MotivatorView, current: MotivatorView | None, step: str, now: int
    ) -> bool:
        return current is None or newcomer.insistence > current.insistence
