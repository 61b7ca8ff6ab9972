"""Intervals for lives that share pasts. Those lives are alike, so the pasts are what is counted.

`pasts` has the number of each life's past, or is None if no two lives share one.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from minder.studies.analysis import intervals
from minder.studies.analysis.intervals import IntervalResult
from minder.studies.statistics import (
    ALPHA,
    FEWEST_SEEDS,
    UNLIMITED,
    Estimate,
    Interval,
    clipped_to_limits,
    estimate,
    t_multiplier,
)

# Each group costs one more computing of the statistic, and more would narrow it by little.
_MOST_GROUPS = 30


def by_past(values: np.ndarray, pasts: np.ndarray | None) -> np.ndarray:
    """A row for each past in place of each life, with the same mean. NaN is no value.

    Where the pasts have equally many lives these are their means. Otherwise each one's departure
    from the whole mean is weighted by its share of the lives.
    """
    if pasts is None:
        return values
    known = ~np.isnan(values)
    counts, sums = (np.zeros((pasts.max(initial=-1) + 1, *values.shape[1:])) for _ in range(2))
    np.add.at(counts, pasts, known)
    np.add.at(sums, pasts, np.where(known, values, 0))
    lives = np.maximum(1, counts.sum(axis=0))
    mean, weight = sums.sum(axis=0) / lives, (counts > 0).sum(axis=0) / lives
    return np.where(counts > 0, mean + (sums - counts * mean) * weight, np.nan)


def mean_over_pasts(
    values: np.ndarray,
    pasts: np.ndarray | None,
    limits: Interval = UNLIMITED,
    terms: Sequence[np.ndarray] | None = None,
) -> Estimate:
    """As `estimate`, with an interval that the spread among the pasts may widen."""
    found = estimate(values, limits, terms=terms)
    if pasts is None or found.interval is None:
        return found
    parts = None if terms is None else [by_past(term, pasts) for term in terms]
    among = estimate(by_past(values, pasts), limits, terms=parts)
    if among.n < FEWEST_SEEDS:
        return replace(found, interval=None)
    return replace(found, interval=widest(found.interval, among.interval))


def share_over_pasts(members: np.ndarray, pasts: np.ndarray | None) -> IntervalResult:
    """Clopper and Pearson's interval, for as many independent lives as these are worth.

    That number is Korn and Graubard's. Where all are alike, nothing shows that a past's lives
    could have differed, so each past counts once.
    """
    n = int((~np.isnan(members)).sum())
    share = float(np.nansum(members) / n)
    worth = float(n)
    if pasts is not None:
        among = estimate(by_past(members, pasts))
        if among.n < FEWEST_SEEDS:
            return IntervalResult(share)
        if share in (0, 1):
            worth = among.n
        elif among.sd:
            fewer = (t_multiplier(n) / t_multiplier(among.n)) ** 2
            worth = min(n, max(among.n, share * (1 - share) * among.n / among.sd**2 * fewer))
    return IntervalResult(share, intervals.share(share * worth, worth).interval)


def allowing_for_pasts(
    found: IntervalResult,
    statistic: Callable[[np.ndarray], float | None],
    pasts: np.ndarray | None,
    limits: Interval = UNLIMITED,
    alpha: float = ALPHA,
) -> IntervalResult:
    """Widened to the jackknife's interval, which leaves out one past at a time.

    `statistic` gives the value on the lives that a mask keeps.
    """
    if pasts is None or found.value is None or found.interval is None:
        return found
    groups = np.unique(pasts, return_inverse=True)[1] % _MOST_GROUPS
    values = np.array([statistic(groups != group) for group in np.unique(groups)], float)
    # If one past is all that gives it a value, nothing can be said of minds in general.
    if (count := len(values)) < FEWEST_SEEDS or np.isnan(values).any():
        return IntervalResult(found.value)
    reach = t_multiplier(count, alpha) * math.sqrt((count - 1) * values.var())
    ends = clipped_to_limits((found.value - reach, found.value + reach), found.value, limits)
    return IntervalResult(found.value, widest(found.interval, ends))


def widest(first: Interval, second: Interval | None) -> Interval:
    return first if second is None else (min(first[0], second[0]), max(first[1], second[1]))
