"""Watches a run for the moment at which its criterion is first met."""

from collections import deque
from math import fsum

from minder.trace.measures.definitions import Measure
from minder.worlds.tasks.scenario import Criterion


class Watch:
    def __init__(self, criterion: Criterion, measure: Measure) -> None:
        self._criterion, self._modes = criterion, measure.details
        self._name = measure.note or "return"
        self._latest: deque[float] = deque(maxlen=criterion.over)
        self._total, self._heard = 0.0, 0

    def meets(self, name: str, mode: str | None, value: float) -> bool:
        """Hear one value, which may be of something else."""
        if name != self._name or (self._modes and mode not in self._modes):
            return False
        latest, over = self._latest, self._criterion.over
        self._total += value - (latest[0] if len(latest) == over else 0)
        latest.append(value)
        self._heard += 1
        if self._heard % over == 0:
            # Summed afresh now and then, so that rounding cannot build up.
            self._total = fsum(latest)
        return len(latest) == over and self._criterion.admits(self._total / over)
