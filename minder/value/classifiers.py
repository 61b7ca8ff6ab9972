"""XCS as a theory of value: rules that generalise over substates predict what each will bring."""

from typing import Any

from minder.core.learner import Problem
from minder.core.protocols import Outcome
from minder.core.repertoire import Repertoire
from minder.core.substate import Substate
from minder.learners.saved import whole
from minder.learners.xcs.learner import XCS
from minder.learners.xcs.parameters import XCSParameters
from minder.value.trials import RateParameters, Trials

_WIDTHS = (5, 5, 9)
"""Bits for the motive, the figure and the cue. When codes run out, they come round again."""


class ClassifierParameters(RateParameters):
    """XCS: a substate is as strong as the payoff that the rules which match it predict."""


class Classifiers(Trials):
    """There is one population. A new substate inherits nothing: general rules speak for it."""

    Parameters = ClassifierParameters
    parameters: ClassifierParameters

    def retune(self, parameters: ClassifierParameters, repertoire: Repertoire) -> None:
        super().retune(parameters, repertoire)
        rules = self.rules(XCSParameters(kind="xcs"))
        rules = rules.model_copy(update={"learning_rate": parameters.rate or rules.learning_rate})
        former = getattr(self, "_system", None)
        # The kernel takes its constants once, so a fork to another rate moves the rules over.
        if former is None or former.parameters != rules:
            seed = int(self.draw() * 2**53)
            self._system = XCS(rules, Problem(sum(_WIDTHS), 1, seed, "value"))
            if former is not None:
                self._system.load(former.save())

    def start(self) -> None:
        self._codes: list[dict[str | None, int]] = [{} for _ in _WIDTHS]
        self._observations: dict[str, int] = {}
        self._parts: dict[str, tuple[str | None, ...]] = {}

    def conceive(self, substate: Substate, parent: Substate | None) -> float:
        cue = substate.name.partition("/")[2].partition(":")[0]
        self._parts[substate.name] = substate.motive or substate.role, substate.about, cue
        self._encode(substate.name)
        return 0.0

    def _encode(self, name: str) -> None:
        observation = 0
        for part, codes, width in zip(self._parts[name], self._codes, _WIDTHS, strict=True):
            observation = observation << width | codes.setdefault(part, len(codes) % 2**width)
        self._observations[name] = observation

    def forget(self, substate: Substate, cause: int) -> None:
        super().forget(substate, cause)
        del self._observations[substate.name], self._parts[substate.name]

    def value(self, substate: Substate) -> float:
        # Other substates' trials change the rules that they share, so a prediction cannot be kept.
        return self._predict(substate) if substate.motive else super().value(substate)

    def learn(
        self, substate: Substate, outcome: Outcome, successor: Substate | None, cause: int
    ) -> float:
        expected, payoff = self._predict(substate), self.repertoire.worth(outcome)
        discount = self._system.parameters.discount
        ahead = 0.0 if successor is None else discount * self._predict(successor)
        self._system.choose(self._observations[substate.name], True)
        following = self._observations[(successor or substate).name]
        self._system.learn(payoff, following, successor is None, False)
        self.feel_error("prediction-error", payoff + ahead - expected, outcome, substate, cause)
        return self._predict(substate)

    def save(self) -> dict[str, Any]:
        codes = [[{"part": p, "code": code} for p, code in each.items()] for each in self._codes]
        return super().save() | {"codes": codes, "system": self._system.save()}

    def load(self, saved: dict[str, Any]) -> None:
        super().load(saved)
        self._system.load(saved["system"])
        self._codes = [
            {row["part"]: whole(row, "code", 2**width) for row in rows}
            for rows, width in zip(saved["codes"], _WIDTHS, strict=True)
        ]
        for name in self._parts:
            self._encode(name)

    def _predict(self, substate: Substate) -> float:
        (payoff,) = self._system.predictions(self._observations[substate.name])
        return payoff if payoff > -float("inf") else 0.0
