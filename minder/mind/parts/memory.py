"""The contract of an episodic memory."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar

from pydantic import Field

from minder.core.episode import Episode
from minder.core.streams import Draw
from minder.mind.parts.part import Part, PartParameters
from minder.spec.fields import Amount
from minder.spec.plugins import Kind


class MemoryParameters(PartParameters):
    """Episodic memory."""

    kind: Kind = "activation"
    """Which memory."""
    intense: Annotated[Amount, Field(ge=0.001)] = 1.5
    """What a gain or loss must be worth to be offered to it. Bad news always is."""


class Memory(Part):
    """Decides which episodes are kept, and what brings them back. As it stands, it keeps none.

    Args:
        parameters: Its `[memory]` table, as its `Parameters`.
        draw: A random stream of its own, uniform on [0, 1).
        now: Gives the time, for `save`.

    >>> import minder
    >>> class Haunted(minder.Memory):
    ...     last = None
    ...     def keep(self, episode, now):
    ...         self.last = episode
    ...     def recall(self, cue, about, now):
    ...         return self.last
    >>> script = [{"at": "1h", "event": "setback", "about": "job", "amount": 9}]
    >>> life = minder.Scenario(duration="2d", script=script)
    >>> minder.run(life, minder.Architecture(memory=Haunted)).trace.measure("recollections") > 5
    True
    """

    Parameters: ClassVar[type[MemoryParameters]] = MemoryParameters

    def __init__(self, parameters: Any, draw: Draw, now: Callable[[], int]) -> None:
        self.now = now
        super().__init__(parameters, draw)

    def keep(self, episode: Episode, now: int) -> None:
        """Something intense has just happened."""

    def recall(self, cue: str | None, about: str | None, now: int) -> Episode | None:
        """The episode that this cue brings back, if any. `about` is the cue's topic.

        With no cue, the mind itself is looking back, for what went wrong on that topic.
        """
        return None

    def vividness(self, episode: Episode, now: int) -> float:
        """How much of its feeling an episode still has, from 0 to 1. Asking changes nothing."""
        return 1.0

    def rehearse(self, episode: Episode, faced: bool, now: int) -> None:
        """It has had attention. It was `faced` if it was lived again, and not wished away."""
