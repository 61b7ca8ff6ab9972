"""The contract of a planner."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from minder.core.conditions import parse_conditions
from minder.core.repertoire import Action
from minder.mind.motivator import Motivator
from minder.mind.parts.part import Part, PartParameters
from minder.mind.parts.view import MotivatorView
from minder.mind.plans import Playbook
from minder.spec.plugins import Kind


class PlannerParameters(PartParameters):
    """The planner."""

    kind: Kind = "look-up"
    """Which planner."""


class Prospect:
    """How things stand for one motivator, as its producer takes them to be."""

    __slots__ = ("_motivator", "_playbook")

    def __init__(self, motivator: Motivator, playbook: Playbook) -> None:
        self._motivator, self._playbook = motivator, playbook

    @property
    def plan(self) -> str:
        """The declared plan that its producer uses."""
        return self._motivator.producer.plan.name

    @property
    def plans(self) -> list[str]:
        """All that its motive declares."""
        return [plan.name for plan in self._motivator.producer.lineage.plans]

    @property
    def actions(self) -> Mapping[str, Action]:
        """Every action, as declared."""
        return self._playbook.actions

    def holds(self, *conditions: str) -> bool:
        """Whether all of these are so, each written as in a rule's `if`."""
        motivator, parsed = self._motivator, parse_conditions(list(conditions))
        return self._playbook.beliefs.hold(parsed, motivator.about, motivator.assumes)

    def applies(self, plan: str) -> bool:
        """Whether a rule of that declared plan can be followed now."""
        return self._playbook.applies(plan, self._motivator.about, self._motivator.assumes)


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

    def plan(self, motivator: MotivatorView, prospect: Prospect) -> str | Sequence[str] | None:
        """The name of a declared plan, a list of actions to take in turn, or None for no way.

        It is asked as management decides on the motivator, and again if the plan runs out of rules.
        """
        plan = prospect.plan
        return plan if prospect.applies(plan) else None
