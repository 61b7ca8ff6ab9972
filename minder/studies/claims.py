"""Holds a study's results against what it claims."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from minder.spec.errors import InputError, unknown
from minder.studies.axes import Cell
from minder.studies.curve import misfit
from minder.studies.design import Design
from minder.studies.findings import Finding
from minder.studies.specification import Claim
from minder.studies.statistics import estimate, rank_correlation, resampled, separation
from minder.studies.wording import as_text


def _standardised(first: np.ndarray, second: np.ndarray) -> Any:
    spread = np.sqrt((first.var(-1, ddof=1) + second.var(-1, ddof=1)) / 2)
    return (first.mean(-1) - second.mean(-1)) / spread


def _median(first: np.ndarray, *control: np.ndarray) -> Any:
    return np.median(first, -1) - sum(np.median(column, -1) for column in control)


def _best_separation(members: np.ndarray, *others: np.ndarray) -> Any:
    """Too little of a trait sets a class apart as well as too much."""
    return 0.5 + np.max([abs(separation(members, other) - 0.5) for other in others], axis=0)


# For each statistic: how it is found from columns by seed, and how it is put in words.
_STATISTICS: dict[str, tuple[Callable[..., Any], str]] = {
    "mean": (lambda first: first.mean(-1), "{0}"),
    "median": (_median, "median {0}"),
    "difference": (lambda first: first.mean(-1), "{0} less {1},"),
    "ratio": (lambda first, second: first.mean(-1) / second.mean(-1), "mean {0} over mean {1},"),
    "standardised": (_standardised, "{0} less {1} in standard deviations,"),
    "correlation": (rank_correlation, "rank correlation of {0} with {1},"),
    "separation": (_best_separation, "separation of {0} by {1},"),
    "misfit": (misfit, "largest miss of the {0} in standard errors,"),
}


def _statistic(design: Design, claim: Claim) -> Callable[..., Any]:
    function = _STATISTICS[claim.statistic][0]
    return partial(function, design) if claim.statistic == "misfit" else function


def condition_of(design: Design, claim: Claim) -> tuple[Cell, Cell | None]:
    """The condition that a claim is about, and its control."""
    if claim.statistic == "misfit":
        if not design.observed:
            raise InputError("a misfit needs a [curve]")
    elif claim.measure not in design.columns:
        raise InputError(unknown("measure", claim.measure, design.columns))
    variables = [*design.columns, *design.numeric_traits]
    if claim.other is not None and claim.other not in variables:
        raise InputError(unknown("measure or numeric trait", claim.other, variables))
    if claim.statistic == "separation":
        if claim.measure not in design.study.classes:
            raise InputError(unknown("class", claim.measure, design.study.classes))
        if claim.other is None and not design.numeric_traits:
            raise InputError("a separation needs an `other`, or a population with numeric traits")
    if claim.across is not None:
        for level in (*(claim.met_by or ()), *claim.either_way, *levels_of(design, claim.across)):
            _cell(design, {claim.across: level})
    cell = _cell(design, claim.where)
    control = None if claim.versus is None else _cell(design, claim.where | claim.versus)
    if control == cell:
        raise InputError("`versus` names the same condition as `where`")
    return cell, control


def levels_of(design: Design, column: str) -> list[Any]:
    axes = {axis.name: axis for axis in design.axes}
    if column not in axes:
        raise InputError(unknown("column", column, axes))
    return [level.label for level in axes[column].levels]


def _cell(design: Design, where: dict[str, Any]) -> Cell:
    labels = {axis.name: [level.label for level in axis.levels] for axis in design.axes}
    for name, level in where.items():
        if name not in labels:
            raise InputError(unknown("column", name, labels))
        if level not in labels[name]:
            raise InputError(unknown(name, as_text(level), map(as_text, labels[name])))
    return tuple(
        levels.index(where[name]) if name in where else 0 for name, levels in labels.items()
    )


def _sample(design: Design, claim: Claim, values: np.ndarray) -> list[np.ndarray]:
    """The columns that the claim's statistic takes, on the seeds that have them all."""
    cell, control = condition_of(design, claim)
    variables = design.variables(values[cell])
    names = design.observed if claim.statistic == "misfit" else [claim.measure]
    columns = [variables[name] for name in names]
    if control is not None:
        other = design.variables(values[control])[claim.measure]
        columns = [*columns, other] if claim.statistic == "median" else [columns[0] - other]
    elif claim.other is not None:
        other = variables[claim.other]
        columns = [columns[0] - other] if claim.statistic == "difference" else [*columns, other]
    elif claim.statistic == "separation":
        columns += [variables[path] for path in design.numeric_traits]
    whole = ~np.isnan(columns).any(axis=0)
    return [column[whole] for column in columns]


def _estimate(design: Design, claim: Claim, columns: list[np.ndarray]) -> float | None:
    if len(columns[0]) < (2 if claim.statistic == "standardised" else 1):
        return None
    with np.errstate(all="ignore"):
        value = float(_statistic(design, claim)(*columns))
    return value if np.isfinite(value) else None


def holds_on_estimate(
    design: Design, claim: Claim, values: np.ndarray
) -> tuple[float | None, bool]:
    """For seeds too few to give an interval or an effect size."""
    columns = _sample(design, claim, values)
    value = _estimate(design, claim, columns)
    whole = value is not None and len(columns[0]) == len(design.seeds)
    return value, whole and _admits(claim, [value], columns)


def _admits(claim: Claim, ends: Sequence[float | None], columns: list[np.ndarray]) -> bool:
    values = [*ends, *(columns[0] if claim.every_seed else ())]
    return all(value is not None and claim.admits(value) for value in values)


def findings(design: Design, claim: Claim, values: np.ndarray, broken: np.ndarray) -> list[Finding]:
    """One, or with `across` one for each level. `broken` marks the runs that failed."""
    if claim.across is None:
        return [judge(design, claim, values)]
    cells = []
    for level in levels_of(design, claim.across):
        found = judge(
            design, claim.model_copy(update={"where": claim.where | {claim.across: level}}), values
        )
        should = claim.met_by is None or level in claim.met_by
        marginal = level in claim.either_way
        prefix = "either way: " if marginal else "" if should else "not that "
        # A run that broke says nothing either way, whereas one with nothing to measure falls short.
        sound = not broken[_cell(design, claim.where | {claim.across: level})].any()
        cells.append(
            replace(
                found, name=f"{claim.name}: {as_text(level)}",
                holds=sound and (marginal or found.holds == should),
                expected=prefix + found.expected, marginal=marginal,
                criterion=claim.name, level=as_text(level), met=found.holds,
            )
        )  # fmt: skip
    return cells


def judge(design: Design, claim: Claim, values: np.ndarray) -> Finding:
    columns = _sample(design, claim, values)
    value, note = _estimate(design, claim, columns), design.shortfall(len(columns[0]))
    interval = effect = None
    if claim.statistic not in ("misfit", "median") and len(columns) == 1:
        found = estimate(columns[0])
        interval, effect = found.interval, found.effect_size if claim.versus else None
    elif note is None:
        with np.errstate(all="ignore"):
            interval = resampled(_statistic(design, claim), *columns)
        if value is None or interval is None:
            note = "undefined on these seeds"
    ends = interval if interval and claim.interval else (value,)
    holds = note is None and _admits(claim, ends, columns)
    if claim.effect is not None:
        # A difference that is the same on every seed has no finite effect size.
        holds = holds and (bool(value) if effect is None else abs(effect) >= claim.effect)
    return Finding(
        design.group, claim.name, holds, value, _expectation(claim), interval, len(columns[0]),
        design.name, claim.source, note, effect, claim.phenomenon, claim.basis, claim.fitted,
    )  # fmt: skip


def _expectation(claim: Claim) -> str:
    subject = _STATISTICS[claim.statistic][1].format(claim.measure, claim.other or "any one trait")
    if claim.versus is not None:
        subject += f" less that of {', '.join(map(as_text, claim.versus.values()))},"
    effect = "" if claim.effect is None else f", with d of {claim.effect:g} or more"
    scope = " on every seed" if claim.every_seed else "" if claim.interval else " (the estimate)"
    return f"{subject} {claim.in_words()}{effect}{scope}"
