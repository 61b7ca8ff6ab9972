"""Fits parameters to a user's data with Optuna, and checks what the data can identify."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from minder.running.catalogue import Reference
from minder.running.run import Progress
from minder.spec.errors import InputError
from minder.spec.units import format_offset
from minder.studies import tables
from minder.studies.design import Design
from minder.studies.discrepancy import loss, observed_as
from minder.studies.execution import Runner
from minder.studies.extras import require
from minder.studies.folder import Journal, open_folder, replacing
from minder.studies.loading import load_design
from minder.studies.observations import Observations
from minder.studies.recovery import Recovery, recover
from minder.studies.specification import Fit, Study
from minder.studies.targets import Targets

# Fixed, so that the search takes the same course on any number of workers.
_TRIALS_AT_ONCE = 4
_EDGE = 0.03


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
class FitResult:
    folder: Path
    parameters: list[FittedParameter]
    rows: list[FittedRow]
    loss: float
    """The mean squared miss, in standard errors if the data has them."""
    fresh_loss: float | None
    """The same on seeds that the search never saw."""
    scale: float
    offset: float
    trials: int
    failed_trials: int
    skipped_lines: list[int]

    @property
    def settings(self) -> dict[str, Any]:
        """The best values, for `minder.run(..., settings=...)`."""
        return {parameter.path: parameter.value for parameter in self.parameters}

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"folder": str(self.folder)}


def fit(
    study: Reference | Study,
    data: str | Path,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    output: str | Path | None = None,
    progress: Progress | None = None,
) -> FitResult:
    """Fit the study's [fit] ranges to a CSV file. The same call resumes it."""
    design = load_design(study)
    plan = design.study.fit
    if plan is None:
        raise InputError(f"{design.origin}: has no [fit] table to say which parameters to fit")
    observations = Observations(Path(data), plan.unit)
    targets = Targets(design, plan, observations)
    design.dials = design.dials_for(plan.ranges)
    require("optuna", "fit")
    rows = zip(targets.probes, targets.values, targets.errors, strict=True)
    provenance = design.provenance() | {
        "fit": plan.table(),
        "data": [[probe.table(), value, error] for probe, value, error in rows],
    }
    with (
        Runner(workers, scheduler) as runner,
        open_folder(output, f"{design.name}-fit", provenance) as journal,
    ):
        search = Search(design, plan, targets, runner, journal, progress)
        result = search.result(observations.skipped)
        tables.write(journal.folder, "trials", [search.trials()])
        with replacing(journal.folder / "fit.json") as draft:
            draft.write_text(json.dumps(result.to_dict(), indent=1) + "\n", encoding="utf-8")
    return result


class Search:
    """Points lie in the unit cube. The search is repeatable, so it can be resumed."""

    def __init__(
        self,
        design: Design,
        plan: Fit,
        targets: Targets,
        runner: Runner,
        journal: Journal,
        progress: Progress | None,
    ) -> None:
        self._design, self._plan, self._targets = design, plan, targets
        self._runner, self._journal, self._progress = runner, journal, progress
        self._rng = np.random.default_rng(design.study.first_seed)
        self._runs = 0
        self._error: str | None = None
        self._points = self._spread(plan.trials // 2)
        self._predictions = self._predict(self._points)
        self._refine()
        self._losses = self._loss(self._predictions)
        if np.isnan(self._losses).all():
            cause = self._error or "a measure in the data has no readings in its window"
            raise InputError(f"{design.origin}: no trial gave a prediction: {cause}")

    def _spread(self, count: int) -> np.ndarray:
        from scipy.stats import qmc

        return np.asarray(qmc.LatinHypercube(len(self._design.dials), rng=self._rng).random(count))

    def _loss(self, predictions: np.ndarray) -> np.ndarray:
        return loss(predictions, self._targets.values, self._targets.errors, self._plan.rescale)

    def _predict(self, points: np.ndarray, fresh: bool = False) -> np.ndarray:
        """The mean over seeds at each point. With `fresh`, each point has new seeds of its own."""
        design, first, seeds = self._design, self._runs, len(self._design.seeds)
        total = seeds * (self._plan.trials + self._plan.recoveries + 1)
        self._runs += len(points) * seeds

        def job(index: int) -> Any:
            point, life = divmod(index - first, seeds)
            plain = design.job_at(index, (0, 0), life, design.dialled(points[point]))
            seed = design.seeds.stop + index if fresh else plain.seed
            return replace(plain, seed=seed, probes=self._targets.probes, series=None)

        def advance(done: int) -> None:
            if self._progress:
                self._progress((first + done) / total)

        self._runner.complete(map(job, range(first, self._runs)), self._journal, advance)
        sums = np.zeros((len(points), len(self._targets.probes)))
        for index, record in self._journal.records(first, self._runs):
            sums[(index - first) // seeds] += np.array(record.measures, float)
            self._error = self._error or record.error
        return sums / seeds

    def _refine(self) -> None:
        """After an even spread of trials, Optuna's TPE proposes the rest."""
        optuna = require("optuna", "fit")
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        seed = int(self._rng.integers(2**32))
        search = optuna.create_study(
            sampler=optuna.samplers.TPESampler(seed=seed, n_startup_trials=5)
        )
        optuna.logging.set_verbosity(verbosity)
        space = {
            dial.path: optuna.distributions.FloatDistribution(0, 1) for dial in self._design.dials
        }
        for point, value in zip(self._points, self._loss(self._predictions), strict=True):
            if np.isfinite(value):
                params = dict(zip(space, point.tolist(), strict=True))
                search.add_trial(
                    optuna.create_trial(params=params, distributions=space, value=value)
                )
        while (left := self._plan.trials - len(self._points)) > 0:
            trials = [search.ask(space) for _ in range(min(left, _TRIALS_AT_ONCE))]
            points = np.array([[trial.params[path] for path in space] for trial in trials])
            predictions = self._predict(points)
            for trial, value in zip(trials, self._loss(predictions), strict=True):
                # A trial with no prediction counts as the worst, so that the search moves away.
                search.tell(trial, float(np.nan_to_num(value, nan=np.inf)))
            self._points = np.vstack([self._points, points])
            self._predictions = np.vstack([self._predictions, predictions])

    def trials(self) -> pa.Table:
        columns = {"trial": pa.array(range(len(self._points)))}
        for dial, shares in zip(self._design.dials, self._points.T, strict=True):
            columns[dial.path] = pa.array([dial.label(dial.at(share)) for share in shares])
        return pa.table(columns | {"loss": pa.array(self._losses, from_pandas=True)})

    def result(self, skipped: list[int]) -> FitResult:
        targets, dials = self._targets, self._design.dials
        best = int(np.nanargmin(self._losses))
        point = self._points[best]
        predicted, scale, offset = observed_as(
            self._predictions[best], targets.values, targets.errors, self._plan.rescale
        )
        fresh = float(self._loss(self._predict(point[None], fresh=True))[0])
        recoveries = self._recover(float(self._losses[best]), float(scale), float(offset))
        parameters = []
        for place, (path, value) in enumerate(self._design.dialled(point).items()):
            found = FittedParameter(
                path, value, not _EDGE < point[place] < 1 - _EDGE, "not checked"
            )
            if recoveries:
                score, error, rivals = recovery = recoveries[place]
                found = FittedParameter(
                    path, value, found.at_edge, recovery.verdict, score, error,
                    tuple(dials[rival].path for rival in rivals),
                )  # fmt: skip
            parameters.append(found)
        rows = [
            FittedRow(
                name,
                " to ".join(map(format_offset, probe.window or ())),
                float(targets.values[place]),
                float(targets.errors[place]) if targets.has_errors else None,
                float(predicted[place]),
            )
            for place, (name, probe) in enumerate(zip(targets.names, targets.probes, strict=True))
        ]
        return FitResult(
            self._journal.folder, parameters, rows, float(self._losses[best]),
            None if np.isnan(fresh) else fresh, float(scale), float(offset), len(self._points),
            int(np.isnan(self._losses).sum()), skipped,
        )  # fmt: skip

    def _recover(self, best_loss: float, scale: float, offset: float) -> list[Recovery]:
        """Empty if there are too few trials or known parameter sets to judge by."""
        if not self._plan.recoveries:
            return []
        truths = self._spread(self._plan.recoveries)
        synthetic = self._predict(truths, fresh=True) * scale + offset
        known, tried = np.isfinite(synthetic).all(axis=1), np.isfinite(self._losses)
        if known.sum() < 5 or tried.sum() < 2 * (len(self._design.dials) + 1):
            return []
        errors = self._targets.errors
        # With no standard errors, the best fit's misses are the only guide to the noise.
        noise = errors if self._targets.has_errors else errors * best_loss**0.5
        return recover(
            self._points[tried], self._predictions[tried], truths[known], synthetic[known], noise,
            errors, self._plan.rescale, self._rng,
        )  # fmt: skip
