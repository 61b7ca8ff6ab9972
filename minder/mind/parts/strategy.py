"""The contract of a strategy of meta-management."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from minder.core.repertoire import Norm
from minder.core.streams import Draw
from minder.mind.parts.part import Part, PartParameters
from minder.spec.plugins import Kind

Trouble = Literal["perturbance", "overload", "backlog", "last-resort"]


class StrategyParameters(PartParameters):
    """A strategy of meta-management."""

    kind: Kind
    """Which strategy."""


class Disturbance(NamedTuple):
    """A state of its own that the mind has detected."""

    name: Trouble
    """A "backlog" is more than there is time to think about. "last-resort" follows that plan."""
    topic: str | None
    """What perturbs. None for an overload or a backlog."""
    tone: str | None
    """"positive", "negative", or None if the mind is indifferent or has no valence."""
    valence: float | None
    """In CUE a day."""


class Levers(Protocol):
    """What a strategy can do, as `self.levers`. None of it moves CUE.

    A time is in milliseconds, or a duration such as "2h". Left out, it is `meta.patience`.
    """

    @property
    def norms(self) -> Mapping[str, Norm]:
        """Those that `meta.second_order` and `meta.last_resort` allow."""

    @property
    def may_suppress(self) -> bool:
        """`meta.suppression`."""

    def suppress(self, topic: str, lasts: int | str | None = None) -> None:
        """Raise the threshold against a topic."""

    def reappraise(self, topic: str, weight: float, lasts: int | str | None = None) -> None:
        """Scale the insistence and the importance of motivators on a topic, from now on."""

    def hurry(self, pace: float, lasts: int | str | None = None) -> None:
        """Have management think in this share of the time, and take insistence for importance."""

    def call_on(self, norm: str) -> None:
        """Have a norm produce its motivator."""


class Strategy(Part):
    """What meta-management does about a state that it has detected. Only `apply` is required.

    Against a perturbance, the strategies that suit are tried in turn, each for `meta.patience`.
    Any other state has all that suit it applied at once.

    Args:
        parameters: Its table in `meta.strategies`, as its `Parameters`.
        draw: A random stream of its own, uniform on [0, 1).
        levers: What it can do to the mind.

    >>> import minder
    >>> class Shrug(minder.Strategy):
    ...     def apply(self, state, now):
    ...         self.levers.reappraise(state.topic, 0.5, "1d")
    >>> mind = minder.Architecture(meta={"strategies": [Shrug, "norms"]})
    >>> minder.run(minder.Scenario(duration="2d"), mind, detail="measures").measures["suppressions"]
    0.0
    """

    Parameters: ClassVar[type[StrategyParameters]] = StrategyParameters
    last_resort = False
    """Whether it keeps its place at the end of the round, however well it is found to work."""
    announced: ClassVar[bool] = True
    """Whether each use is written in the trace, ahead of what its levers write."""

    def __init__(self, parameters: Any, draw: Draw, levers: Levers) -> None:
        self.levers = levers
        super().__init__(parameters, draw)

    @property
    def name(self) -> str:
        """As the trace has it."""
        return str(self.parameters.kind)

    def suits(self, state: Disturbance, now: int) -> bool:
        """Whether it has an answer to this. As it stands, it has one to any perturbance."""
        return state.name == "perturbance"

    def apply(self, state: Disturbance, now: int) -> None:
        """Pull the levers."""
        raise NotImplementedError(f"{type(self).__name__} has no `apply`")

    def variants(self) -> Sequence["Strategy"]:
        """The strategies that it stands for, each to have a turn of its own."""
        return [self]
