"""Q-learning as a theory of value: strength is expected reward, and valence is its error."""

from itertools import count
from typing import Any, ClassVar

from minder.core.learner import Problem
from minder.core.protocols import Outcome
from minder.core.substate import Substate
from minder.learners.q_learning import QLearning, QParameters, TableParameters
from minder.value.saved import numbers
from minder.value.trials import HeirParameters, Trials


class ExpectationParameters(HeirParameters):
    """Q-learning: a substate is as strong as the reward that it expects."""


class TemporalDifference(Trials):
    """Each substate is a state, with the one action of raising its motivator."""

    Parameters: ClassVar[type[HeirParameters]] = ExpectationParameters
    parameters: HeirParameters

    def start(self) -> None:
        self._rules = self.rules(self.default_rules())
        table = QParameters(kind="q-learning", discount=self._rules.discount)
        self._table = QLearning(table, Problem(bits=63, actions=1, seed=0, name="value"))
        self._states: dict[str, int] = {}
        self._unused = count()

    def default_rules(self) -> TableParameters:
        return TableParameters(kind="q-learning")

    def conceive(self, substate: Substate, parent: Substate | None) -> float:
        state = self._states[substate.name] = next(self._unused)
        row = self._table.row(state)
        if parent is not None:
            row[0] = self.parameters.endowment * self.values[parent.name]
        return row[0]

    def forget(self, substate: Substate, cause: int) -> None:
        super().forget(substate, cause)
        del self._table.values[self._states.pop(substate.name)]

    def learn(
        self, substate: Substate, outcome: Outcome, successor: Substate | None, cause: int
    ) -> float:
        value, error = self.back_up(substate, self.repertoire.worth(outcome), successor)
        self.feel_error("prediction-error", error, outcome, substate, cause)
        return value

    def save(self) -> dict[str, Any]:
        expected = {name: self._table.row(state)[0] for name, state in self._states.items()}
        return super().save() | {"expected": expected}

    def load(self, saved: dict[str, Any]) -> None:
        super().load(saved)
        for name, expected in numbers(saved["expected"], self._states).items():
            self._table.row(self._states[name])[0] = expected

    @property
    def rate(self) -> float:
        return self.parameters.rate or self._rules.rate

    def back_up(
        self, substate: Substate, reward: float, successor: Substate | None
    ) -> tuple[float, float]:
        """Its new value, and the temporal-difference error."""
        state, rate = self._states[substate.name], self.rate
        row = self._table.row(state)
        before = row[0]
        ahead = 0.0 if successor is None else self.values[successor.name]
        # Trials of many substates interleave, so eligibility must not pass from one to the next.
        self._table.begin()
        self._table.back_up((state, 0), reward, ahead, rate)
        return row[0], (row[0] - before) / rate
