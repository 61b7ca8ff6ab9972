"""Derivations that follow a perturbance, a motivator or a plan from its start to its end."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from minder.spec.units import HOUR
from minder.trace.columns import Rows
from minder.trace.replay.state import ENDINGS


def _walk(rows: Rows, mask: np.ndarray, *columns: str) -> Iterator[tuple[int, tuple[Any, ...]]]:
    return zip(np.flatnonzero(mask).tolist(), rows.records(mask, *columns), strict=True)


class Perturbed:
    """A valence, if it was read during a perturbance."""

    wanted = True

    def __init__(self) -> None:
        self._open = 0

    def __call__(self, rows: Rows) -> np.ndarray:
        ended = rows.among("kind", "calm") & rows.among("detail", "perturbance")
        going = self._open + rows.among("kind", "perturbance").cumsum() - ended.cumsum()
        self._open = int(going[-1])
        return np.where((going > 0) == self.wanted, rows.numbers("value"), np.nan)


class Unperturbed(Perturbed):
    wanted = False


class Outlasted:
    """At the end of a perturbance, the hours from the first attempt on it to its last thought."""

    def __init__(self) -> None:
        self._attempts: dict[int, int] = {}
        self._thoughts: dict[str, int] = {}

    def __call__(self, rows: Rows) -> np.ndarray:
        hours = np.full(len(rows.batch), np.nan)
        mask = rows.among("kind", "surface", "perturbance", "suppress", "strategy", "calm")
        columns = ("id", "kind", "time", "cause", "subject", "about")
        for place, (id, kind, time, cause, subject, about) in _walk(rows, mask, *columns):
            if kind == "surface":
                self._thoughts[about or subject] = time
            elif kind == "perturbance":
                self._attempts[id] = -1
            elif kind == "calm" and (attempt := self._attempts.pop(cause, -1)) >= 0:
                hours[place] = max(0, self._thoughts.get(subject, 0) - attempt) / HOUR
            elif self._attempts.get(cause) == -1:
                self._attempts[cause] = time
        return hours


class Resumed:
    """At the end of a motivator whose action was broken off: 1 if it acted again, else 0."""

    def __init__(self) -> None:
        self._acted: dict[int, bool] = {}

    def __call__(self, rows: Rows) -> np.ndarray:
        resumed = np.full(len(rows.batch), np.nan)
        broken = rows.among("kind", "preempt") & rows.among("detail", "act")
        mask = broken | rows.among("kind", "act", *ENDINGS)
        for place, (kind, id) in _walk(rows, mask, "kind", "motivator"):
            if kind == "preempt":
                self._acted.setdefault(id, False)
            elif id in self._acted and kind == "act":
                self._acted[id] = True
            elif id in self._acted:
                resumed[place] = self._acted.pop(id)
        return resumed


class KeptInHappiness:
    """As a plan is expanded: 1 if it is its producer's last, where that ended in this signal."""

    signal = "happiness"

    def __init__(self) -> None:
        self._plans: dict[str, str] = {}
        self._signals: dict[str, str] = {}

    def __call__(self, rows: Rows) -> np.ndarray:
        kept = np.full(len(rows.batch), np.nan)
        mask = rows.among("kind", "expand", "signal")
        for place, (kind, subject, detail) in _walk(rows, mask, "kind", "subject", "detail"):
            if kind == "signal":
                self._signals[subject] = detail
                continue
            if self._signals.pop(subject, None) == self.signal and subject in self._plans:
                kept[place] = self._plans[subject] == detail
            self._plans[subject] = detail
        return kept


class KeptInSadness(KeptInHappiness):
    signal = "sadness"
