"""Whichever has charge of the body: management or, where there is none, reflexes."""

from collections.abc import Callable

from mypy_extensions import trait

from minder.mind.motivator import Motivator
from minder.mind.parameters import MindParameters


@trait
class Control:
    def admit(self, motivator: Motivator, insistence: float, now: int) -> None:
        """A motivator has passed the filter."""
        raise NotImplementedError

    def halt(self, time: int, cause: int) -> None:
        """Break off what is under way, and do nothing for a while."""
        raise NotImplementedError

    def reconsider(self) -> None:
        """Beliefs have changed, or sleep has come: read the plan again."""
        raise NotImplementedError

    def lapse(self, motivator: Motivator) -> None:
        """Time has run out for a motivator that is past the filter."""
        raise NotImplementedError

    def retune(self, parameters: MindParameters) -> None:
        raise NotImplementedError

    # Reflexes hold no motivator and revise nothing.

    def release(self, motivator: Motivator, cause: int) -> None:
        """Let go of a motivator, which pays for the time that it has had."""

    def take_away(self, motivator: Motivator, cause: int) -> None:
        """Its generactivator has withdrawn a motivator that was not yet decided."""

    def reassess(self, motivator: Motivator, merit: float, cause: int) -> None:
        """The world has put a new importance on what a motivator is after."""

    def ask_revision(self, attempt: Callable[[], None]) -> None:
        """A substate is out of date, and may be worked on when there is time."""
