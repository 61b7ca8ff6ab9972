"""Sorts lives into classes by a stated rule, and says what sets each class apart."""

from dataclasses import dataclass

import numpy as np

from minder.studies.comparisons import describe
from minder.studies.design import Design
from minder.studies.statistics import separation


@dataclass(frozen=True)
class Profile:
    """One measure or trait in one class."""

    condition: str
    name: str
    lives: int
    share: float
    variable: str
    mean: float | None
    separation: float | None
    """The chance that a life of the class has more of it than a life outside."""


def profiles(design: Design, values: np.ndarray) -> list[Profile]:
    """`values` is indexed by condition, then seed, then column."""
    classes, rows = design.study.classes, []
    for cell in design.cells() if classes else ():
        variables = design.variables(values[cell])
        for name in classes:
            known = ~np.isnan(variables[name])
            members = variables[name] == 1
            share = float(members.sum() / max(1, known.sum()))
            for variable, column in variables.items():
                if variable not in classes:
                    kept = known & ~np.isnan(column)
                    own = column[kept & members]
                    apart = float(separation(members[kept], column[kept])) if len(own) else np.nan
                    row = Profile(
                        describe(design, cell), name, int(members.sum()), share, variable,
                        float(own.mean()) if len(own) else None,
                        None if np.isnan(apart) else apart,
                    )  # fmt: skip
                    rows.append(row)
    return rows
