import numpy as np
import pytest

import minder
from minder.studies.design.sensitivity import analyse, sample
from minder.studies.design.specification import Sensitivity
from tests.studies.noise import NOISE, draws, rare

pytestmark = pytest.mark.usefixtures("shared_workers")


def indices(method, samples, function):
    plan = Sensitivity(method=method, samples=samples, ranges={name: [0, 1] for name in "abc"})
    points = sample(plan, 0)
    assert len(points) == plan.points
    return {
        (row.parameter, row.index): row for row in analyse(plan, points, "y", function(*points.T))
    }


def test_sobol_gives_the_shares_of_variance_of_a_known_function():
    found = indices("sobol", 512, lambda a, b, c: 3 * a + b)
    for name, share in zip("abc", (0.9, 0.1, 0), strict=True):
        for index in ("first_order", "total"):
            row = found[name, index]
            assert row.value == pytest.approx(share, abs=0.02)
            assert row.low <= share <= row.high


def test_morris_gives_the_slopes_of_a_known_function():
    found = indices("morris", 8, lambda a, b, c: 3 * a - b)
    assert [found[name, "mu"].value for name in "abc"] == pytest.approx([3, -1, 0])
    assert found["b", "mu_star"].high == pytest.approx(1)


def test_an_output_that_is_constant_or_missing_gets_a_word():
    assert indices("sobol", 4, lambda a, b, c: 0 * a)["a", "total"].note == "does not vary"
    assert "missing" in indices("morris", 4, lambda a, b, c: np.nan * a)["a", "mu"].note


@pytest.mark.parametrize(("method", "index"), [("morris", "mu_star"), ("sobol", "total")])
def test_a_study_tells_the_parameter_that_matters_from_the_one_that_does_not(
    write_study, method, index
):
    # Failed tosses would perturb, and then patience with a perturbance would matter a little.
    text = f"""[settings]
        architecture.meta.futility = false
        [measures]
        done = {{ measure = "goals" }}
        [sensitivity]
        method = "{method}"
        samples = 16
        [sensitivity.ranges]
        scenario.actions.toss.succeeds = [0.1, 0.9]
        architecture.meta.patience = ["1min", "9min"]"""
    result = minder.study(write_study(text, seeds=1))
    bias, patience = (row for row in result.sensitivity if row.index == index)
    assert bias.low > 0 == patience.value
    assert (result.folder / "sensitivity.csv").exists()


@pytest.mark.parametrize("noise", NOISE)
@pytest.mark.parametrize("samples", [16, 64])
def test_luck_alone_seldom_gives_a_parameter_a_share_of_its_own(noise, samples):
    plan = Sensitivity(method="sobol", samples=samples, ranges={name: [0, 1] for name in "abc"})
    points = sample(plan, 0)
    rows = [row for y in draws(noise, 60, plan.points) for row in analyse(plan, points, "y", y)]
    rows = [row for row in rows if row.value is not None]
    assert all(0 <= row.low <= row.value <= row.high <= 1 for row in rows)
    assert rare([row.low > 0 for row in rows if row.index == "first_order"])


@pytest.mark.parametrize("samples", [6, 20])
def test_morris_seldom_misses_the_true_size_of_an_effect(samples):
    plan = Sensitivity(method="morris", samples=samples, ranges={name: [0, 1] for name in "abc"})
    points = sample(plan, 0)
    rows = [row for y in draws("normal", 60, plan.points) for row in analyse(plan, points, "y", y)]
    # The mean size of the difference of two such draws, over a step of two thirds.
    truth = 4 / np.sqrt(np.pi) * 1.5
    rows = [row for row in rows if row.index == "mu_star"]
    assert all(row.low >= 0 for row in rows)
    assert rare([row.low > truth for row in rows])


def test_too_few_samples_get_a_word_and_no_impossible_share():
    rows = indices("sobol", 8, lambda a, b, c: np.sin(40 * a * b) + c).values()
    assert {row.note for row in rows} == {"8 samples are too few to tell"}
    assert all(0 <= row.value <= 1 and row.low is None for row in rows)
    assert {row.note for row in indices("sobol", 512, lambda a, b, c: a + b).values()} == {None}


@pytest.mark.parametrize("method", ["morris", "sobol"])
@pytest.mark.parametrize("seed", [0, 2**32 - 1, 2**61])
def test_every_seed_gives_its_own_points_again(method, seed):
    plan = Sensitivity(method=method, samples=8, ranges={name: [0, 1] for name in "abc"})
    assert np.array_equal(sample(plan, seed), sample(plan, seed))
    assert not np.array_equal(sample(plan, seed), sample(plan, seed + 1))
