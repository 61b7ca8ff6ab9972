"""The statistics other than the mean that a claim can bound, each with its 95% interval.

Each takes columns by seed, with no gaps. An interval is None where the seeds cannot give one.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from minder.studies.statistics import (
    ALPHA,
    FEWEST_SEEDS,
    PIECE,
    ROUNDING,
    UNLIMITED,
    Interval,
    clipped_to_limits,
    estimate,
    less,
    resamples_for,
    t_multiplier,
)


class IntervalResult(NamedTuple):
    value: float | None
    interval: Interval | None = None


def _span(values: np.ndarray, terms: Sequence[np.ndarray], alpha: float = ALPHA) -> Interval:
    """The interval of the mean, which is a point if the values are all the same."""
    found = estimate(values, alpha=alpha, terms=terms)
    assert found.mean is not None
    return found.interval or (found.mean, found.mean)


def share(members: float, n: float) -> IntervalResult:
    """With Clopper and Pearson's interval, which has a width even when none or all are members.

    The counts need not be whole, since lives that are alike are worth fewer.
    """
    from scipy.stats import beta

    others = n - members
    low = beta.ppf(ALPHA / 2, members, others + 1) if members else 0.0
    high = beta.isf(ALPHA / 2, members + 1, others) if others else 1.0
    return IntervalResult(members / n, (float(low), float(high)))


def median(values: np.ndarray) -> IntervalResult:
    """With the interval that the sign test gives, which assumes nothing of the distribution."""
    from scipy.stats import binom

    ordered, rank = np.sort(values), int(binom.ppf(ALPHA / 2, len(values), 0.5))
    interval = (float(ordered[rank - 1]), float(ordered[-rank])) if rank else None
    return IntervalResult(float(np.median(ordered)), interval)


def median_difference(first: np.ndarray, second: np.ndarray) -> IntervalResult:
    """With a percentile bootstrap over seeds, taken as far out as Student's t would go."""
    from scipy import stats

    def statistic(a: np.ndarray, b: np.ndarray, axis: int = -1) -> Any:
        return less(np.median(a, axis), np.median(b, axis))

    n, value = len(first), float(statistic(first, second))
    if n < FEWEST_SEEDS:
        return IntervalResult(value)
    level = 1 - 2 * stats.norm.sf(t_multiplier(n) * math.sqrt(n / (n - 1)))
    ends = stats.bootstrap(
        (first, second),
        statistic,
        paired=True,
        method="percentile",
        confidence_level=level,
        n_resamples=resamples_for(40 * n),
        batch=1 + PIECE // n,
        rng=0,
    ).confidence_interval
    return IntervalResult(value, clipped_to_limits(ends, value, UNLIMITED))


def ratio(first: np.ndarray, second: np.ndarray) -> IntervalResult:
    """Of the means, with Fieller's interval: each r for which `first - r * second` may average 0.

    There is none if the mean of `second` may be zero, since the ratio could then be anything.
    """
    from scipy.optimize import brentq

    if not second.mean():
        return IntervalResult(None)
    value = float(first.mean() / second.mean())
    low, high = _span(second, [second])
    if len(first) < FEWEST_SEEDS or low <= 0 <= high:
        return IntervalResult(value)
    error = float(less(first, value * second).std() / abs(second.mean()))
    if error <= ROUNDING * abs(value):
        return IntervalResult(value, (value, value))

    def excluded(r: float) -> float:
        low, high = _span(first - r * second, [first, -r * second])
        return max(low, -high)

    ends = []
    for step in (-error, error):
        while excluded(value + step) <= 0:
            step *= 2
        ends.append(float(brentq(excluded, value, value + step, xtol=error * 1e-9)))
    return IntervalResult(value, (ends[0], ends[1]))


def _pseudo_values(function: Callable[[np.ndarray], Any], rows: np.ndarray) -> np.ndarray:
    """The jackknife's, by seed, for a smooth function of the means of `rows`.

    Their mean is the function's own value, and their spread gives its interval.
    """
    n = len(rows)
    without_each = function((rows.sum(axis=0) - rows) / (n - 1))
    return np.asarray(
        function(rows.mean(axis=0)) + (n - 1) * (without_each.mean(axis=0) - without_each)
    )


def standardised(first: np.ndarray, second: np.ndarray) -> IntervalResult:
    """The difference of the means over their pooled standard deviation, by the jackknife."""
    n = len(first)
    if n < 2 or not (estimate(first).sd or estimate(second).sd):
        return IntervalResult(None)
    a, b = first - first.mean(), second - second.mean()
    gap = float(less(first, second).mean())

    def of_moments(means: np.ndarray) -> Any:
        a, b, squares = means.T
        variance = (squares - a**2 - b**2) / 2 * n / (n - 1)
        # Where one seed has all the spread, to leave it out leaves only rounding.
        return (gap + a - b) / np.sqrt(np.where(variance > floor, variance, np.nan))

    moments = np.column_stack([a, b, a**2 + b**2])
    floor = ROUNDING * moments[:, 2].mean()
    value, pseudo = float(of_moments(moments.mean(axis=0))), _pseudo_values(of_moments, moments)
    if n < FEWEST_SEEDS or np.isnan(pseudo).any():
        return IntervalResult(value)
    low, high = _span(pseudo, ())
    # Its sign is that of the paired difference, so it is no surer of the sign than that is.
    least, most = _span(less(first, second), [first, -second])
    if least <= 0 <= most:
        low, high = min(low, 0), max(high, 0)
    return IntervalResult(value, clipped_to_limits((low, high), value, UNLIMITED))


def largest_miss(misses: Callable[[np.ndarray], Any], rows: np.ndarray) -> IntervalResult:
    """The largest size among the `misses` of the means of `rows`, which is seeds by columns."""
    value = float(abs(misses(rows.mean(axis=0))).max())
    if len(rows) < FEWEST_SEEDS:
        return IntervalResult(value)
    means, steps = rows.mean(axis=0), rows.std(axis=0) * 1e-3
    # Rescaling mixes the columns, so each miss takes its share of the tail of every one.
    changes = misses(means + np.diag(steps)) - misses(means)
    slopes = changes.T / np.where(steps > 0, steps, np.inf)
    columns = list(zip(_pseudo_values(misses, rows).T, slopes[:, :, None] * rows.T, strict=True))
    # Any one miss could raise the lower end by chance, so that end allows for how many there are.
    spans = [_span(column, terms, ALPHA / len(columns)) for column, terms in columns]
    low = max(max(0, low, -high) for low, high in spans)
    high = max(abs(end) for column, terms in columns for end in _span(column, terms))
    return IntervalResult(value, clipped_to_limits((low, high), value, (0, math.inf)))


def correlation(first: np.ndarray, second: np.ndarray) -> IntervalResult:
    """Spearman's, with Bonett and Wright's interval on Fisher's scale."""
    from scipy import stats

    n = len(first)
    a, b = (stats.rankdata(values) - (n + 1) / 2 for values in (first, second))
    if not (a.any() and b.any()):
        return IntervalResult(None)
    value = float(np.clip(a @ b / np.sqrt((a @ a) * (b @ b)), -1, 1))
    if n < FEWEST_SEEDS:
        return IntervalResult(value)
    # A perfect order has no finite place on that scale, so it is taken as half a swap short.
    most = 1 - 6 / (n**3 - n)
    centre = math.atanh(np.clip(value, -most, most))
    reach = stats.norm.isf(ALPHA / 2) * math.sqrt((1 + value**2 / 2) / (n - 3))
    low, high = math.tanh(centre - reach), math.tanh(centre + reach)
    # With many ties, one odd seed can give a high value. Shuffling knows how often.
    shuffled = stats.permutation_test(
        (a,),
        lambda ranks, axis: abs(ranks @ b),
        permutation_type="pairings",
        alternative="greater",
        vectorized=True,
        n_resamples=resamples_for(20 * n),
        batch=1 + PIECE // n,
        rng=0,
    )
    if shuffled.pvalue >= ALPHA:
        low, high = min(low, 0), max(high, 0)
    return IntervalResult(value, clipped_to_limits((low, high), value, (-1, 1)))


def chance_of_more(members: np.ndarray, values: np.ndarray) -> float | None:
    """That a member has a higher value than a non-member: the area under the ROC."""
    from scipy.stats import rankdata

    members = members.astype(bool)
    inside, outside = int(members.sum()), int((~members).sum())
    if not (inside and outside):
        return None
    return float((rankdata(values)[members].sum() - inside * (inside + 1) / 2) / (inside * outside))


def area(members: np.ndarray, values: np.ndarray, alpha: float = ALPHA) -> IntervalResult:
    """`chance_of_more` with Newcombe's score interval, which has a width even at 0 and 1."""
    from scipy import stats
    from scipy.optimize import brentq

    members = members.astype(bool)
    n, pairs = len(members), int(members.sum() * (~members).sum())
    if (value := chance_of_more(members, values)) is None:
        return IntervalResult(None)
    if n < FEWEST_SEEDS:
        return IntervalResult(value)
    critical = stats.norm.isf(alpha / 2)

    def excluded(true: float) -> float:
        shape = 1 + (n / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        return float(abs(value - true) - critical * math.sqrt(true * (1 - true) * shape / pairs))

    inner = float(np.clip(value, 1e-12, 1 - 1e-12))
    low, high = (end if end == value else brentq(excluded, inner, end) for end in (0.0, 1.0))
    # On few lives that approximation is too bold, and the rank test is exact.
    clear = not low <= 0.5 <= high
    if clear and stats.mannwhitneyu(values[members], values[~members]).pvalue >= alpha:
        low, high = min(low, 0.5), max(high, 0.5)
    return IntervalResult(value, (float(low), float(high)))


def separation(members: np.ndarray, traits: Sequence[np.ndarray]) -> IntervalResult:
    """The area for the trait that does best. Too little of it sets a class apart as well as too
    much, so the least is 0.5."""
    each = [area(members, trait) for trait in traits]
    if each[0].value is None:
        return IntervalResult(None)
    value = max(max(f.value, 1 - f.value) for f in each if f.value is not None)
    if each[0].interval is None:
        return IntervalResult(value)
    # The best of many looks good by chance, so the lower end allows for how many there are.
    wide = [area(members, trait, ALPHA / len(traits)).interval for trait in traits]
    low = max(max(low, 1 - high) for low, high in filter(None, wide))
    high = max(max(high, 1 - low) for low, high in filter(None, (f.interval for f in each)))
    return IntervalResult(value, clipped_to_limits((low, high), value, (0.5, 1)))
