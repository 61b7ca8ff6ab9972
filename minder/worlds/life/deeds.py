"""What comes of a mind's actions in `life`."""

from typing import TYPE_CHECKING, Final

from minder.core.protocols import Outcome
from minder.core.repertoire import enabled
from minder.core.streams import stream
from minder.worlds.life.company import Company
from minder.worlds.life.declarations import LifeAction
from minder.worlds.life.vocabulary import HURT

if TYPE_CHECKING:
    from minder.worlds.life.world import Life

_FAILURE: Final = Outcome(False)


class Deed:
    """A declared action, copied out because plain attributes are read faster than a model's."""

    def __init__(self, action: LifeAction) -> None:
        self.hoped = Outcome(True, action.yields, float(action.magnitude))
        self.succeeds, self.reaches = action.succeeds, action.reaches
        self.sets, self.clears, self.wears_off = action.sets, action.clears, action.wears_off


class Deeds:
    def __init__(self, life: "Life", company: Company) -> None:
        self._life, self._company = life, company
        self._timeline, self._schedule = life.clock.timeline, life.schedule
        self._whereabouts = life.whereabouts
        self._luck = stream(life.seed, "life", "actions")
        self._set_by: dict[str, int] = {}
        """The action that last set each fact."""
        self.retune(life.scenario.actions)

    def retune(self, actions: dict[str, LifeAction]) -> None:
        self._deeds = {name: Deed(action) for name, action in enabled(actions).items()}

    def do(self, action: str, about: str | None, cause: int) -> Outcome:
        deed = self._deeds[action]
        if deed.succeeds < 1 and self._luck() >= deed.succeeds:
            return _FAILURE
        outcome = deed.hoped
        if deed.reaches is not None:
            outcome = self._reach(about or "", deed.reaches, outcome, cause)
        if outcome.succeeded:
            for fact in deed.sets:
                self._life.set_fact(fact, True, cause)
                self._set_by[fact] = cause
                if deed.wears_off is not None:
                    self._schedule.after(deed.wears_off, self._wear_off, fact, cause)
            for fact in deed.clears:
                self._life.set_fact(fact, False, cause)
        return outcome

    def _wear_off(self, fact: str, cause: int) -> None:
        if self._set_by[fact] == cause:
            self._life.set_fact(fact, False, cause)

    def _reach(self, name: str, how: str, hoped: Outcome, cause: int) -> Outcome:
        whereabouts = self._whereabouts.get(name)
        if whereabouts is None or whereabouts.away:
            return _FAILURE
        near = whereabouts.near_until > self._timeline.now
        if not near and (how == "near" or self._luck() >= whereabouts.responds):
            return _FAILURE
        if self._company.has_mind(name):
            if not self._company.heeds(name):
                return _FAILURE
            if not near:
                self._schedule.after(0, self._join, name, cause)
        figure = whereabouts.figure
        if (conflict := figure.conflict) and self._luck() < conflict:
            return Outcome(True, HURT, figure.hurt * hoped.magnitude, True)
        return Outcome(True, hoped.signal, figure.reward * hoped.magnitude, True)

    def _join(self, name: str, cause: int) -> None:
        if not self._whereabouts[name].away:
            self._life.routine.come_together(name, cause)
