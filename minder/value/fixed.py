"""Hand-set insistence, in the style of MINDER1: nothing is paid and nothing is learnt."""

from collections.abc import Mapping, Sequence

from minder.core.ledger import Circulation
from minder.core.protocols import Outcome
from minder.core.repertoire import Reinforcer
from minder.core.substate import Substate
from minder.value.parameters import ValueParameters


class Fixed:
    circulation: Circulation | None = None

    def __init__(self, strength: float) -> None:
        self._strength = strength

    def retune(self, parameters: ValueParameters, reinforcers: Mapping[str, Reinforcer]) -> None:
        self._strength = parameters.fixed_strength

    def endow(self, substate: Substate, parent: Substate | None, cause: int) -> None:
        pass

    def forget(self, substate: Substate, cause: int) -> None:
        pass

    def strength(self, substate: Substate) -> float:
        return self._strength

    def match(self, substate: Substate, cause: int) -> bool:
        return True

    def produce(self, substate: Substate, cause: int) -> float | None:
        return substate.insistence

    def attend(self, producer: Substate, aides: Sequence[Substate], time: int, cause: int) -> None:
        pass

    def act(self, producer: Substate, cause: int) -> None:
        pass

    def credit(
        self, outcome: Outcome, chain: Sequence[Substate], aides: Sequence[Substate], cause: int
    ) -> None:
        pass

    def balances(self) -> dict[str, int]:
        return {}
