"""Where tone comes from in the interrupt theories. In none of them is insistence learnt."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from minder.core.protocols import Outcome
from minder.core.repertoire import ACCEPTED, DEFEATS, DREAD, RELIEF, Repertoire
from minder.core.substate import Substate
from minder.core.valuation import Valuation, ValueParameters
from minder.spec.errors import require
from minder.spec.fields import Name, Share
from minder.value.saved import numbers, truth


class Signals(Valuation):
    """Oatley and Johnson-Laird: tone is that of the control signals, which [modes] switches on."""


class Bodily(Valuation):
    """Simon: a bodily need is unpleasant as it arises, and its satisfaction is as pleasant."""

    def start(self) -> None:
        self._wanting: set[str] = set()

    def produce(self, substate: Substate, cause: int) -> float | None:
        declared = self.repertoire.generactivators.get(substate.motive or "")
        if declared and declared.bodily and substate.name not in self._wanting:
            self._wanting.add(substate.name)
            self.feel("distress", -1.0, substate, cause)
        return substate.insistence

    def credit(
        self, outcome: Outcome, chain: Sequence[Substate], aides: Sequence[Substate], cause: int
    ) -> None:
        if outcome.succeeded and chain[0].name in self._wanting:
            self._wanting.remove(chain[0].name)
            self.feel("relief", 1.0, chain[0], cause)

    def save(self) -> dict[str, Any]:
        return {"wanting": dict.fromkeys(sorted(self._wanting), True)}

    def load(self, saved: dict[str, Any]) -> None:
        self._wanting = {name for name in saved["wanting"] if truth(saved["wanting"], name)}


class ConcernParameters(ValueParameters):
    """Frijda's concerns."""

    strengths: Annotated[
        dict[Name, Share], Field(json_schema_extra={"unit": "table of motive = 0 to 1"})
    ] = {}
    """The strength of each concern. Left out, it is the motive's declared insistence."""
    habituation: Share = 0.1
    """How far each satisfaction moves the standard that a later loss is compared with."""


class Concerns(Valuation):
    """Frijda: each event is matched against a concern, and the concern's strength scales it.

    A concern that is woken signals desire. A gain is pleasant. A loss is as painful as what the
    concern had come to expect. An outcome unlike the last signals wonder.
    """

    Parameters = ConcernParameters
    parameters: ConcernParameters

    @classmethod
    def check(cls, parameters: ConcernParameters, repertoire: Repertoire) -> None:
        for name in parameters.strengths:
            require(("strengths", name), "motive", name, repertoire.generactivators)

    def start(self) -> None:
        self._standards: dict[str, float] = {}
        self._went_well: dict[str, bool] = {}

    def forget(self, substate: Substate, cause: int) -> None:
        self._standards.pop(substate.name, None)
        self._went_well.pop(substate.name, None)

    def strength(self, substate: Substate) -> float:
        return min(0.999, self.parameters.strengths.get(substate.motive or "", substate.insistence))

    def produce(self, substate: Substate, cause: int) -> float | None:
        self.feel("desire", 0.0, substate, cause)
        return self.strength(substate)

    def credit(
        self, outcome: Outcome, chain: Sequence[Substate], aides: Sequence[Substate], cause: int
    ) -> None:
        concern, worth = chain[0], self.repertoire.worth(outcome)
        name, strength = concern.name, self.strength(concern)
        if outcome.signal == ACCEPTED or not (worth or outcome.signal in DEFEATS):
            return
        if outcome.signal in (DREAD, RELIEF):
            # Nothing has yet been gained or lost, so no standard bears on it.
            self.feel("relief" if worth > 0 else "dread", strength * worth, concern, cause)
            return
        standard = self._standards.get(name)
        if self._went_well.get(name, worth > 0) != (worth > 0):
            self.feel("wonder", 0.0, concern, cause)
        self._went_well[name] = worth > 0
        if worth > 0:
            self.feel("pleasure", strength * worth, concern, cause)
            former = worth if standard is None else standard
            self._standards[name] = former + self.parameters.habituation * (worth - former)
        elif loss := (standard or 0.0) - worth:
            self.feel("pain", -strength * loss, concern, cause)

    def save(self) -> dict[str, Any]:
        return {"standards": self._standards, "went_well": self._went_well}

    def load(self, saved: dict[str, Any]) -> None:
        self._went_well = {name: truth(saved["went_well"], name) for name in saved["went_well"]}
        self._standards = numbers(saved["standards"], self._went_well, least=0)
