"""Compares each condition with those one step nearer to the baseline, seed by seed."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

import numpy as np

from minder.studies.axes import Cell
from minder.studies.design import Design
from minder.studies.statistics import (
    ALPHA,
    FEWEST_SEEDS,
    Estimate,
    corrected_p,
    estimate,
    resamples_for,
)
from minder.studies.wording import as_text

MOST_COMPARISONS = 50_000


@dataclass(frozen=True)
class Summary:
    """One measure in one condition."""

    condition: str
    measure: str
    n: int
    mean: float | None
    sd: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Comparison:
    """`level` less `baseline`, over the seeds on which both have the measure."""

    factor: str
    baseline: str
    level: str
    condition: str
    """The levels of whatever else varies, which the two share."""
    measure: str
    n: int
    baseline_mean: float | None
    level_mean: float | None
    difference: float | None
    low: float | None
    high: float | None
    low_corrected: float | None
    high_corrected: float | None
    effect_size: float | None
    """The mean difference over its standard deviation."""
    p_corrected: float | None
    differs: bool
    verdict: str


def describe(design: Design, cell: Cell, but: int | None = None) -> str:
    return ", ".join(
        f"{axis.name} = {as_text(axis.levels[cell[place]].label)}"
        for place, axis in enumerate(design.axes)
        if len(axis.levels) > 1 and place != but
    )


def contrasts(design: Design) -> Iterator[tuple[int, Cell, Cell]]:
    """The axis, the baseline and the condition. Scenarios are not compared with each other."""
    for place in range(1, len(design.axes)):
        for cell in design.cells():
            if cell[place]:
                yield place, (*cell[:place], 0, *cell[place + 1 :]), cell


def too_many(design: Design) -> bool:
    cells = prod(design.shape)
    steps = sum(cells - cells // size for size in design.shape[1:])
    return max(cells, steps) * len(design.columns) > MOST_COMPARISONS


def summarise(design: Design, values: np.ndarray) -> list[Summary]:
    """`values` is indexed by condition, then seed, then measure."""
    resamples, rows = resamples_for(values.size), []
    for cell in design.cells():
        condition = describe(design, cell)
        for name, column in zip(design.columns, values[cell].T, strict=True):
            found = estimate(column, resamples=resamples)
            low, high = found.interval or (None, None)
            rows.append(Summary(condition, name, found.n, found.mean, found.sd, low, high))
    return rows


def compare_conditions(design: Design, values: np.ndarray) -> list[Comparison]:
    pairs = list(contrasts(design))
    if not pairs:
        return []
    differences = np.hstack([values[cell] - values[baseline] for _, baseline, cell in pairs])
    testable = ((~np.isnan(differences)).sum(axis=0) >= FEWEST_SEEDS) & (
        np.nan_to_num(differences) != 0
    ).any(axis=0)
    resamples, family = resamples_for(differences.size), max(1, int(testable.sum()))
    p = np.full(len(testable), np.nan)
    p[testable] = corrected_p(differences[:, testable], resamples)

    rows: list[Comparison] = []
    for place, baseline, cell in pairs:
        axis, condition = design.axes[place], describe(design, cell, but=place)
        for column, measure in enumerate(design.columns):
            index = len(rows)
            found = estimate(differences[:, index], family, resamples)
            arms = [values[arm][:, column] for arm in (baseline, cell)]
            # With no pairs, each arm's own mean is still worth showing.
            kept = [~np.isnan(differences[:, index] if found.n else arm) for arm in arms]
            means = [
                float(a[k].mean()) if k.any() else None for a, k in zip(arms, kept, strict=True)
            ]
            chance = float(p[index]) if testable[index] else None
            low, high = found.interval or (None, None)
            straddles = low is not None and high is not None and low <= 0 <= high
            differs = chance is not None and chance < ALPHA and not straddles
            wide_low, wide_high = found.family_interval or (None, None)
            row = Comparison(
                factor=axis.name,
                baseline=as_text(axis.levels[0].label),
                level=as_text(axis.levels[cell[place]].label),
                condition=condition,
                measure=measure,
                n=found.n,
                baseline_mean=means[0],
                level_mean=means[1],
                difference=found.mean,
                low=low,
                high=high,
                low_corrected=wide_low,
                high_corrected=wide_high,
                effect_size=found.effect_size,
                p_corrected=chance,
                differs=differs,
                verdict=_verdict(found, differs),
            )
            rows.append(row)
    return rows


def _verdict(found: Estimate, differs: bool) -> str:
    if found.mean is None:
        return "not measured in both"
    if found.mean == 0 and not found.sd:
        return "identical" if found.n >= FEWEST_SEEDS else "identical; too few seeds"
    if found.n < FEWEST_SEEDS:
        return "too few seeds"
    steady = "" if found.sd else ", the same on every seed"
    return (
        ("higher" if found.mean > 0 else "lower") if differs else "no clear difference"
    ) + steady
