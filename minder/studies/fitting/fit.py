"""Fits parameters to a user's data, and checks what the data can identify."""

import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from minder.running.catalogue import Reference
from minder.running.idle.report import Ignored
from minder.running.run import Progress
from minder.spec.errors import InputError
from minder.spec.units import format_offset
from minder.studies.analysis.discrepancy import observed_as
from minder.studies.analysis.stored_fit import FitTables, write_summary
from minder.studies.design.fit_plan import Fit
from minder.studies.design.numbered_runs import Design
from minder.studies.design.observations import Observations
from minder.studies.design.specification import Study
from minder.studies.design.without_effect import not_tested
from minder.studies.execution import tables
from minder.studies.execution.dispatch import Dispatcher
from minder.studies.execution.folder import StudyJournal, in_folder
from minder.studies.execution.provenance import provenance
from minder.studies.extras import require
from minder.studies.fitting.curve_posterior import curve_posterior
from minder.studies.fitting.diaries.fit_diary import fit_diary
from minder.studies.fitting.diaries.result import DiaryFit
from minder.studies.fitting.fitted_files import write_fitted
from minder.studies.fitting.posterior import posterior_table
from minder.studies.fitting.recovery import Recovery, recover
from minder.studies.fitting.search import Search
from minder.studies.fitting.targets import Targets
from minder.studies.loading import data_file, load_design
from minder.trace.measures.expectations import Verdict

_EDGE = 0.03
_POOR = 4.0


@dataclass(frozen=True)
class FittedParameter:
    path: str
    value: Any
    """As `--set` takes it."""
    at_edge: bool
    verdict: str
    recovery: float | None = None
    recovery_error: float | None = None
    trades_with: tuple[str, ...] = ()


@dataclass(frozen=True)
class FittedRow:
    measure: str
    window: str
    observed: float
    error: float | None
    predicted: float


@dataclass(frozen=True)
class FitResult(FitTables):
    """What `fit` gives back for a curve.

    Attributes:
        parameters: The best value of each, and how well such data can tell it.
        posterior: The `mean` of each, and the `low` and `high` of its 90% interval.
        rows: Each observation, beside what the best values predict.
        scale: With `offset`, what takes the measure to the data's own scale, under `rescale`.

    >>> import minder, pathlib
    >>> _ = pathlib.Path("day.toml").write_text('duration = "2d"')
    >>> _ = pathlib.Path("seen.csv").write_text("from,to,value\\n0d,1d,9\\n1d,2d,11")
    >>> ranges = {"architecture.filter.threshold": [0.1, 0.9]}
    >>> search = {"measure": "surfacings", "ranges": ranges, "trials": 10, "recoveries": 0}
    >>> found = minder.fit(minder.Study(scenarios="day.toml", seeds=1, fit=search), "seen.csv")
    >>> found.trials, minder.run("day.toml", settings=found.settings).header.finished
    (10, True)
    """

    folder: Path
    parameters: list[FittedParameter]
    rows: list[FittedRow]
    loss: float
    """The mean squared miss, in standard errors if the data has them."""
    fresh_loss: float | None
    """The same on seeds that the search never saw."""
    poor: bool
    """Whether even the best trial misses by more than two standard errors, typically."""
    scale: float
    offset: float
    trials: int
    failed_trials: int
    first_error: str | None
    skipped_lines: list[int]
    ignored_columns: list[str]
    afresh: str | None = None
    """Why the runs of an earlier call were not reused, and where they are."""
    ignored: list[Ignored] = field(default_factory=list)
    """What its files hold that had no effect: idle keys, and script events."""
    untested: list[Verdict] = field(default_factory=list)
    """Its claims, and the expectations of its scenario."""
    posterior: list[dict[str, Any]] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """The scenario and the architecture with the best values, in the folder."""

    @property
    def settings(self) -> dict[str, Any]:
        """The best values, for `minder.run(..., settings=...)`."""
        return {parameter.path: parameter.value for parameter in self.parameters}

    def to_dict(self) -> dict[str, Any]:
        """Plain values, fit for JSON."""
        return asdict(self) | {"folder": str(self.folder)}


def fit(
    study: Reference | Study,
    data: Any,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    output: str | Path | None = None,
    progress: Progress | None = None,
) -> FitResult | DiaryFit:
    """Fit the ranges of a study's `[fit]` table to your data. The same call resumes it.

    It needs the `fit` extra.

    Args:
        study: The path of a TOML file, or a `Study`.
        data: The path of a CSV file. A diary may also be a data frame, or a Parquet file.
        workers: How many local processes to use. By default, one for each core.
        scheduler: The address of a Dask cluster to use instead.
        output: The folder for its results. By default it is one in traces/.
        progress: Called now and then with the share that is done.

    Returns:
        A `FitResult` for a curve, and a `DiaryFit` for a diary.

    >>> import minder, pathlib
    >>> _ = pathlib.Path("day.toml").write_text('duration = "2d"')
    >>> _ = pathlib.Path("seen.csv").write_text("from,to,value\\n0d,1d,9\\n1d,2d,11")
    >>> ranges = {"architecture.filter.threshold": [0.1, 0.9]}
    >>> search = {"measure": "surfacings", "ranges": ranges, "trials": 10, "recoveries": 0}
    >>> found = minder.fit(minder.Study(scenarios="day.toml", seeds=1, fit=search), "seen.csv")
    >>> list(found.settings)
    ['architecture.filter.threshold']
    """
    design = load_design(study)
    plan = design.study.fit
    if plan is None:
        raise InputError(f"{design.origin}: has no [fit] table to say which parameters to fit")
    if plan.is_of_diary:
        return fit_diary(
            design,
            plan,
            data,
            workers=workers,
            scheduler=scheduler,
            output=output,
            progress=progress,
        )
    if not isinstance(data, str | os.PathLike):
        cause = "a data frame is read as a diary, which needs `person`, `time` and `items`"
        raise InputError(f"{design.origin}: fit: {cause}")
    observations = Observations(data_file(Path(data)), plan.unit)
    observations.keep_within(plan.window)
    targets = Targets(design, plan, observations)
    design.dials = design.dials_for(plan.ranges, plan.logarithmic)
    require("optuna", "fit")
    rows = zip(targets.probes, targets.values, targets.errors, strict=True)
    observed = [[probe.table(), value, error] for probe, value, error in rows]
    origin = provenance(design, fit=plan.table(), data=observed)

    def work(journal: StudyJournal) -> FitResult:
        search = Search(design, plan, targets, runner, journal, progress)
        result = _report(design, plan, targets, search, observations, journal)
        tables.write(journal.folder, "trials", [search.trials()])
        if (quantiles := curve_posterior(search, targets, plan.rescale)) is not None:
            name = str(design.axes[1].levels[0].label)
            posterior = posterior_table(name, None, design.dials, quantiles[None])
            tables.write(journal.folder, "posterior", [posterior])
            result = replace(result, posterior=posterior.to_pylist())
        result = replace(result, files=write_fitted(journal.folder, design, 0, result.settings))
        write_summary(journal.folder, result.to_dict())
        return result

    with Dispatcher(workers, scheduler) as runner:
        return in_folder(output, f"{design.name}-fit", origin, work)


def _report(
    design: Design,
    plan: Fit,
    targets: Targets,
    search: Search,
    data: Observations,
    journal: StudyJournal,
) -> FitResult:
    best = int(np.nanargmin(search.losses))
    point, least = search.points[best], float(search.losses[best])
    predicted, scale, offset = observed_as(
        search.predictions[best], targets.values, targets.errors, plan.rescale
    )
    fresh = float(search.loss(search.predict(point[None], fresh=True))[0])
    recoveries = _recover(plan, targets, search, least, float(scale), float(offset))
    parameters = []
    for place, (path, value) in enumerate(design.settings_at(point).items()):
        found = FittedParameter(path, value, not _EDGE < point[place] < 1 - _EDGE, "not checked")
        if recoveries:
            recovery = recoveries[place]
            found = replace(
                found,
                verdict=recovery.verdict,
                recovery=recovery.score,
                recovery_error=recovery.error,
                trades_with=tuple(design.dials[rival].path for rival in recovery.trades_with),
            )
        parameters.append(found)
    rows = [
        FittedRow(
            name,
            " to ".join(map(format_offset, probe.window or ())) or "to the end",
            float(targets.values[place]),
            float(targets.errors[place]) if targets.has_errors else None,
            float(predicted[place]),
        )
        for place, (name, probe) in enumerate(zip(targets.names, targets.probes, strict=True))
    ]
    return FitResult(
        folder=journal.folder,
        parameters=parameters,
        rows=rows,
        loss=least,
        fresh_loss=None if np.isnan(fresh) else fresh,
        poor=targets.has_errors and least > _POOR,
        scale=float(scale),
        offset=float(offset),
        trials=len(search.points),
        failed_trials=int(np.isnan(search.losses).sum()),
        first_error=search.error,
        skipped_lines=data.skipped,
        ignored_columns=data.ignored,
        afresh=journal.afresh,
        ignored=design.ignored + journal.missed(),
        untested=not_tested(design),
    )


def _recover(
    plan: Fit, targets: Targets, search: Search, least: float, scale: float, offset: float
) -> list[Recovery]:
    """Empty if there is too little to judge by."""
    observed, fitted = len(targets.values), len(plan.ranges) + 2 * plan.rescale
    if not plan.recoveries or (not targets.has_errors and observed <= fitted):
        return []
    truths = search.spread(plan.recoveries)
    synthetic = search.predict(truths, fresh=True) * scale + offset
    known, tried = np.isfinite(synthetic).all(axis=1), np.isfinite(search.losses)
    if known.sum() < 5 or tried.sum() < 2 * (len(plan.ranges) + 1):
        return []
    # Data that the model misses by more than their errors tell less than those errors promise.
    variance = max(1, least) if targets.has_errors else least * observed / (observed - fitted)
    return recover(
        search.points[tried], search.predictions[tried], truths[known], synthetic[known],
        targets.errors * variance**0.5, targets.errors, plan.rescale, search.rng,
    )  # fmt: skip
