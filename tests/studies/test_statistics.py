"""Means and comparisons: known values, and how often they find what is not there."""

import numpy as np
import pytest
from scipy import stats

from minder.studies.formatting import comparison_cells
from minder.studies.statistics import Estimate, compared, estimate, less
from tests.studies.noise import NOISE, draws, rare

noises = pytest.mark.parametrize("noise", NOISE)


@pytest.mark.parametrize(
    ("population", "seeds"),
    [
        (stats.norm(3, 2), 6),
        (stats.norm(3, 2), 30),
        (stats.expon(), 6),
        (stats.expon(), 30),
        (stats.poisson(1), 20),
        (stats.bernoulli(0.1), 30),
    ],
)
def test_intervals_cover_the_truth_about_95_times_in_100_and_are_not_much_wider(population, seeds):
    samples = population.rvs((1000, seeds), random_state=np.random.default_rng(0)).astype(float)
    found = [estimate(sample) for sample in samples]
    spans = np.array([each.interval or (each.mean, each.mean) for each in found])
    assert rare((population.mean() < spans[:, 0]) | (spans[:, 1] < population.mean()))
    students = 2 * stats.t.ppf(0.975, seeds - 1) * stats.sem(samples, axis=1)
    assert np.ptp(spans, axis=1).sum() < 1.5 * students.sum()


def test_a_very_long_tail_costs_a_little_coverage_and_less_than_it_costs_student():
    population = stats.lognorm(1)
    samples = population.rvs((2000, 30), random_state=np.random.default_rng(0))
    low, high = np.array([estimate(sample).interval for sample in samples]).T
    ours = np.mean((low <= population.mean()) & (population.mean() <= high))
    students = np.mean(stats.ttest_1samp(samples, population.mean(), axis=1).pvalue >= 0.05)
    assert students < 0.9 and ours > 0.92


def test_with_no_skew_the_interval_is_students():
    found = estimate(np.array([1.0, 2, 3, 4, 5, 6, np.nan]))
    assert (found.n, found.mean) == (6, 3.5)
    assert found.effect_size == pytest.approx(3.5 / 3.5**0.5)
    assert found.interval == pytest.approx((3.5 - 1.9633, 3.5 + 1.9633), abs=1e-4)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([np.nan], Estimate(0)),
        ([2.0], Estimate(1, 2.0)),
        ([0.1] * 6, Estimate(6, 0.1, 0.0)),
        ([1.0, 2.0, 3.0], Estimate(3, 2.0, 1.0)),
    ],
)
def test_what_cannot_be_known_is_none(values, expected):
    assert estimate(np.array(values)) == expected


def test_an_interval_stays_within_what_the_measure_can_be():
    values = np.array([0.0] * 5 + [1.0])
    low, high = estimate(values).interval
    assert low < 0 and high > 1
    assert estimate(values, limits=(0, 1)).interval == (0, 1)


def test_one_column_is_no_surer_than_the_exact_sign_flip_test_or_students():
    for values in np.array([[1.0, 2, 3, 4, 5, 6], [-1, 0, 1, 2, 3, 4], [10, 11, 12, 13, 14, 15]]):
        exact = stats.permutation_test((values,), np.mean, permutation_type="samples").pvalue
        expected = max(exact, stats.ttest_1samp(values, 0).pvalue)
        assert compared(values[:, None])[0].p == pytest.approx(expected)
    assert compared(np.ones((6, 1))) == [Estimate(6, 1, 0, None, 2 / 64)]


@noises
@pytest.mark.parametrize("seeds", [6, 20])
def test_twelve_null_measures_with_gaps_seldom_give_a_finding(noise, seeds):
    differences = draws(noise, 300, seeds, 12) - draws(noise, 300, seeds, 12, seed=1)
    differences[:, :3, :4] = np.nan
    assert rare([any(f.p and f.p < 0.05 for f in compared(d, 499)) for d in differences])


def test_real_differences_lie_in_all_their_intervals_at_once():
    def missed(differences):
        return any(not f.interval[0] <= 10 <= f.interval[1] for f in compared(differences, 499))

    assert rare([missed(each) for each in draws("normal", 300, 6, 12)])
    assert rare([missed(each) for each in draws("normal", 300, 20, 12)])


@noises
@pytest.mark.parametrize("seeds", [6, 7, 12, 25])
def test_p_is_under_the_level_just_when_the_interval_leaves_out_zero(noise, seeds):
    seen = set()
    for sample in draws(noise, 25, seeds, 12) - draws(noise, 25, seeds, 12, seed=1):
        for found in compared(sample + np.linspace(-4, 4, 12) * sample.std(), 999):
            if found.interval:
                low, high = found.interval
                assert low <= found.mean <= high
                assert (found.p < 0.05) == (low > 0 or high < 0)
                seen.add(found.p < 0.05)
    assert seen == {True, False}


@pytest.mark.parametrize(("seeds", "size"), [(6, 6), (10, 2.5), (20, 1.3)])
def test_a_real_effect_is_nearly_always_found_among_thirty_measures(seeds, size):
    samples = np.random.default_rng(0).normal(size=(50, seeds, 30))
    samples[:, :, 7] += size
    assert sum(compared(sample, 999)[7].p < 0.05 for sample in samples) >= 40


def test_rounding_is_no_difference():
    (found,) = compared(less(np.full((8, 1), 0.1 + 0.2), np.full((8, 1), 0.3)))
    assert found == Estimate(8, 0, 0)


def test_a_p_under_the_level_is_not_printed_as_the_level():
    row = dict.fromkeys(("measure", "baseline_mean", "level_mean", "difference", "low", "high"))
    row |= {"effect_size": None, "verdict": "higher", "p_corrected": 0.0498}
    assert comparison_cells(row)[-2] == ".049"
