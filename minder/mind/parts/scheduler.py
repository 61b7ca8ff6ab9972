"""The contract of a scheduler."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Final, Literal, NamedTuple, Protocol

from minder.core.streams import Draw
from minder.mind.parts.part import Part, PartParameters, number
from minder.mind.parts.view import MotivatorView
from minder.spec.plugins import Kind

JunctureName = Literal["success", "failure", "conflict", "defeat", "unmet", "alarm", "gain", "loss"]
RESPONSES: Final = {
    "failure": "retry",
    "conflict": "reject",
    "defeat": "change-plan",
    "unmet": "forget",
}
"""The one departure from the usual course that each juncture allows."""


class SchedulerParameters(PartParameters):
    """The scheduler."""

    kind: Kind = "bids"
    """Which scheduler. By "arrival", those at `deliberative.interrupt` or above jump the queue."""


class Juncture(NamedTuple):
    """A turn in the fortunes of a plan."""

    name: JunctureName
    motivator: MotivatorView | None
    """None for an alarm, and for a gain or a loss that came by itself."""
    second_order: bool
    """Whether it befell a norm."""
    feel: Callable[[str, float], None]
    """Records a signal by name. Its tone goes towards valence, and moves no CUE."""


class AgendaView(Protocol):
    """What a scheduler can see, as `self.agenda`."""

    @property
    def undecided(self) -> list[MotivatorView]: ...

    @property
    def adopted(self) -> list[MotivatorView]: ...

    @property
    def postponed(self) -> list[MotivatorView]: ...

    @property
    def interrupt(self) -> float:
        """`deliberative.interrupt`: the insistence that a newcomer needs to pre-empt."""

    def thought(self, motivator: MotivatorView) -> int:
        """The least time that management must still spend on it before it can act."""


class Scheduler(Part):
    """Decides which commitment comes first, and who pre-empts whom. Only `priority` is required.

    Args:
        parameters: Its `deliberative.order` table, as its `Parameters`.
        draw: A random stream of its own, uniform on [0, 1).
        agenda: What it may see of the mind.

    >>> import minder
    >>> class Newest(minder.Scheduler):
    ...     def priority(self, motivator, now):
    ...         return motivator.born
    >>> mind = minder.Architecture(deliberative={"order": Newest})
    >>> minder.run(minder.Scenario(duration="2d"), mind, detail="measures").measures["goals"] > 0
    True
    """

    Parameters: ClassVar[type[SchedulerParameters]] = SchedulerParameters
    takes_bids: ClassVar[bool] = False
    """Whether the trace is to say who lost each turn to whom."""

    def __init__(self, parameters: Any, draw: Draw, agenda: AgendaView) -> None:
        self.agenda = agenda
        super().__init__(parameters, draw)

    def priority(self, motivator: MotivatorView, now: int) -> float:
        """The highest is worked on next. With too many commitments, the lowest is postponed."""
        raise NotImplementedError(f"{type(self).__name__} has no `priority`")

    def order(self, motivators: Sequence[MotivatorView], now: int) -> list[MotivatorView]:
        """All of them, the first to be worked on first. As it stands, they go by `priority`."""
        return sorted(motivators, key=lambda m: -number(self.priority(m, now), self, "priority"))

    def gives_up(self, motivator: MotivatorView, now: int) -> bool:
        """Whether one that has a deadline is rejected as late: when decided, or before it acts."""
        return False

    def preempts(
        self, newcomer: MotivatorView, current: MotivatorView | None, step: str, now: int
    ) -> bool:
        """Whether a motivator that has just surfaced breaks off the step under way.

        The step is "decide", "schedule", "imagine", "expand", "act" or "revise", and `current` is
        whom it is for, if anyone. As it stands, only a decision with as good a claim is finished.
        """
        return step != "decide" or current is None or newcomer.claim > current.claim

    def respond(self, juncture: Juncture, now: int) -> str | None:
        """Hear of a juncture. Give None for the usual course, or else:

        "retry" at a "failure" of an action, to try it again and not give up;
        "reject" at a "conflict", to drop the commitment that has lost its place, not postpone it;
        "change-plan" at a "defeat", for its producer to use its next plan from now on;
        "forget" when it ends "unmet", so that it is not produced again.
        """
        return None
