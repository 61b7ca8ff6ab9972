import numpy as np
import pytest

import minder

pytestmark = pytest.mark.usefixtures("shared_workers")

STUDY = """
[ablations]
unlucky = { scenario.actions.toss.succeeds = 0.2 }

[series]
every = "20d"
centre = "median"
measures.goals = { measure = "goals" }

[[claims]]
name = "alone"
measure = "goals"
statistic = "median"
above = 100

[[claims]]
name = "against"
measure = "goals"
statistic = "median"
versus = { ablation = "unlucky" }
above = 0
"""


def test_claims_and_curves_can_be_of_medians(write_study):
    result = minder.study(write_study(STUDY, seeds=10), workers=1)
    runs = result.table("runs").to_pandas()
    lucky, unlucky = (np.sort(rows["goals"]) for _, rows in runs.groupby("ablation"))
    alone, against = result.claims
    assert (alone.measured, alone.holds) == (np.median(lucky), False)
    assert (against.measured, against.holds) == (np.median(lucky) - np.median(unlucky), True)
    curve = result.curves().to_pylist()[0]
    # Of ten values, the second and the ninth enclose the median 97.9% of the time.
    expected = [lucky[1], np.median(lucky), lucky[8]]
    assert [curve[key] for key in ("low", "median", "high")] == pytest.approx(expected)
