"""What is said of diaries: how answers move within a person, and how people differ."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from minder.spec.errors import KeyFault
from minder.spec.fields import OneOrMore, Spec

_WITHIN_A_PERSON = ("inertia", "skew", "correlation")
_OF_ONE_ITEM = ("inertia", "skew", "stable")
_FEWEST = 3


class DiaryStatistic(Spec):
    """One figure drawn from the answers. Those within a person are measures of each run."""

    statistic: Literal["inertia", "skew", "correlation", "stable", "between", "higher"]
    """Within a person: an item's `inertia` from one prompt to the next on the same day, its `skew`,
    or the `correlation` of two. Among people: the `stable` share of an item's variance, the
    correlation `between` two items' means, or the share for whom the first mean is `higher`."""
    of: OneOrMore[str]
    """The item, or the two."""
    observed: Annotated[float, Field(ge=-1000, le=1000)] | None = None
    """Its value in real diaries. Within a person, that is the median."""
    quartiles: (
        Annotated[
            list[float],
            Field(min_length=2, max_length=2, json_schema_extra={"unit": "two numbers"}),
        ]
        | None
    ) = None
    """Those about that median."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        alone = self.statistic in _OF_ONE_ITEM
        if not len(self.of) == len(set(self.of)) == (1 if alone else 2):
            takes = "one item" if alone else "two different items"
            raise KeyFault(("of",), f"{self.statistic!r} takes {takes}")
        least, most = self.limits
        if self.observed is not None and not least <= self.observed <= most:
            raise KeyFault(("observed",), f"must be from {least:g} to {most:g}")
        if self.quartiles is None:
            return self
        if not self.is_personal:
            raise KeyFault(("quartiles",), f"{self.statistic!r} is one figure for all the people")
        if self.observed is None or not self.quartiles[0] <= self.observed <= self.quartiles[1]:
            raise KeyFault(("quartiles",), "need an `observed` median that lies between them")
        return self

    @property
    def is_personal(self) -> bool:
        return self.statistic in _WITHIN_A_PERSON

    @property
    def limits(self) -> tuple[float, float]:
        if self.statistic == "skew":
            return -np.inf, np.inf
        return (0.0, 1.0) if self.statistic in ("stable", "higher") else (-1.0, 1.0)

    def for_each(self, answers: Mapping[str, np.ndarray], days: np.ndarray) -> np.ndarray:
        """Each array is by person and then prompt. NaN is for no answer, and for no value."""
        first, second = answers[self.of[0]], answers[self.of[-1]]
        if self.statistic == "skew":
            return skew(first)
        if self.statistic == "inertia":
            return inertia(first, days)
        return correlation(first, second)

    def for_all(self, answers: Mapping[str, np.ndarray]) -> float:
        """Over those who gave answers enough."""
        first, second = answers[self.of[0]], answers[self.of[-1]]
        enough = (_count(first) >= _FEWEST) & (_count(second) >= _FEWEST)
        if enough.sum() < _FEWEST:
            return np.nan
        first, second = first[enough], second[enough]
        means = np.nanmean(first, axis=1), np.nanmean(second, axis=1)
        if self.statistic == "between":
            return float(correlation(*means))
        if self.statistic == "higher":
            return float(np.mean(means[0] > means[1]))
        among, within = means[0].var(ddof=1), np.nanvar(first, axis=1, ddof=1).mean()
        return float(among / (among + within)) if among + within else np.nan


def _count(values: np.ndarray) -> np.ndarray:
    return np.asarray((~np.isnan(values)).sum(axis=-1))


def _standardised(values: np.ndarray) -> np.ndarray:
    """All NaN where the values are too few, or all alike."""
    count = _count(values)[..., None]
    with np.errstate(divide="ignore", invalid="ignore"):
        level = np.nansum(values, axis=-1, keepdims=True) / count
        spread = np.sqrt(np.nansum((values - level) ** 2, axis=-1, keepdims=True) / count)
        # The mean of equal values may differ from them in its last digit.
        varies = (count >= _FEWEST) & (spread > 1e-12 * abs(level))
        return np.where(varies, (values - level) / spread, np.nan)


def mean(values: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(values, axis=-1) / _count(values))


def correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pearson's, over the places that have both."""
    lacking = np.isnan(first) | np.isnan(second)
    first, second = (_standardised(np.where(lacking, np.nan, each)) for each in (first, second))
    return np.asarray(mean(first * second).clip(-1, 1))


def inertia(values: np.ndarray, days: np.ndarray) -> np.ndarray:
    """The correlation of each answer with the one before it on the same day."""
    return correlation(values[..., 1:], np.where(np.diff(days) == 0, values[..., :-1], np.nan))


def skew(values: np.ndarray) -> np.ndarray:
    """Fisher and Pearson's, adjusted for the number of answers, as statistical packages give it."""
    count, scores = _count(values), _standardised(values)
    adjustment = np.sqrt(count * (count - 1)) / np.maximum(count - 2, 1)
    return np.asarray(mean(scores * scores * scores) * adjustment)
