"""Synthetic values with nothing in them to find."""

import numpy as np
from scipy import stats

NOISE = {
    "normal": stats.norm(10, 2),
    "skewed": stats.expon(),
    "nearly constant": stats.bernoulli(0.15, loc=5),
}
LONG_TAILED = {"exponential": stats.expon(), "log-normal": stats.lognorm(1)}


def draws(noise, *shape, seed=0):
    return (
        (NOISE | LONG_TAILED)[noise]
        .rvs(shape, random_state=np.random.default_rng(seed))
        .astype(float)
    )


def rare(findings):
    """Whether there are no more than a rate of one in twenty gives, 99 times in 100."""
    return sum(findings) <= stats.binom.ppf(0.99, len(findings), 0.05)
