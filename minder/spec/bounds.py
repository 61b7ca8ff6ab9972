"""Limits that a measured value is held to.

An outcome is True if it holds, False if it fails, and None if it cannot be judged.
"""

import operator
from collections.abc import Iterable
from typing import Self

from pydantic import model_validator

from minder.spec.fields import Spec

_TESTS = {
    "above": operator.gt,
    "at_least": operator.ge,
    "below": operator.lt,
    "at_most": operator.le,
}


def all_hold(outcomes: Iterable[bool | None]) -> bool | None:
    """False if any fails; otherwise None if any cannot be judged."""
    found = set(outcomes)
    if False in found:
        return False
    return None if None in found else True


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

    def admits(self, value: float, times: float = 1.0) -> bool:
        """With `times`, each bound is that many times over. The value is never divided by it."""
        return all(_TESTS[key](value, bound * times) for key, bound in self._bounds().items())

    def outcome(self, low: float, high: float) -> bool | None:
        """For a value that is known only to lie from `low` to `high`."""
        outcomes = []
        for key, bound in self._bounds().items():
            at_low, at_high = _TESTS[key](low, bound), _TESTS[key](high, bound)
            outcomes.append(bool(at_low) if at_low == at_high else None)
        return all_hold(outcomes)

    def in_words(self, suffix: str = "") -> str:
        bounds = self._bounds().items()
        return " and ".join(f"{key.replace('_', ' ')} {b:.12g}{suffix}" for key, b in bounds)
