"""Limits that a measured value is held to."""

import operator
from typing import Self

from pydantic import model_validator

from minder.spec.fields import Spec

_TESTS = {
    "above": operator.gt,
    "at_least": operator.ge,
    "below": operator.lt,
    "at_most": operator.le,
}


class Bounded(Spec):
    above: float | None = None
    """The value must be greater than this."""
    at_least: float | None = None
    """The value must be this or greater."""
    below: float | None = None
    """The value must be less than this."""
    at_most: float | None = None
    """The value must be this or less."""

    @model_validator(mode="after")
    def _require_a_bound(self) -> Self:
        if not self._bounds():
            raise ValueError(f"needs a bound: one of {', '.join(_TESTS)}")
        return self

    def _bounds(self) -> dict[str, float]:
        return {key: bound for key in _TESTS if (bound := getattr(self, key)) is not None}

    def admits(self, value: float) -> bool:
        return all(_TESTS[key](value, bound) for key, bound in self._bounds().items())

    def in_words(self) -> str:
        return " and ".join(f"{key.replace('_', ' ')} {b:g}" for key, b in self._bounds().items())
