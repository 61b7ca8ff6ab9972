"""The governors' rival: one table of values, rewarded by the fall in one drive."""

from math import fsum
from typing import Annotated, Any, Literal

from pydantic import Field

from minder.learners.governors.body import Body
from minder.learners.governors.parameters import Grain
from minder.learners.q_learning import QLearning, QParameters
from minder.spec.fields import Share

Exponent = Annotated[float, Field(ge=1, le=10)]


class HomeostaticParameters(QParameters):
    """Q-learning whose reward is the fall in drive: (sum of errors ** n) ** (1 / m)."""

    rate: Annotated[float, Field(gt=0, le=1)] = 0.5
    """Alpha: how far a value moves towards its target."""
    discount: Share = 0.0
    """Gamma: what a reward one step later is worth."""
    exploration: Share = 0.0
    """Epsilon: the chance of a random action while exploring."""
    sees: Literal["body", "everything", "nothing"] = "body"
    """Its state: the bodily variables, those and the context, or no state at all."""
    grain: Grain = 100.0
    """The width of a state, counted from each set point in the variable's units."""
    power: Exponent = 1.0
    """The n of the drive."""
    root: Exponent = 1.0
    """Its m."""

    def idle_keys(self) -> dict[str, str]:
        idle = super().idle_keys()
        if self.sees == "nothing":
            idle["grain"] = "sees is 'nothing', so there are no states"
        return idle


class Homeostatic(QLearning):
    """It never looks at the task's reward. A state goes by one observation that falls in it."""

    Parameters = HomeostaticParameters
    reads = Body

    def start(self) -> None:
        super().start()
        assert isinstance(self.problem.legend, Body)
        self.body = self.problem.legend
        self._states: dict[tuple[float, ...], int] = {}
        bodily = {variable for variable, _ in self.body.needs.values()}
        everything = self.parameters.sees == "everything"
        self._context = [name for name in self.body.channels if everything and name not in bodily]
        self._needs = [] if self.parameters.sees == "nothing" else list(self.body.needs.values())

    def choose(self, observation: int, exploring: bool) -> int:
        levels = self.body.read(observation)
        self._before = self._drive(levels)
        return super().choose(self._state(observation, levels), exploring)

    def learn(self, reward: float, observation: int, terminated: bool, truncated: bool) -> None:
        levels = self.body.read(observation)
        relief = self._before - self._drive(levels)
        super().learn(relief, self._state(observation, levels), terminated, truncated)

    def load(self, saved: dict[str, Any]) -> None:
        super().load(saved)
        for observation in self.values:
            self._states[self._key(self.body.read(observation))] = observation

    def _drive(self, levels: dict[str, float]) -> float:
        total = fsum(error**self.parameters.power for error in self.body.errors(levels))
        return float(total ** (1 / self.parameters.root))

    def _key(self, levels: dict[str, float]) -> tuple[float, ...]:
        grain = self.parameters.grain
        bands = [need.band(levels[variable], grain) for variable, need in self._needs]
        return (*bands, *(levels[name] for name in self._context))

    def _state(self, observation: int, levels: dict[str, float]) -> int:
        find = self._states.get if self.frozen else self._states.setdefault
        return find(self._key(levels), observation)
