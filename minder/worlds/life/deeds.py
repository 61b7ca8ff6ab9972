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
        self.hoped = Outcome(True, action.yields, float(action.magnitude), False)
        self.succeeds, self.reaches = action.succeeds, action.reaches
        self.backfires, self.hurt = float(action.backfires), float(action.hurt)


class Deeds:
    def __init__(self, life: "Life", company: Company) -> None:
        self._life, self._company = life, company
        self._timeline, self._schedule = life.clock.timeline, life.schedule
        self._whereabouts = life.whereabouts
        self._luck = stream(life.seed, "life", "actions")
        self.retune(life.scenario.actions)

    def retune(self, actions: dict[str, LifeAction]) -> None:
        self._deeds = {name: Deed(action) for name, action in enabled(actions).items()}

    def do(self, action: str, about: str | None, cause: int) -> Outcome:
        deed = self._deeds[action]
        outcome = self._attempt(deed, about, cause)
        if deed.backfires and outcome.succeeded and self._luck() < deed.backfires:
            return Outcome(True, HURT, deed.hurt, outcome.responded)
        return outcome

    def _attempt(self, deed: Deed, about: str | None, cause: int) -> Outcome:
        if deed.succeeds < 1 and self._luck() >= deed.succeeds:
            return _FAILURE
        if deed.reaches is not None:
            return self._reach(about or "", deed.reaches, deed.hoped, cause)
        if about is None or deed.hoped.signal is None or about not in self._whereabouts:
            return deed.hoped
        # A figure rewards only when reached. Any other topic does so through all that it yields.
        if self._life.is_figure(about):
            return deed.hoped
        return self._reach(about, "afar", deed.hoped, cause)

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
