"""Intervals and tests for values that are paired by seed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

ALPHA = 0.05
FEWEST_SEEDS = 6
"""With fewer, even a difference of one sign on every seed is likelier than ALPHA by chance."""
RESAMPLES = 9999
# Numbers held at once, and numbers in all, before resampling is done in pieces or thinned.
_PIECE = 200_000
_EFFORT = 200_000_000


@dataclass(frozen=True)
class Estimate:
    """A mean over the seeds that have a value. What cannot be known is None, never NaN."""

    n: int
    mean: float | None = None
    sd: float | None = None
    interval: tuple[float, float] | None = None
    family_interval: tuple[float, float] | None = None
    """Widened by Bonferroni's rule, to hold for a whole family of estimates at once."""

    @property
    def effect_size(self) -> float | None:
        return self.mean / self.sd if self.interval and self.sd and self.mean is not None else None


def resamples_for(numbers: int) -> int:
    return int(np.clip(_EFFORT // max(1, numbers), 999, RESAMPLES))


def estimate(values: np.ndarray, family: int = 1, resamples: int = RESAMPLES) -> Estimate:
    """A bootstrap-t interval, never narrower than Student's on either side.

    Percentile and BCa intervals cover too seldom at the few dozen seeds that studies use.
    """
    values = values[~np.isnan(values)]
    n = len(values)
    if n < 2:
        return Estimate(n, float(values[0]) if n else None)
    mean, sd = float(values.mean()), float(values.std(ddof=1))
    if sd <= 1e-12 * abs(mean):
        return Estimate(n, mean, 0.0)
    if n < FEWEST_SEEDS:
        return Estimate(n, mean, sd)
    from scipy.special import stdtrit

    def studentised(sample: np.ndarray) -> Any:
        # Resamples of one repeated value have no spread to divide by, and are left out.
        spread = sample.std(axis=-1, ddof=1)
        return sample.mean(axis=-1) * n**0.5 / np.where(spread > 1e-9, spread, np.inf)

    distribution = _bootstrap(studentised, resamples, (values - mean) / sd)
    distribution = distribution[distribution != 0]

    def interval(alpha: float) -> tuple[float, float]:
        student = stdtrit(n - 1, 1 - alpha / 2)
        under, over = np.quantile(distribution, [alpha / 2, 1 - alpha / 2])
        error = sd / n**0.5
        return float(mean - max(over, student) * error), float(mean + max(-under, student) * error)

    return Estimate(n, mean, sd, interval(ALPHA), interval(ALPHA / family))


def _bootstrap(statistic: Callable[..., Any], count: int, *columns: np.ndarray) -> np.ndarray:
    """The statistic on that many resamples of whole seeds."""
    n, rng = len(columns[0]), np.random.default_rng(0)
    size, found = 1 + _PIECE // n, []
    for start in range(0, count, size):
        seeds = rng.integers(n, size=(min(size, count - start), n))
        found.append(statistic(*(column[seeds] for column in columns)))
    return np.concatenate(found)


def separation(members: np.ndarray, values: np.ndarray, axis: int = -1) -> Any:
    """The chance that a member has a higher value than a non-member: the area under the ROC."""
    from scipy import stats

    inside = members.sum(axis)
    pairs = inside * (members.shape[axis] - inside)
    wins = (stats.rankdata(values, axis=axis) * members).sum(axis) - inside * (inside + 1) / 2
    return wins / np.where(pairs > 0, pairs, np.nan)


def rank_correlation(first: np.ndarray, second: np.ndarray, axis: int = -1) -> Any:
    from scipy import stats

    middle = (first.shape[axis] + 1) / 2
    a, b = (stats.rankdata(values, axis=axis) - middle for values in (first, second))
    return (a * b).sum(axis) / np.sqrt((a * a).sum(axis) * (b * b).sum(axis))


def resampled(statistic: Callable[..., Any], *columns: np.ndarray) -> tuple[float, float] | None:
    """A percentile interval over whole seeds. None if the statistic is often undefined."""
    count = resamples_for(20 * len(columns[0]) * len(columns))
    values = _bootstrap(statistic, count, *columns)
    values = values[np.isfinite(values)]
    if len(values) < count * (1 - ALPHA):
        return None
    low, high = np.quantile(values, [ALPHA / 2, 1 - ALPHA / 2])
    return float(low), float(high)


def corrected_p(differences: np.ndarray, resamples: int = RESAMPLES) -> np.ndarray:
    """A p-value for each column of a seeds-by-comparisons array, corrected for all the others.

    This is Westfall and Young's step-down test on the largest statistic, with each seed's signs
    flipped together. It loses no power to measures that rise and fall as one.
    """
    values = np.nan_to_num(differences)
    seeds, count = values.shape
    norms = np.sqrt((values**2).sum(axis=0))
    # The sum over this norm orders flips as t does, and stays finite where there is no variance.
    scaled = values / np.where(norms > 0, norms, 1)
    observed = np.abs(scaled.sum(axis=0))
    order = np.argsort(observed, kind="stable")
    scaled, observed = scaled[:, order], observed[order]

    exact = 2**seeds <= resamples
    total = 2**seeds if exact else resamples
    rng, beaten = np.random.default_rng(0), np.zeros(count)
    size = 1 + _PIECE // max(seeds, count)
    for start in range(0, total, size):
        rows = np.arange(start, min(total, start + size))
        bits = (
            rows[:, None] >> np.arange(seeds) & 1
            if exact
            else rng.integers(2, size=(len(rows), seeds))
        )
        largest = np.maximum.accumulate(np.abs((2.0 * bits - 1) @ scaled), axis=1)
        beaten += (largest >= observed - 1e-9).sum(axis=0)
    p = beaten / total if exact else (beaten + 1) / (total + 1)
    result = np.empty(count)
    result[order] = np.maximum.accumulate(p[::-1])[::-1]
    return result
