"""The one table of simulated lives that serves every person."""

from dataclasses import dataclass, replace

import numpy as np

from minder.running.run import Progress
from minder.spec.errors import InputError
from minder.studies.design.job import Job
from minder.studies.design.numbered_runs import Design
from minder.studies.design.variation import Dial, latin_hypercube
from minder.studies.execution.dispatch import Dispatcher
from minder.studies.execution.folder import StudyJournal
from minder.studies.fitting.diaries.timetable import Timetable, slot_of

# Far from the seeds of studies, or a diary that Minder made would meet its own luck again.
FIRST_SEED = 10**12
MOST_VALUES = 200_000_000
_FEWEST = 20


@dataclass(frozen=True)
class Lives:
    """Those of one architecture that ran to their end."""

    architecture: str
    dials: list[Dial]
    """The ranges that it has."""
    trials: np.ndarray
    points: np.ndarray
    """By life and then dial, as a share of its range."""
    measures: np.ndarray
    """By life, slot and item. Where there was no reading, it is that life's usual level."""
    unmeasured: np.ndarray
    """By item, the share of the prompts that had no reading."""
    failed: int
    first_error: str | None


def simulate(
    design: Design,
    timetable: Timetable,
    runner: Dispatcher,
    journal: StudyJournal,
    progress: Progress | None,
) -> list[Lives]:
    """Every architecture has the same draws from the prior, and the same seed for each."""
    trials, total = len(design.seeds), len(design)
    points = latin_hypercube(trials, len(design.dials), design.study.first_seed)

    def job(index: int) -> Job:
        cell, _, trial = design.locate(index)
        plain = design.job_at(index, cell, trial, design.settings_at(points[trial]))
        seed = FIRST_SEED + plain.seed
        return replace(plain, seed=seed, probes=[], series=None, sampling=timetable.sampling)

    runner.complete(job, range(total), journal, lambda done: progress and progress(done / total))
    return [_stored(design, timetable, journal, points, n) for n in range(design.shape[1])]


def _stored(
    design: Design, timetable: Timetable, journal: StudyJournal, points: np.ndarray, number: int
) -> Lives:
    name, trials = str(design.axes[1].levels[number].label), len(points)
    items = len(timetable.sampling.items)
    measures = np.full((trials, len(timetable.slots), items), np.nan, np.float32)
    ran, error = np.zeros(trials, bool), None
    for index, record in journal.records(number * trials, (number + 1) * trials):
        if len(prompts := np.frombuffer(record.series).reshape(-1, items, 4)):
            measures[index % trials, slot_of(timetable.slots, prompts[:, 0, 2])] = prompts[:, :, 3]
            ran[index % trials] = True
        else:
            error = error or record.error or "a range makes the life too short for the diaries"
    if ran.sum() < max(_FEWEST, trials / 2):
        raise InputError(f"{design.origin}: most runs of {name} failed. The first: {error}")
    measures = measures[ran]
    lacking = np.isnan(measures)
    sums, counts = np.nansum(measures, axis=1), (~lacking).sum(axis=1)
    overall = sums.sum(axis=0) / counts.sum(axis=0).clip(1)
    usual = np.where(counts, sums / counts.clip(1), overall)
    np.copyto(measures, usual[:, None], where=lacking)
    own = [n for n, dial in enumerate(design.dials) if dial.path not in design.lacking[number]]
    return Lives(
        architecture=name,
        dials=[design.dials[n] for n in own],
        trials=np.flatnonzero(ran),
        points=points[ran][:, own],
        measures=measures,
        unmeasured=lacking[:, np.unique(timetable.answers.slot)].mean(axis=(0, 1)),
        failed=int((~ran).sum()),
        first_error=error,
    )
