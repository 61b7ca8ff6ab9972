"""Means and comparisons: known values, and how often they find what is not there."""

import numpy as np
import pytest
from scipy import stats

from minder.studies.formatting import comparison_cells
from minder.studies.statistics import Estimate, compared, estimate, less
from tests.studies.noise import LONG_TAILED, NOISE, draws, rare

noises = pytest.mark.parametrize("noise", NOISE)


@pytest.mark.parametrize(
    ("population", "seeds", "widest"),
    [
        (stats.norm(0, 2), 6, 1.5),
        (stats.norm(10, 2), 6, 1.5),
        (stats.norm(3, 2), 30, 1.5),
        (stats.expon(), 6, 2.5),
        (stats.expon(), 30, 2),
        (stats.poisson(1), 20, 2),
        (stats.lognorm(1), 6, 2.5),
        (stats.lognorm(1), 10, 2.5),
        (stats.lognorm(1), 30, 2),
        (stats.bernoulli(0.1), 30, 2),
    ],
)
def test_intervals_cover_the_truth_about_95_times_in_100(population, seeds, widest):
    """`widest` is in Student's intervals, which are too short for a long tail."""
    samples = population.rvs((1000, seeds), random_state=np.random.default_rng(0)).astype(float)
    found = [estimate(sample) for sample in samples]
    spans = np.array([each.interval or (each.mean, each.mean) for each in found])
    assert rare((population.mean() < spans[:, 0]) | (spans[:, 1] < population.mean()))
    students = 2 * stats.t.ppf(0.975, seeds - 1) * stats.sem(samples, axis=1)
    assert np.ptp(spans, axis=1).sum() < widest * students.sum()


def test_values_of_one_sign_are_given_room_for_a_tail_away_from_zero():
    values = np.arange(1.0, 7)
    low, high = estimate(values).interval
    assert low == pytest.approx(3.5 - 1.9633, abs=1e-4) and high > 7
    assert estimate(-values).interval == pytest.approx((-high, -low))
    assert estimate(values, limits=(0, 10)).interval[1] == pytest.approx(3.5 + 1.9633, abs=1e-4)


@pytest.mark.parametrize("noise", LONG_TAILED)
@pytest.mark.parametrize("seeds", [6, 10, 20])
def test_twelve_arms_with_a_long_tail_seldom_differ_from_steady_ones(noise, seeds):
    def differs(skewed, steady):
        terms = list(zip(skewed.T, -steady.T, strict=True))
        return any(found.p < 0.05 for found in compared(skewed - steady, 199, terms))

    steady = draws("normal", 150, seeds, 12, seed=1) / 10 * LONG_TAILED[noise].mean()
    assert rare(list(map(differs, draws(noise, 150, seeds, 12), steady)))


def test_with_no_skew_the_interval_is_students():
    found = estimate(np.array([-1.0, 0, 1, 2, 3, 4, np.nan]))
    assert (found.n, found.mean) == (6, 1.5)
    assert found.effect_size == pytest.approx(1.5 / 3.5**0.5)
    assert found.interval == pytest.approx((1.5 - 1.9633, 1.5 + 1.9633), abs=1e-4)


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
