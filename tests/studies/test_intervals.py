"""Each statistic that a claim can bound: its value, its false findings and its power."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from minder.studies.analysis import intervals
from minder.studies.statistics import estimate
from tests.studies.noise import LONG_TAILED, NOISE, draws, rare

# For each: the statistic of two columns, and its true value when they are alike and unrelated.
OF_TWO = {
    "median difference": (intervals.median_difference, 0),
    "ratio": (intervals.ratio, 1),
    "standardised": (intervals.standardised, 0),
    "correlation": (intervals.correlation, 0),
    "area": (lambda a, b: intervals.area(a > np.median(a), b), 0.5),
}
noises = pytest.mark.parametrize("noise", NOISE)
sizes = pytest.mark.parametrize("seeds", [6, 20])


@pytest.fixture(autouse=True)
def _fewer_resamples(monkeypatch):
    monkeypatch.setattr(intervals, "resamples_for", lambda numbers: 299)


def misses(found, truth):
    if found.interval is None:
        return False
    low, high = found.interval
    assert low <= found.value <= high
    return not low <= truth <= high


@noises
@sizes
@pytest.mark.parametrize("name", OF_TWO)
def test_unrelated_columns_seldom_give_a_finding(name, noise, seeds):
    statistic, truth = OF_TWO[name]
    assert rare([misses(statistic(a, b), truth) for a, b in draws(noise, 200, 2, seeds)])


@noises
@sizes
def test_a_median_is_seldom_missed(noise, seeds):
    truth = NOISE[noise].median()
    assert rare([misses(intervals.median(each), truth) for each in draws(noise, 300, seeds)])


@sizes
@pytest.mark.parametrize("truth", [0.02, 0.1, 0.5])
def test_a_share_is_seldom_missed_even_if_no_life_has_it(truth, seeds):
    counts = np.random.default_rng(0).binomial(seeds, truth, 200)
    assert rare([misses(intervals.share(int(count), seeds), truth) for count in counts])


@noises
@pytest.mark.parametrize(("seeds", "members"), [(8, 4), (20, 2), (20, 10), (60, 15)])
def test_the_best_of_six_idle_traits_seldom_separates(noise, seeds, members):
    inside = np.arange(seeds) < members
    found = [intervals.separation(inside, traits) for traits in draws(noise, 100, 6, seeds)]
    assert rare([misses(each, 0.5) for each in found])
    assert all(0.5 <= each.interval[0] <= each.interval[1] <= 1 for each in found)


@pytest.mark.parametrize("noise", ["normal", *LONG_TAILED])
@pytest.mark.parametrize("seeds", [6, 10, 20])
@pytest.mark.parametrize("scale", [1, -3])
def test_a_course_that_is_right_seldom_has_a_clear_miss(noise, seeds, scale):
    truth = (NOISE | LONG_TAILED)[noise].mean()

    def miss(means):
        return scale * (means - truth)

    assert rare([misses(intervals.largest_miss(miss, r), 0) for r in draws(noise, 200, seeds, 5)])


def test_what_is_there_is_found():
    a, b, *idle = draws("normal", 7, 30)
    for found, nothing, truth in (
        (intervals.median_difference(a + 4, b), 0, 4),
        (intervals.ratio(2 * a, b), 1, 2),
        (intervals.ratio(2 * a, -b), -1, -2),
        (intervals.standardised(a + 4, b), 0, 2),
        (intervals.correlation(a, a + b), 0, 0.69),
        (intervals.separation(a > 10, [*idle, -a]), 0.5, 1),
        (intervals.largest_miss(lambda means: means - [10, 13], np.c_[a, b]), 0, 3),
    ):
        assert misses(found, nothing) and not misses(found, truth)


def test_a_perfect_order_on_six_seeds_is_not_a_certain_one():
    value, (low, high) = intervals.correlation(np.arange(6.0), np.arange(6.0))
    assert (value, high) == (1, 1) and 0 < low < 0.8


def test_a_ratio_over_what_may_be_zero_has_no_interval():
    assert intervals.ratio(np.ones(6), np.array([-2.0, -1, 0, 1, 2, 3])) == (2, None)
    assert intervals.ratio(np.ones(6), np.zeros(6)) == (None, None)


def test_a_ratio_over_a_constant_has_the_interval_of_the_mean():
    found = intervals.ratio(np.arange(1.0, 7), np.full(6, 2.0))
    assert found.interval == pytest.approx(estimate(np.arange(1.0, 7) / 2).interval)
    assert found.interval[0] == pytest.approx(0.7683, abs=1e-4)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5), st.integers(0, 5)), min_size=3))
def test_rank_statistics_agree_with_scipy_even_with_ties(rows):
    members, a, b = map(np.array, zip(*rows, strict=True))
    if 0 < members.sum() < len(rows):
        wins = stats.mannwhitneyu(a[members], a[~members]).statistic
        expected = wins / members.sum() / (~members).sum()
        assert intervals.area(members, a).value == pytest.approx(expected)
    if np.ptp(a) and np.ptp(b):
        assert intervals.correlation(a, b).value == pytest.approx(stats.spearmanr(a, b).statistic)
