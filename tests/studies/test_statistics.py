import numpy as np
import pytest
from scipy import stats

from minder.studies.statistics import Estimate, corrected_p, estimate


@pytest.mark.parametrize(
    ("population", "seeds"),
    [(stats.norm(3, 2), 8), (stats.norm(3, 2), 30), (stats.expon(), 30), (stats.poisson(1), 20)],
    ids=["normal-8", "normal-30", "skewed-30", "counts-20"],
)
def test_intervals_cover_the_truth_about_95_times_in_100(population, seeds):
    samples = population.rvs((1000, seeds), random_state=np.random.default_rng(0)).astype(float)
    intervals = [estimate(sample, resamples=999).interval for sample in samples]
    covered = sum(low <= population.mean() <= high for low, high in intervals)
    # Three standard errors of a count out of 1,000, either side of 950.
    assert 929 <= covered <= 971


def test_known_values():
    found = estimate(np.array([1.0, 2, 3, 4, 5, 6, np.nan]), family=10)
    assert (found.n, found.mean) == (6, 3.5)
    assert found.effect_size == pytest.approx(3.5 / 3.5**0.5)
    assert found.family_interval[0] < found.interval[0] <= 3.5 - 1.963


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([np.nan], Estimate(0)),
        ([2.0], Estimate(1, 2.0)),
        ([0.5] * 9, Estimate(9, 0.5, 0.0)),
        ([1.0, 2.0, 3.0], Estimate(3, 2.0, 1.0)),
    ],
)
def test_what_cannot_be_known_is_none(values, expected):
    assert estimate(np.array(values)) == expected


def test_a_single_odd_seed_gives_a_finite_interval_that_holds_zero():
    low, high = estimate(np.array([0.0] * 29 + [1.0])).interval
    assert -1 < low < 0 < high < 1


def test_one_column_gives_the_exact_sign_flip_test():
    values = np.array([0.3, 1.2, -0.4, 2.0, 0.9, 1.1, 0.2, -0.1])
    exact = stats.permutation_test((values,), np.mean, permutation_type="samples").pvalue
    assert corrected_p(values[:, None])[0] == pytest.approx(exact)
    assert corrected_p(np.ones((6, 1)))[0] == 2 / 64


def test_thirty_null_measures_give_a_false_finding_one_time_in_twenty():
    rng = np.random.default_rng(0)
    false = sum(corrected_p(rng.normal(size=(20, 30)), 999).min() < 0.05 for _ in range(1000))
    assert 29 <= false <= 71


def test_a_real_effect_is_found_among_them():
    values = np.random.default_rng(0).normal(size=(20, 30))
    values[:, 7] += 2
    assert corrected_p(values)[7] < 0.001
