"""Tells the scheduler of each turn in the fortunes of a plan, whichever layer it comes in."""

from functools import partial

from minder.core.substate import Substate
from minder.core.timer import Timeline
from minder.core.valuation import Valuation
from minder.mind.motivator import Motivator
from minder.mind.parts.part import defining_class, wrong_answer
from minder.mind.parts.scheduler import RESPONSES, Juncture, JunctureName, Scheduler
from minder.mind.parts.view import ViewCache


class Junctures:
    def __init__(self, timeline: Timeline, valuation: Valuation, viewer: ViewCache) -> None:
        self._timeline, self._valuation, self._viewer = timeline, valuation, viewer
        self._listener: Scheduler | None = None

    def use(self, scheduler: Scheduler) -> None:
        self._listener = None if defining_class(scheduler, "respond") is Scheduler else scheduler

    def meet(
        self, name: JunctureName, source: Substate, motivator: Motivator | None, cause: int
    ) -> bool:
        """Gives whether the scheduler departs from the usual course."""
        scheduler = self._listener
        if scheduler is None:
            return False
        view = None if motivator is None else self._viewer.of(motivator)
        juncture = Juncture(name, view, source.role == "norm", partial(self._feel, source, cause))
        answer: object = scheduler.respond(juncture, self._timeline.now)
        if answer is not None and answer != RESPONSES.get(name):
            wanted = f"None or {RESPONSES[name]!r}" if name in RESPONSES else "None"
            raise wrong_answer(scheduler, "respond", answer, f"{wanted} at {name!r}")
        return answer is not None

    def _feel(self, source: Substate, cause: int, signal: str, tone: float) -> None:
        self._valuation.feel(signal, tone, source, cause)
