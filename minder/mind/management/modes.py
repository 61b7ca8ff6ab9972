"""Oatley and Johnson-Laird's control signals: a juncture in a plan puts the mind in a mode."""

from collections.abc import Sequence
from typing import Final

from minder.mind.parameters import ModeParameters
from minder.mind.parts.scheduler import Juncture, Scheduler
from minder.mind.parts.view import MotivatorView

_SIGNALS: Final = {
    "success": "happiness",
    "gain": "happiness",
    "failure": "anger",
    "defeat": "sadness",
    "loss": "sadness",
    "alarm": "fear",
    "conflict": "disgust",
}
_IN_MODE: Final = {
    ("failure", "anger"): "retry",
    ("conflict", "disgust"): "reject",
    ("unmet", "sadness"): "forget",
}


class Modes(Scheduler):
    """It lies over another scheduler, which it overrules as the mode requires.

    A signal has no content and no size. The latest one holds, until it wears off. In happiness
    nothing pre-empts the plan. In sadness no motivator returns. In anger a failed action is tried
    again, once. In fear the most insistent comes first. In disgust nothing is postponed.
    """

    parameters: ModeParameters
    usual: Scheduler

    def start(self) -> None:
        self._mode: str | None = None
        self._until = 0

    def mode(self, now: int) -> str | None:
        return self._mode if now < self._until else None

    def priority(self, motivator: MotivatorView, now: int) -> float:
        if self.mode(now) == "fear":
            return motivator.insistence
        return self.usual.priority(motivator, now)

    def order(self, motivators: Sequence[MotivatorView], now: int) -> list[MotivatorView]:
        if self.mode(now) == "fear":
            return super().order(motivators, now)
        return self.usual.order(motivators, now)

    def gives_up(self, motivator: MotivatorView, now: int) -> bool:
        return self.usual.gives_up(motivator, now)

    def preempts(
        self, newcomer: MotivatorView, current: MotivatorView | None, step: str, now: int
    ) -> bool:
        return self.mode(now) != "happiness" and self.usual.preempts(newcomer, current, step, now)

    def respond(self, juncture: Juncture, now: int) -> str | None:
        name, usual = juncture.name, self.usual.respond(juncture, now)
        if name == "failure" and juncture.motivator and juncture.motivator.failures > 1:
            return usual
        if name in _SIGNALS and not juncture.second_order:
            self._mode, self._until = _SIGNALS[name], now + self.parameters.lasts
            juncture.feel(self._mode, 1.0 if self._mode == "happiness" else -1.0)
        if name == "defeat":
            return "change-plan"
        return _IN_MODE.get((name, self.mode(now) or ""), usual)
