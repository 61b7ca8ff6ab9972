"""The plain rival to a simulated diary: normal noise, some of which lingers to the next prompt."""

from collections.abc import Mapping

import numpy as np

from minder.studies.design.diary_statistics import DiaryStatistic

_ANSWERS = 100_000
"""To each item, in all the diaries of one trial."""
_STEP = 0.03
"""For slopes. A median is too rough for smaller ones."""
_MOST_PARAMETERS = 30


class Autoregression:
    """First-order, with one parameter for each statistic within a person that has been observed.

    An inertia frees how much of that item lingers, and a correlation how far two items share their
    noise. A skew frees how near the item lies to the end of its scale, if it is among the
    `bounded`. It is asked on the same `days` as the minds were, and misses prompts as often.
    """

    def __init__(
        self,
        statistics: Mapping[str, DiaryStatistic],
        bounded: set[str],
        days: np.ndarray,
        missed: float,
    ) -> None:
        self._statistics = {name: each for name, each in statistics.items() if each.is_personal}
        self._items = list(dict.fromkeys(i for each in self._statistics.values() for i in each.of))
        self._free = {
            name: each
            for name, each in self._statistics.items()
            if each.observed is not None and (each.statistic != "skew" or each.of[0] in bounded)
        }
        self._days = days
        # The same noise in every trial, so that trials differ only by their parameters.
        random, people = np.random.default_rng(0), min(2000, _ANSWERS // len(days) + 1)
        self._noise = random.standard_normal((len(days), people, len(self._items)))
        self._unanswered = random.random((people, len(days))) < missed

    def best(self) -> dict[str, np.ndarray]:
        """Each statistic by person, where the medians miss least. Empty if it cannot be fitted."""
        from scipy.optimize import approx_fprime, least_squares

        start = np.array([float(each.statistic == "skew") for each in self._free.values()])
        if not 0 < len(start) <= _MOST_PARAMETERS:
            return {}
        found = least_squares(
            self._misses,
            start,
            jac=lambda point: approx_fprime(point, self._misses, _STEP).reshape(len(start), -1),
            bounds=(-3, 3),
            max_nfev=12,
        )
        answers = self._answers(found.x)
        return {name: s.for_each(answers, self._days) for name, s in self._statistics.items()}

    def _misses(self, parameters: np.ndarray) -> np.ndarray:
        answers, misses = self._answers(parameters), []
        for statistic in self._free.values():
            values = statistic.for_each(answers, self._days)
            values = values[~np.isnan(values)]
            median = np.median(values) if len(values) else 0.0
            misses.append(median - (statistic.observed or 0.0))
        return np.array(misses)

    def _answers(self, parameters: np.ndarray) -> dict[str, np.ndarray]:
        size = len(self._items)
        lingers, sharing = np.zeros(size), np.eye(size)
        lows, highs = np.full(size, -np.inf), np.full(size, np.inf)
        for statistic, value in zip(self._free.values(), parameters, strict=True):
            places = sorted(map(self._items.index, statistic.of))
            if statistic.statistic == "inertia":
                lingers[places[0]] = np.tanh(value)
            elif statistic.statistic == "correlation":
                sharing[places[1], places[0]] = np.sinh(value)
            elif (statistic.observed or 0.0) >= 0:
                lows[places[0]] = -value
            else:
                highs[places[0]] = value
        series = self._noise @ (sharing / np.linalg.norm(sharing, axis=1, keepdims=True)).T
        for prompt in range(1, len(series)):
            series[prompt] = lingers * series[prompt - 1] + np.sqrt(1 - lingers**2) * series[prompt]
        answers = np.where(self._unanswered, np.nan, series.clip(lows, highs).T)
        return dict(zip(self._items, answers, strict=True))
