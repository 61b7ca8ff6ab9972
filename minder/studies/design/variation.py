"""Parameters that are set from a number: plain numbers, durations and rates."""

import math
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, Field

from minder.spec.units import format_offset, format_rate, parse_duration, parse_rate

Unit = Literal["number", "whole", "duration", "rate"]


def unit_of(value: object) -> Unit:
    return "number" if not isinstance(value, str) else "rate" if "/" in value else "duration"


def to_number(value: object) -> float:
    """Durations count in milliseconds, and rates per day."""
    if isinstance(value, str):
        return float(parse_rate(value) if unit_of(value) == "rate" else parse_duration(value))
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise ValueError(f"must be a finite number, a duration or a rate, not {value!r}")
    return float(value)


def to_setting(number: float, unit: Unit) -> float | str:
    match unit:
        case "number":
            return number
        case "whole":
            return round(number)
        case "duration":
            return format_offset(round(number))
        case "rate":
            return format_rate(number)


@dataclass(frozen=True)
class Dial:
    """A parameter that is set from a number."""

    path: str
    unit: Unit
    low: float = 0.0
    high: float = 1.0
    choices: list[Any] = field(default_factory=list)
    geometric: bool = False

    def setting(self, number: float) -> Any:
        return self.choices[int(number)] if self.choices else to_setting(number, self.unit)

    def label(self, number: float) -> Any:
        """Its cell in a table: a number wherever it can be one."""
        return self.setting(number) if self.choices else to_number(self.setting(number))

    def at(self, share: float) -> float:
        return float(self.at_each(share))

    def at_each(self, shares: Any) -> Any:
        if self.geometric:
            return self.low * (self.high / self.low) ** shares
        return self.low + shares * (self.high - self.low)

    def share_of(self, number: float) -> float:
        """The inverse of `at`."""
        if self.geometric:
            return math.log(number / self.low) / math.log(self.high / self.low)
        return (number - self.low) / (self.high - self.low)


def latin_hypercube(points: int, dials: int, rng: "int | np.random.Generator") -> np.ndarray:
    from scipy.stats import qmc

    return np.asarray(qmc.LatinHypercube(dials, rng=rng).random(points))


def _quantity(value: Any) -> Any:
    to_number(value)
    return value


def ordered(ends: list[Any]) -> list[Any]:
    if unit_of(ends[0]) != unit_of(ends[1]):
        raise ValueError("its two ends must be of one kind: numbers, durations or rates")
    if to_number(ends[0]) >= to_number(ends[1]):
        raise ValueError("its low end must be below its high end")
    return ends


Quantity = Annotated[
    Any,
    AfterValidator(_quantity),
    Field(json_schema_extra={"type": ["number", "string"], "unit": "number, duration or rate"}),
]
Range = Annotated[list[Quantity], Field(min_length=2, max_length=2), AfterValidator(ordered)]
