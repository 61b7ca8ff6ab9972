"""A body to be kept within its set points: the cage with two levers, and its kin."""

from math import fsum
from typing import Annotated, Any, Self

import gymnasium
from gymnasium import spaces
from pydantic import Field, model_validator

from minder.learners.governors.body import Body
from minder.learners.governors.governor import Need
from minder.spec.errors import KeyFault, require
from minder.spec.fields import Name, Spec
from minder.spec.validation import checked

MOST_LEVELS = 1000
IDLE, CONTEXT = "rest", "context"
_OWN = (IDLE, CONTEXT, "discomfort")

Level = Annotated[float, Field(ge=-1e6, le=1e6)]
Interval = Annotated[list[Level], Field(min_length=2, max_length=2)]


class Variable(Spec):
    range: Interval
    resolution: Annotated[float, Field(ge=1e-6)] = 0.25
    start: Interval
    later_start: Interval | None = None
    drift: Level = 0.0
    noise: Annotated[float, Field(ge=0, le=1e6)] = 0.0

    @model_validator(mode="after")
    def _check(self) -> Self:
        low, high = self.range
        if low >= high:
            raise KeyFault(("range",), "must be [low, high], with the low below the high")
        for key in ("start", "later_start"):
            if (ends := getattr(self, key)) and not low <= ends[0] <= ends[1] <= high:
                raise KeyFault((key,), "must be [low, high], in that order and within `range`")
        if (high - low) / self.resolution > MOST_LEVELS:
            raise KeyFault(("resolution",), f"may cut the range into at most {MOST_LEVELS:,} parts")
        return self

    def shown(self) -> list[float]:
        low, high = self.range
        return [low + n * self.resolution for n in range(round((high - low) / self.resolution) + 1)]


class SetPoint(Spec):
    variable: Name
    at_least: Level | None = None
    at_most: Level | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.at_least is None) == (self.at_most is None):
            raise ValueError("needs one of `at_least` and `at_most`; each side has its own need")
        return self

    def need(self) -> Need:
        return Need(self.at_least or 0, -1) if self.at_most is None else Need(self.at_most, 1)


class HomeostasisOptions(Spec):
    variables: Annotated[dict[Name, Variable], Field(min_length=1, max_length=5)]
    needs: Annotated[dict[Name, SetPoint], Field(min_length=1, max_length=20)]
    actions: Annotated[dict[Name, dict[Name, Level]], Field(min_length=1, max_length=50)]
    contexts: Annotated[int, Field(ge=1, le=4096)] = 1
    changes_at: Annotated[int, Field(ge=0)] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        for table, taken in (("variables", _OWN), ("actions", (*_OWN, *self.variables))):
            for name in (name for name in getattr(self, table) if name in taken):
                raise KeyFault((table, name), "this name is taken; choose another")
        for name, need in self.needs.items():
            require(("needs", name, "variable"), "variable", need.variable, self.variables)
        for name, effects in self.actions.items():
            for variable in effects:
                require(("actions", name, variable), "variable", variable, self.variables)
        if (self.changes_at is None) == any(v.later_start for v in self.variables.values()):
            raise KeyFault(("changes_at",), "this and a variable's `later_start` need each other")
        return self


class Homeostasis(gymnasium.Env[Any, Any]):
    """The reward is minus the discomfort, which is the sum of the errors. It never terminates.

    `info` has the discomfort, each variable, and for each action a 1 if it was taken or else a 0.
    """

    def __init__(self, **given: Any) -> None:
        self.options = options = checked(HomeostasisOptions, given)
        channels = {name: variable.shown() for name, variable in options.variables.items()}
        if options.contexts > 1:
            channels[CONTEXT] = list(range(options.contexts))
        needs = {name: (need.variable, need.need()) for name, need in options.needs.items()}
        self.legend = Body(channels, [IDLE, *options.actions], needs)
        self.observation_space = spaces.Discrete(self.legend.observations)
        self.action_space = spaces.Discrete(len(self.legend.actions))
        self.age = 0
        """The episodes that it has acted in."""

    def keep_up_with(self, other: "Homeostasis") -> None:
        self.age = other.age

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        if seed is not None:
            super().reset(seed=seed)
            self.age = 0
        later = self.age >= (self.options.changes_at or 0)
        self.levels = {
            name: self.np_random.uniform(low, high)
            for name, variable in self.options.variables.items()
            for low, high in [(later and variable.later_start) or variable.start]
        }
        self._fresh = True
        return self._view(), {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        self.age, self._fresh = self.age + self._fresh, False
        taken, levels = self.legend.actions[action], self.levels
        effects = self.options.actions.get(taken, {})
        for name, variable in self.options.variables.items():
            change = effects.get(name, 0) + self.np_random.normal(variable.drift, variable.noise)
            levels[name] = min(max(levels[name] + change, variable.range[0]), variable.range[1])
        discomfort = fsum(self.legend.errors(levels))
        info = {name: float(name == taken) for name in self.legend.actions}
        return self._view(), -discomfort, False, False, info | levels | {"discomfort": discomfort}

    def _view(self) -> int:
        # Drawn even if there is but one, so that the weather is the same with context and without.
        context = int(self.np_random.random() * self.options.contexts)
        return self.legend.write(self.levels | {CONTEXT: context})
