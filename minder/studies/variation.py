"""Parameters that vary continuously: over a range, or by a distribution."""

import math
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from minder.spec.errors import KeyFault
from minder.spec.fields import Spec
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
        if self.geometric:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + float(share) * (self.high - self.low)


def _quantity(value: Any) -> Any:
    to_number(value)
    return value


def _ordered(ends: list[Any]) -> list[Any]:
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
Range = Annotated[list[Quantity], Field(min_length=2, max_length=2), AfterValidator(_ordered)]

# For each distribution: the keys that it needs, and those that it may have besides.
_KEYS = {
    "uniform": (("low", "high"), ()),
    "log-uniform": (("low", "high"), ()),
    "normal": (("mean", "sd"), ("low", "high")),
    "log-normal": (("median", "sigma"), ("low", "high")),
    "beta": (("a", "b"), ("low", "high")),
    "choice": (("values",), ()),
}
Positive = Annotated[float, Field(gt=0, le=1e6)]


class Trait(Spec):
    """How one parameter is distributed among the lives of a population."""

    distribution: Literal["uniform", "log-uniform", "normal", "log-normal", "beta", "choice"]
    """The family."""
    low: Quantity | None = None
    """The least value. A normal or log-normal is truncated there, and a beta is scaled to it."""
    high: Quantity | None = None
    """The greatest value, likewise."""
    mean: Quantity | None = None
    """Of a normal."""
    sd: Quantity | None = None
    """The standard deviation of a normal."""
    median: Quantity | None = None
    """Of a log-normal."""
    sigma: Annotated[float, Field(gt=0, le=10)] | None = None
    """The standard deviation of a log-normal's logarithm."""
    a: Positive | None = None
    """The first shape of a beta."""
    b: Positive | None = None
    """The second."""
    values: Annotated[list[Any], Field(min_length=1)] | None = None
    """What a choice picks among, each equally likely."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.require_keys("distribution", *_KEYS[self.distribution])
        if len({unit_of(value) for value in self._quantities()}) > 1:
            raise ValueError("its values must be of one kind: numbers, durations or rates")
        if self.low is not None and self.high is not None:
            _ordered([self.low, self.high])
        elif self.distribution == "beta" and self._quantities():
            raise ValueError("a beta takes both `low` and `high`, or neither")
        for key in ("sd", "median", *(["low"] if self.distribution == "log-uniform" else [])):
            if (value := getattr(self, key)) is not None and to_number(value) <= 0:
                raise KeyFault((key,), "must be above zero")
        return self

    def _quantities(self) -> list[Any]:
        given = (self.low, self.high, self.mean, self.sd, self.median)
        return [value for value in given if value is not None]

    @property
    def unit(self) -> Unit:
        return unit_of(next(iter(self._quantities()), 0))

    def quantiles(self, shares: list[float]) -> list[float]:
        """The values below which those shares of the population lie. For a choice, indices."""
        from scipy import stats

        if self.values is not None:
            return [float(int(share * len(self.values))) for share in shares]
        low = -math.inf if self.low is None else to_number(self.low)
        high = math.inf if self.high is None else to_number(self.high)
        family: Any
        match self.distribution:
            case "uniform":
                family = stats.uniform(low, high - low)
            case "log-uniform":
                family = stats.loguniform(low, high)
            case "normal":
                family = stats.norm(to_number(self.mean), to_number(self.sd))
            case "log-normal":
                family = stats.lognorm(self.sigma, scale=to_number(self.median))
            case _:
                low, high = (0.0, 1.0) if self.low is None else (low, high)
                family = stats.beta(self.a, self.b, low, high - low)
        bottom, top = family.cdf([low, high])
        values = family.ppf([bottom + share * (top - bottom) for share in shares])
        return [float(value) for value in values.clip(low, high)]
