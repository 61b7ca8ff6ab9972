"""What the theories that learn by trials share: each motivator is one trial of its producer."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from pydantic import Field

from minder.core.protocols import Outcome
from minder.core.repertoire import ACCEPTED, DREAD, FATES, RELIEF
from minder.core.substate import Substate
from minder.core.valuation import Endowment, Valuation, ValueParameters
from minder.spec.fields import Share
from minder.value.insistence import insistence
from minder.value.saved import names, numbers

Rules = TypeVar("Rules")
Half = Annotated[float, Field(ge=1e-6, le=1e6)]

_UNTRIED = frozenset({None, *FATES}) - {"failed"}
_NOTHING = Outcome(True)


class TrialParameters(ValueParameters):
    half_strength: Half = 0.1
    """The learnt value at which a substate's strength is one half."""
    ceiling: Share = 0.7
    """The insistence that a very valuable substate approaches."""
    rehearsal: Share = 1.0
    """The chance that a motivator is a trial when it ends with no action and no reinforcer."""


class RateParameters(TrialParameters):
    rate: Annotated[float, Field(gt=0, le=1)] | None = None
    """How far a trial moves what is learnt. Left out, it is the rate in `[learner]`."""


class HeirParameters(RateParameters):
    endowment: Share = 0.25
    """The share of what its parent has learnt that a new substate starts with."""


class Trials(Valuation):
    """A theory supplies `conceive` and `learn`, and each gives the value of a substate.

    Nothing is paid, so every claim on processing is granted, and `forfeits` takes nothing.
    """

    parameters: TrialParameters

    def __init__(self, parameters: Any, endowment: Endowment) -> None:
        self._learner = endowment.learner
        self.values: dict[str, float] = {}
        self._open: set[str] = set()
        """Those whose last action did no more than succeed, and may yet lead to something."""
        super().__init__(parameters, endowment)

    def rules(self, default: Rules) -> Rules:
        """The `[learner]` table if it is of this theory, and else the default."""
        return self._learner if isinstance(self._learner, type(default)) else default

    def conceive(self, substate: Substate, parent: Substate | None) -> float:
        raise NotImplementedError

    def learn(
        self, substate: Substate, outcome: Outcome, successor: Substate | None, cause: int
    ) -> float:
        """One trial. `successor` is the substate that it has set off, if any."""
        raise NotImplementedError

    def anticipate(self, holder: Substate, outcome: Outcome, cause: int) -> None:
        """A threat has come nearer, or has passed. Nothing was tried, so by default it is no trial.

        It is a change in what is expected, and that is what a theory of prediction feels.
        """
        signal = "dread" if outcome.signal == DREAD else "relief"
        self.feel(signal, self.repertoire.worth(outcome), holder, cause)

    def feel_error(
        self, name: str, error: float, outcome: Outcome, substate: Substate, cause: int
    ) -> None:
        """Dread was felt in full, so its lifting is too, however well the escape was foreseen."""
        if outcome.signal == RELIEF:
            name, error = "relief", self.repertoire.worth(outcome)
        self.feel(name, error, substate, cause)

    def value(self, substate: Substate) -> float:
        return self.values[substate.name]

    def urge(self, substate: Substate) -> float:
        """What its insistence follows, if that is not its value."""
        return self.value(substate)

    def endow(self, substate: Substate, parent: Substate | None, cause: int) -> None:
        self.values[substate.name] = self.conceive(substate, parent)

    def forget(self, substate: Substate, cause: int) -> None:
        del self.values[substate.name]
        self._open.discard(substate.name)

    def strength(self, substate: Substate) -> float:
        value = self.value(substate)
        return value / (value + self.parameters.half_strength) if value > 0 else 0.0

    def produce(self, substate: Substate, cause: int) -> float | None:
        parameters, floor = self.parameters, substate.insistence if substate.innate else 0.0
        urge = max(0.0, self.urge(substate))
        return insistence(floor, parameters.ceiling, urge, parameters.half_strength)

    def credit(
        self, outcome: Outcome, chain: Sequence[Substate], aides: Sequence[Substate], cause: int
    ) -> None:
        producer, values, signal = chain[0], self.values, outcome.signal
        untried = not outcome.succeeded and signal in _UNTRIED
        if signal == ACCEPTED or (untried and self._overlooks(outcome)):
            return
        if producer.role == "fear" and signal in (DREAD, RELIEF):
            self.anticipate(producer, outcome, cause)
            return
        name = producer.name
        if len(chain) > 1:
            self._open.discard(chain[1].name)
            values[chain[1].name] = self.learn(chain[1], _NOTHING, producer, cause)
        if name in self._open:
            self._open.remove(name)
            values[name] = self.learn(producer, _NOTHING, None, cause)
        if outcome.succeeded and signal is None:
            self._open.add(name)
        else:
            values[name] = self.learn(producer, outcome, None, cause)
        # These theories have no commission, so a helper is as strong as whoever it last helped.
        for aide in aides:
            values[aide.name] = values[name]

    def save(self) -> dict[str, Any]:
        return {"values": self.values, "open": sorted(self._open)}

    def load(self, saved: dict[str, Any]) -> None:
        self.values |= numbers(saved["values"], self.values)
        self._open = set(names(saved["open"], self.values))

    def _overlooks(self, outcome: Outcome) -> bool:
        return not self.repertoire.worth(outcome) and self.draw() >= self.parameters.rehearsal
