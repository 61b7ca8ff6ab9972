import numpy as np
import pytest

import minder
from minder.studies.sensitivity import analyse, sample
from minder.studies.specification import Sensitivity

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
    text = f"""[measures]
        done = {{ measure = "goals" }}
        [sensitivity]
        method = "{method}"
        samples = 16
        [sensitivity.ranges]
        scenario.actions.toss.succeeds = [0.1, 0.9]
        architecture.attachment.dwell = ["1min", "9min"]"""
    result = minder.study(write_study(text, seeds=1))
    bias, dwell = (row for row in result.sensitivity if row.index == index)
    assert bias.low > 0 == dwell.value
    assert (result.folder / "sensitivity.csv").exists()
