"""The bundled planners."""

from collections.abc import Collection, Generator
from typing import Annotated

from pydantic import Field

from minder.mind.management.search import StateSpace
from minder.mind.parts.planner import Impasse, Planner, PlannerParameters, Thinking
from minder.mind.parts.prospect import Prospect
from minder.mind.parts.view import MotivatorView
from minder.spec.fields import Span, written

_REMEMBERED = 1000


class LookUp(Planner):
    """MINDER1: a motivator has its producer's plan, or none."""


class SearchParameters(PlannerParameters):
    """Tries a motive's other plans, and then searches for the quickest way to its goal."""

    budget: Annotated[int, Field(ge=1, le=1_000_000)] = 2000
    """The most steps that it imagines for one plan. Beyond that the goal is left unsolved."""
    tolerance: Annotated[int, Field(ge=1, le=1_000_000)] = 3
    """The failures in a row after which it looks for a way round an action."""
    forgives: Span = written("1d")
    """How long after its last failure such an action is given another chance."""


class Searcher(Planner):
    Parameters = SearchParameters
    parameters: SearchParameters

    def start(self) -> None:
        self._impasses: dict[object, Impasse] = {}
        """Searches that came to nothing, so that a goal which returns is not searched anew."""

    def retune(self, parameters: SearchParameters) -> None:
        super().retune(parameters)
        self._impasses.clear()

    def rethink(self, motivator: MotivatorView, prospect: Prospect) -> Thinking:
        setbacks = prospect.setbacks(within=self.parameters.forgives)
        failing = {action for action in setbacks if setbacks[action] >= self.parameters.tolerance}
        usable = [plan for plan in prospect.plans if prospect.applies(plan)]
        for plan in usable:
            if failing.isdisjoint(prospect.actions_of(plan)):
                return plan
        found = yield from self._search(prospect, failing)
        if not isinstance(found, Impasse) or not failing:
            return found
        # There is no way round what keeps failing, so it is tried again.
        if usable:
            return min(
                usable, key=lambda p: max(setbacks.get(a, 0) for a in prospect.actions_of(p))
            )
        return (yield from self._search(prospect, ()))

    def _search(
        self, prospect: Prospect, avoided: Collection[str]
    ) -> Generator[str, None, list[str] | Impasse]:
        space = StateSpace(prospect.goals, prospect.operators, prospect.actions, avoided)

        def state() -> int:
            return sum(bit for atom, bit in space.facts.items() if prospect.believes(*atom))

        left = self.parameters.budget
        while (space.key, start := state()) not in self._impasses:
            search, impasse = space.cheapest(start), Impasse.UNSOLVED
            try:
                while (step := next(search)) and left:
                    left -= 1
                    yield step
            except StopIteration as end:
                if end.value is not None and (start == state() or prospect.works(end.value)):
                    return list(end.value)
                impasse = Impasse.NO_WAY
            if start == state():
                self._remember((space.key, start), impasse)
            elif not left:
                return Impasse.UNSOLVED
        return self._impasses[space.key, start]

    def _remember(self, problem: object, impasse: Impasse) -> None:
        if len(self._impasses) >= _REMEMBERED:
            del self._impasses[next(iter(self._impasses))]
        self._impasses[problem] = impasse
