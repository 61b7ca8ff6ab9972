"""Holds a study's results against what it claims."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from minder.spec.errors import InputError, unknown
from minder.studies.design import Cell, Design
from minder.studies.specification import Claim
from minder.studies.statistics import FEWEST_SEEDS, estimate
from minder.studies.tables import as_text


@dataclass(frozen=True)
class Finding:
    group: str
    name: str
    holds: bool
    measured: float | None
    expected: str
    interval: tuple[float, float] | None
    seeds: int
    study: str
    source: str
    note: str | None = None
    """Why it could not be tested."""


def condition_of(design: Design, claim: Claim) -> tuple[Cell, Cell | None]:
    """The condition that a claim is about, and its control."""
    if claim.measure not in design.probes:
        raise InputError(unknown("measure", claim.measure, design.probes))
    cell = _cell(design, claim.where)
    control = None if claim.versus is None else _cell(design, claim.where | claim.versus)
    if control == cell:
        raise InputError("`versus` names the same condition as `where`")
    return cell, control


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


def judge(design: Design, claim: Claim, values: np.ndarray) -> Finding:
    cell, control = condition_of(design, claim)
    column = list(design.probes).index(claim.measure)
    sample, expected = values[cell][:, column], f"{claim.measure} {claim.in_words()}"
    if control is not None:
        sample = sample - values[control][:, column]
        against = ", ".join(as_text(level) for level in (claim.versus or {}).values())
        expected = f"{claim.measure} less that of {against}, {claim.in_words()}"
    found, note = estimate(sample), None
    # Dropping the seeds that gave no value could favour the claim.
    if found.n < len(sample):
        note = f"no value on {len(sample) - found.n} of {len(sample)} seeds"
    elif found.n < FEWEST_SEEDS:
        note = f"too few seeds; it needs {FEWEST_SEEDS}"
    ends = found.interval or (found.mean,)
    holds = note is None and all(end is not None and claim.admits(end) for end in ends)
    group = design.study.group or design.name
    return Finding(
        group, claim.name, holds, found.mean, expected, found.interval, found.n, design.name,
        claim.source, note,
    )  # fmt: skip
