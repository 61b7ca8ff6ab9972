"""The mind's substates, with what the theory of value makes of each."""

from minder.core.substate import Substate, SubstateGraph
from minder.core.valuation import Valuation


class Substates:
    def __init__(self, graph: SubstateGraph, valuation: Valuation) -> None:
        self.graph, self.valuation = graph, valuation

    def add(
        self, substate: Substate, donor: Substate | None, cause: int, cue: str | None = None
    ) -> int:
        """It takes over its donor's assumptions, and whatever the theory lets it inherit."""
        birth = self.graph.add(substate, cause, cue)
        if donor is not None:
            for fact, assumed in donor.assumes.items():
                self.graph.assume(substate, fact, assumed, birth)
        self.valuation.endow(substate, donor, birth)
        return birth

    def remove(self, substate: Substate, cause: int) -> None:
        self.valuation.forget(substate, self.graph.remove(substate, cause))

    def strength(self, substate: Substate) -> float:
        """As a Python float. NumPy's narrower ones would round what is worked out from it."""
        return float(self.valuation.strength(substate))
