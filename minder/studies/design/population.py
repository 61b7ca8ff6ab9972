"""Traits that vary from life to life."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from minder.core.streams import stream
from minder.spec.errors import KeyFault
from minder.spec.fields import Spec
from minder.studies.design.variation import Quantity, Unit, ordered, to_number, unit_of

# No draw of a normal lies further than this many standard deviations from its middle.
_REACH = 9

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
            ordered([self.low, self.high])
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

    @property
    def middle(self) -> float:
        """A value that is usual, unless a limit cuts it off. For a choice, the first index."""
        if self.values is not None:
            return 0.0
        centre = self.median if self.mean is None else self.mean
        return sum(self._limits()) / 2 if centre is None else to_number(centre)

    def _limits(self) -> tuple[float, float]:
        low, high = (0.0, 1.0) if self.distribution == "beta" else (-math.inf, math.inf)
        return (
            low if self.low is None else to_number(self.low),
            high if self.high is None else to_number(self.high),
        )

    def extremes(self) -> list[float] | None:
        """Bounds on every draw, or all of a choice's indices. None if only drawing can tell."""
        if self.values is not None:
            return list(map(float, range(len(self.values))))
        (low, high), middle = self._limits(), self.middle
        if self.distribution == "normal":
            reach = _REACH * to_number(self.sd)
            least, most = middle - reach, middle + reach
        elif self.distribution == "log-normal":
            reach = math.exp(_REACH * (self.sigma or 0))
            least, most = middle / reach, middle * reach
        else:
            return [low, high]
        return [max(low, least), min(high, most)] if low <= middle <= high else None

    def quantiles(self, shares: list[float]) -> list[float]:
        """The values below which those shares of the population lie. For a choice, indices."""
        from scipy import stats

        if self.values is not None:
            return [float(int(share * len(self.values))) for share in shares]
        low, high = self._limits()
        match self.distribution:
            case "uniform":
                values = stats.uniform.ppf(shares, low, high - low)
            case "log-uniform":
                values = stats.loguniform.ppf(shares, low, high)
            case "normal":
                values = _normal_within(shares, to_number(self.mean), to_number(self.sd), low, high)
            case "log-normal":
                ends = (math.log(end) if end > 0 else -math.inf for end in (low, high))
                middle = math.log(to_number(self.median))
                values = np.exp(_normal_within(shares, middle, self.sigma or 0, *ends))
            case _:
                values = stats.beta.ppf(shares, self.a, self.b, low, high - low)
        return [float(value) for value in values.clip(low, high)]


def _normal_within(shares: list[float], mean: float, sd: float, low: float, high: float) -> Any:
    """SciPy works in logarithms here. Far in a tail, the plain distribution function is 1."""
    from scipy.stats import truncnorm

    return truncnorm.ppf(shares, (low - mean) / sd, (high - mean) / sd, mean, sd)


def shares(
    paths: list[str], seeds: Sequence[int], balanced: bool, pasts: int = 1
) -> list[list[float]]:
    """By trait and then by seed, so that a life is the same in every condition.

    The lives take so many pasts in turn.
    """
    if not (balanced and paths):
        return [[stream(seed, "population", path)() for seed in seeds] for path in paths]
    from scipy.stats import qmc

    # Every fourth point, say, lies in one quarter of a range. So each past has an unbroken run
    # of them, or its lives would all be alike in a trait that is meant to be their own.
    order = np.argsort(np.arange(len(seeds)) % pasts, kind="stable").argsort()
    points = qmc.Sobol(len(paths), rng=seeds[0]).random_base2((len(seeds) - 1).bit_length())
    # Moved to the middle of its cell, since a share of 0 has no finite quantile.
    return list((points[order].T + 2.0**-31).tolist())
