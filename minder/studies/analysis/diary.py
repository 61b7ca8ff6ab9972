"""Sets the statistics of a study's diaries beside those observed, and beside an autoregression."""

from dataclasses import dataclass

import numpy as np

from minder.studies.analysis.autoregression import Autoregression
from minder.studies.design.numbered_runs import Design
from minder.studies.execution.folder import StudyJournal


@dataclass(frozen=True)
class DiaryFigure:
    """One statistic of one source of diaries. Within a person, `value` is the median."""

    statistic: str
    source: str
    value: float | None
    lower_quartile: float | None = None
    upper_quartile: float | None = None


def diary_figures(design: Design, journal: StudyJournal) -> list[DiaryFigure]:
    """Of the baseline condition."""
    sampling = design.study.sampling
    if sampling is None or not sampling.statistics:
        return []
    days, answers = _diaries(design, journal, list(sampling.items))
    if not days.size:
        return []
    scales = {name for name, item in sampling.items.items() if item.low is not None}
    skewed = {s.of[0] for s in sampling.statistics.values() if s.statistic == "skew" and s.observed}
    rivals = {"autoregression": set[str]()}
    if scales & skewed:
        rivals["bounded autoregression"] = scales
    fullest = days[(~np.isnan(days)).sum(axis=1).argmax()]
    fitted = {
        source: Autoregression(sampling.statistics, bounded, fullest, sampling.missed).best()
        for source, bounded in rivals.items()
    }
    figures = []
    for name, statistic in sampling.statistics.items():
        if statistic.observed is not None:
            quartiles = statistic.quartiles or ()
            figures.append(DiaryFigure(name, "observed", statistic.observed, *quartiles))
        if statistic.is_personal:
            figures.append(_spread(name, "model", statistic.for_each(answers, days)))
            figures += [_spread(name, source, by[name]) for source, by in fitted.items() if by]
        else:
            value = statistic.for_all(answers)
            figures.append(DiaryFigure(name, "model", None if np.isnan(value) else value))
    return figures


def _diaries(
    design: Design, journal: StudyJournal, items: list[str]
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The day of each prompt and the answers to each item, by life. NaN pads the shorter."""
    lives = len(design.seeds)
    first = int(np.ravel_multi_index(design.baseline, design.shape)) * lives
    diaries = []
    for _, record in journal.records(first, first + lives):
        points = np.frombuffer(record.series).reshape(-1, 4)
        diaries.append(points[points[:, 0] < 0].reshape(-1, len(items), 4))
    padded = np.full((lives, max(map(len, diaries)), len(items), 4), np.nan)
    for life, diary in enumerate(diaries):
        padded[life, : len(diary)] = diary
    return padded[:, :, 0, 1], {item: padded[:, :, place, 3] for place, item in enumerate(items)}


def _spread(name: str, source: str, values: np.ndarray) -> DiaryFigure:
    if not len(known := values[~np.isnan(values)]):
        return DiaryFigure(name, source, None)
    return DiaryFigure(name, source, *map(float, np.quantile(known, [0.5, 0.25, 0.75])))
