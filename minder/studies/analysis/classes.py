"""Sorts lives into classes by a stated rule, and says what sets each class apart."""

from dataclasses import dataclass

import numpy as np

from minder.studies.analysis.comparisons import describe
from minder.studies.analysis.intervals import IntervalResult, area, chance_of_more
from minder.studies.analysis.shared_pasts import allowing_for_pasts
from minder.studies.design.numbered_runs import Design
from minder.studies.statistics import ALPHA, Interval


@dataclass(frozen=True)
class Profile:
    """One measure or trait in one class."""

    condition: str
    name: str
    lives: int
    share: float | None
    """Of the lives that can be classed."""
    variable: str
    mean: float | None
    separation: float | None
    """The chance that a life of the class has more of it than a life outside."""
    interval: Interval | None = None
    """Of the separation. Those of one condition's table hold at once, 95 times in 100."""

    @property
    def clear(self) -> bool:
        """Whether the variable sets the class apart by more than chance would."""
        return self.interval is not None and not self.interval[0] <= 0.5 <= self.interval[1]


def _separation(
    members: np.ndarray, values: np.ndarray, pasts: np.ndarray | None, alpha: float
) -> IntervalResult:
    def among(kept: np.ndarray) -> float | None:
        return chance_of_more(members[kept], values[kept])

    return allowing_for_pasts(area(members, values, alpha), among, pasts, (0, 1), alpha)


def profiles(design: Design, values: np.ndarray) -> list[Profile]:
    """`values` is indexed by condition, then seed, then column."""
    classes, rows = design.study.classes, []
    for cell in design.cells() if classes else ():
        variables = design.variables(values[cell])
        others = {name: column for name, column in variables.items() if name not in classes}
        alpha = ALPHA / max(1, len(classes) * len(others))
        for name in classes:
            known = ~np.isnan(variables[name])
            members = variables[name] == 1
            for variable, column in others.items():
                kept = known & ~np.isnan(column)
                pasts = None if design.shared_pasts is None else design.shared_pasts[kept]
                own = column[kept & members]
                apart = _separation(members[kept], column[kept], pasts, alpha)
                row = Profile(
                    condition=describe(design, cell),
                    name=name,
                    lives=int(members.sum()),
                    share=float(members[known].mean()) if known.any() else None,
                    variable=variable,
                    mean=float(own.mean()) if len(own) else None,
                    separation=apart.value,
                    interval=apart.interval,
                )
                rows.append(row)
    return rows
