"""In how much of the space around its parameters each of a study's phenomena holds."""

from dataclasses import dataclass

import numpy as np

from minder.studies.claims import holds_on_estimate
from minder.studies.design import Design
from minder.studies.findings import Finding


@dataclass(frozen=True)
class Trial:
    """One claim at one point. The `runs` table has the point's parameters."""

    point: int
    phenomenon: str
    claim: str
    measured: float | None
    holds: bool


def try_claims(design: Design, values: np.ndarray) -> list[Trial]:
    """`values` is indexed by condition, then point, then seed, then column."""
    return [
        Trial(
            point,
            claim.phenomenon or claim.name,
            claim.name,
            *holds_on_estimate(design, claim, values[..., point, :, :]),
        )
        for point in range(design.point_count)
        for claim in design.study.claims
    ]


def shares(design: Design, trials: list[Trial]) -> list[Finding]:
    """A phenomenon holds at a point if every one of its claims does."""
    from scipy.stats import binomtest

    plan, failed = design.study.robustness, dict[str, set[int]]()
    assert plan is not None
    for trial in trials:
        failed.setdefault(trial.phenomenon, set()).update(() if trial.holds else [trial.point])
    findings = []
    expected = (
        f"share of {plan.points} points at least {plan.share:g}, each judged by its means over "
        f"{design.study.seeds} seeds, with no interval or effect size"
    )
    for phenomenon, points in failed.items():
        test = binomtest(plan.points - len(points), plan.points)
        low, high = test.proportion_ci(method="wilson")
        finding = Finding(
            design.group, f"{phenomenon} holds across the parameter sample",
            bool(test.statistic >= plan.share), float(test.statistic),
            expected, (float(low), float(high)), design.study.seeds,
            design.name, "", phenomenon="Robustness",
        )  # fmt: skip
        findings.append(finding)
    return findings
