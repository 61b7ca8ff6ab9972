"""Morris and Sobol sensitivity analysis, through SALib."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from minder.studies.extras import require
from minder.studies.specification import Sensitivity

_RESAMPLES = 1000


@dataclass(frozen=True)
class Influence:
    """One index of one parameter on one measure, with its 95% bootstrap interval."""

    measure: str
    parameter: str
    index: str
    """mu_star, mu or sigma for Morris; first_order or total for Sobol."""
    value: float | None
    low: float | None = None
    high: float | None = None
    note: str | None = None


def _problem(sensitivity: Sensitivity) -> dict[str, Any]:
    count = len(sensitivity.ranges)
    return {"num_vars": count, "names": list(sensitivity.ranges), "bounds": [[0, 1]] * count}


def sample(sensitivity: Sensitivity, seed: int) -> np.ndarray:
    """Points in the unit cube."""
    sampler = require(f"SALib.sample.{sensitivity.method}", "fit")
    options = {"calc_second_order": False} if sensitivity.method == "sobol" else {}
    return np.asarray(
        sampler.sample(_problem(sensitivity), sensitivity.samples, seed=seed, **options)
    )


def analyse(
    sensitivity: Sensitivity, points: np.ndarray, measure: str, outputs: np.ndarray
) -> list[Influence]:
    """`outputs` has the measure at each point."""
    analyser = require(f"SALib.analyze.{sensitivity.method}", "fit")
    problem, morris = _problem(sensitivity), sensitivity.method == "morris"
    indices = (
        {"mu_star": "mu_star", "mu": "mu", "sigma": "sigma"}
        if morris
        else {"first_order": "S1", "total": "ST"}
    )
    missing = int(np.isnan(outputs).sum())
    if missing or np.ptp(outputs) == 0:
        note = f"missing at {missing} of {len(outputs)} points" if missing else "does not vary"
        return [
            Influence(measure, p, i, None, note=note) for p in sensitivity.ranges for i in indices
        ]
    if morris:
        found = analyser.analyze(problem, points, outputs, num_resamples=_RESAMPLES, seed=1)
    else:
        found = analyser.analyze(problem, outputs, False, num_resamples=_RESAMPLES, seed=1)
    rows = []
    for place, parameter in enumerate(sensitivity.ranges):
        for index, key in indices.items():
            value = float(found[key][place])
            reach = float(found[f"{key}_conf"][place]) if f"{key}_conf" in found else np.nan
            ends = (value - reach, value + reach) if np.isfinite(reach) else (None, None)
            rows.append(Influence(measure, parameter, index, value, *ends))
    return rows
