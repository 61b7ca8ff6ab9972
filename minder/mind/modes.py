"""Oatley and Johnson-Laird's control signals: a juncture in a plan puts the mind in a mode."""

from typing import TYPE_CHECKING, Literal

from minder.core.substate import Substate
from minder.mind.motivator import Motivator
from minder.mind.parameters import ModeParameters

if TYPE_CHECKING:
    from minder.mind.mind import Mind

Mode = Literal["happiness", "sadness", "anger", "fear", "disgust"]


class Modes:
    """A signal has no content and no size. The latest one holds, until it wears off.

    In happiness nothing pre-empts the plan. In sadness no motivator returns. In anger a failed
    action is tried again. In fear the most insistent comes first. In disgust nothing is postponed.
    """

    def __init__(self, mind: "Mind", parameters: ModeParameters) -> None:
        self._mind = mind
        self.parameters = parameters
        self._mode: Mode | None = None
        self._until = 0

    @property
    def mode(self) -> Mode | None:
        return self._mode if self._mind.timeline.now < self._until else None

    def signal(self, mode: Mode, source: Substate, cause: int) -> None:
        if source.role != "norm":
            self._mode, self._until = mode, self._mind.timeline.now + self.parameters.lasts
            self._mind.valuation.feel(mode, 1.0 if mode == "happiness" else -1.0, source, cause)

    def frustrate(self, motivator: Motivator) -> bool:
        """An action has failed. True if it is to be tried again, which it is only once."""
        if motivator.frustrated:
            return False
        motivator.frustrated = True
        self.signal("anger", motivator.producer, motivator.latest)
        return self.mode == "anger"

    def give_up(self, motivator: Motivator, cause: int) -> None:
        """A plan has failed, or its goal is lost. Next time, its producer tries another."""
        self.signal("sadness", motivator.producer, cause)
        self._mind.selection.change_means(motivator.producer, cause)
