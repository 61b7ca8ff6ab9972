"""Whichever has charge of the body: management or, where there is none, reflexes."""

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

    def retune(self, parameters: MindParameters) -> None:
        raise NotImplementedError
