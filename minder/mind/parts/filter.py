"""The contract of an attention filter."""

from collections.abc import Hashable
from typing import Annotated, Any, ClassVar, Protocol

from pydantic import Field

from minder.core.streams import Draw
from minder.mind.parts.part import Part, PartParameters
from minder.mind.parts.view import MotivatorView
from minder.spec.plugins import Kind

Gain = Annotated[float, Field(ge=0, le=10)]


class FilterParameters(PartParameters):
    """The attention filter."""

    kind: Kind = "topics"
    """Which filter. All have the keys of "threshold", and may add others."""
    enabled: bool = True
    """If false, every motivator passes as soon as management has room."""
    threshold: Gain = 0.25
    """The threshold of an idle mind."""
    urgency: bool = True
    """Whether a waiting motivator grows more insistent."""
    load_gain: Gain = 0.2
    """What a full load adds to the threshold."""
    task_gain: Gain = 1.3
    """What an important task adds, times its importance."""
    suppression_gain: Gain = 1.2
    """What suppression adds."""


class AttentionView(Protocol):
    """What a filter can see, as `self.attention`."""

    @property
    def level(self) -> float:
        """The mind's threshold: `filter.threshold`, and what meta-management has added."""

    @property
    def suppression(self) -> float:
        """How much of that is due to suppression."""

    @property
    def suppressed(self) -> frozenset[str]:
        """The topics that it is aimed at."""

    @property
    def waiting(self) -> list[MotivatorView]:
        """All that are at the filter, the oldest first."""

    @property
    def held(self) -> list[MotivatorView]:
        """All that have a place in management."""


class Filter(Part):
    """Decides which waiting motivator may surface, and when to look again.

    Of those that reach their threshold, the most insistent surfaces first. The mind asks whenever
    a motivator comes, management lets one go, the level moves, or urgency makes up the difference.
    As it stands, every motivator faces `self.attention.level`.

    Args:
        parameters: Its `[filter]` table, as its `Parameters`.
        draw: A random stream of its own, uniform on [0, 1).
        attention: What it may see of the mind.

    >>> import minder
    >>> class OneAtATime(minder.Filter):
    ...     def threshold(self, motivator, now):
    ...         return float("inf") if self.attention.held else self.attention.level
    >>> mind = minder.Architecture(filter=OneAtATime)
    >>> minder.run(minder.Scenario(duration="2d"), mind, detail="measures").measures["intrusions"]
    0.0
    """

    Parameters: ClassVar[type[FilterParameters]] = FilterParameters

    def __init__(self, parameters: Any, draw: Draw, attention: AttentionView) -> None:
        self.attention = attention
        super().__init__(parameters, draw)

    def threshold(self, motivator: MotivatorView, now: int) -> float:
        """The insistence that this motivator needs now. Infinity bars it. It changes nothing."""
        return self.attention.level

    def look_again(self, motivator: MotivatorView, now: int) -> float | None:
        """It was held back. If time alone can lower its threshold, the milliseconds to wait."""
        return None

    def surfaced(self, motivator: MotivatorView, now: int) -> None:
        """It has been let through."""

    def discriminates(self) -> bool:
        """For speed: False if all face `attention.level` until `attention.suppressed` changes."""
        return True

    def group(self, motivator: MotivatorView) -> Hashable:
        """For speed: those of one group face one threshold, so only the foremost is asked about.

        It is asked anew when `attention.suppressed` changes. A subclass that overrides `threshold`
        and not these two has every motivator asked about.
        """
        return None
