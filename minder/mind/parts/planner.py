"""The contract of a planner."""

from collections.abc import Generator, Sequence
from enum import Enum
from typing import ClassVar

from minder.mind.parts.part import Part, PartParameters
from minder.mind.parts.prospect import Prospect
from minder.mind.parts.view import MotivatorView
from minder.spec.plugins import Kind


class PlannerParameters(PartParameters):
    """The planner."""

    kind: Kind = "search"
    """Which planner."""


class Impasse(Enum):
    """Its value is the reason for which the motivator is rejected."""

    NO_WAY = "hopeless"
    UNSOLVED = "unsolved"


Answer = str | Sequence[str] | Impasse | None
Thinking = Generator[str, None, Answer]


class Planner(Part):
    """Decides how a motivator becomes action. As it stands, it looks up the declared plan.

    Args:
        parameters: Its `deliberative.planner` table, as its `Parameters`.
        draw: A random stream of its own, uniform on [0, 1).

    >>> import minder
    >>> class Loafer(minder.Planner):
    ...     def plan(self, motivator, prospect):
    ...         return ["relax", "work"] if motivator.motive == "work" else prospect.plan
    >>> mind = minder.Architecture(deliberative={"planner": Loafer})
    >>> minder.run(minder.Scenario(duration="2d"), mind, detail="measures").measures["goals"] > 0
    True
    """

    Parameters: ClassVar[type[PlannerParameters]] = PlannerParameters
    NO_WAY: ClassVar = Impasse.NO_WAY
    """The answer that the goal cannot be reached, and so is hopeless."""
    UNSOLVED: ClassVar = Impasse.UNSOLVED
    """The answer that it has given up looking."""

    def plan(self, motivator: MotivatorView, prospect: Prospect) -> Answer:
        """The name of a plan, a list of actions to take in turn, or None if it has none to hand.

        It is asked as management decides on the motivator, and again if the plan runs out of rules.
        """
        plan = prospect.plan
        return plan if prospect.applies(plan) else None

    def rethink(self, motivator: MotivatorView, prospect: Prospect) -> Answer | Thinking:
        """Asked next, if `plan` has none or an action on this topic has been failing.

        As a generator, it yields the name of each step that it imagines, and returns its answer.
        Each step takes `deliberative.imagine`, is paid for, and can be pre-empted. A list of
        actions that fulfils one of `prospect.goals` is kept as a means of the motive.
        """
        return self.plan(motivator, prospect)
