"""Morris and Sobol sensitivity analysis, through SALib."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np

from minder.studies.design.specification import Sensitivity
from minder.studies.extras import require
from minder.studies.statistics import (
    ALPHA,
    FEWEST_SEEDS,
    ROUNDING,
    UNLIMITED,
    clipped_to_limits,
    t_multiplier,
)

_RESAMPLES = 1000
# With fewer, the bootstrap's intervals are too narrow to be believed.
_FEWEST_SAMPLES = {"morris": FEWEST_SEEDS, "sobol": 16}
_LIMITS = {"first_order": (0.0, 1.0), "total": (0.0, 1.0), "mu_star": (0.0, math.inf)}
# A share that is known no more closely than this, either way, says little.
_VAGUE = 0.25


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
    """Why the measure has no values, or why they say little."""


def _problem(sensitivity: Sensitivity) -> dict[str, Any]:
    count = len(sensitivity.ranges)
    # SALib 1.5 hands the names to pandas, which from version 3 takes no plain list.
    names = np.array(list(sensitivity.ranges))
    return {"num_vars": count, "names": names, "bounds": [[0, 1]] * count}


def sample(sensitivity: Sensitivity, seed: int) -> np.ndarray:
    """Points in the unit cube."""
    sampler = require(f"SALib.sample.{sensitivity.method}", "fit")
    options = {"calc_second_order": False} if sensitivity.method == "sobol" else {}
    # SALib 1.5 takes 0 for no seed, and hands the rest to a generator that takes 32 bits.
    seed = seed % (2**32 - 1) + 1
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
    if note := _obstacle(sensitivity, outputs):
        return [
            Influence(measure, p, i, None, note=note) for p in sensitivity.ranges for i in indices
        ]
    # A resample of nearly constant outputs may have no variance to divide by.
    with np.errstate(divide="ignore", invalid="ignore"):
        if morris:
            found = analyser.analyze(problem, points, outputs, num_resamples=_RESAMPLES, seed=1)
        else:
            found = analyser.analyze(problem, outputs, False, num_resamples=_RESAMPLES, seed=1)
    # SALib's intervals are normal ones, as though their spread were known.
    widening = t_multiplier(sensitivity.samples) / NormalDist().inv_cdf(1 - ALPHA / 2)
    enough = sensitivity.samples >= _FEWEST_SAMPLES[sensitivity.method]
    rows, vague = [], not enough
    for place, parameter in enumerate(sensitivity.ranges):
        for index, key in indices.items():
            raw, limits = float(found[key][place]), _LIMITS.get(index, UNLIMITED)
            value = float(np.clip(raw, *limits))
            row = Influence(measure, parameter, index, value)
            if f"{key}_conf" in found and enough:
                reach = widening * float(np.nan_to_num(found[f"{key}_conf"][place], nan=np.inf))
                # An estimate past a limit is moved to it, and its interval goes with it.
                low, high = clipped_to_limits((value - reach, value + reach), value, limits)
                row = replace(row, low=low, high=high)
                vague = vague or (not morris and max(reach, abs(raw - value)) > _VAGUE)
            rows.append(row)
    note = f"{sensitivity.samples} samples are too few to tell" if vague else None
    return [replace(row, note=note) for row in rows]


def _obstacle(sensitivity: Sensitivity, outputs: np.ndarray) -> str | None:
    if missing := int(np.isnan(outputs).sum()):
        return f"missing at {missing} of {len(outputs)} points"
    rounding = ROUNDING * abs(outputs).max()
    if np.ptp(outputs) <= rounding:
        return "does not vary"
    # Sobol's shares are of the variance at the first and last point of each sample.
    bases = outputs.reshape(sensitivity.samples, -1)[:, [0, -1]]
    if sensitivity.method == "sobol" and np.ptp(bases) <= rounding:
        return f"{sensitivity.samples} samples are too few to tell"
    return None
