"""Stops a run whose time stands still, or crawls so that it would never end."""

from collections import Counter

import pyarrow as pa

from minder.spec.errors import InputError
from minder.spec.units import DAY, format_duration

MOST_EVENTS = 5_000_000_000
STRETCH = 5_000_000
"""How many events the pace is judged over. The birth of the largest minds has fewer."""


class StallGuard:
    def __init__(self, time: int, until: int) -> None:
        self._since, self._until = time, until
        self._events = 0

    def check(self, time: int, events: int, latest: pa.RecordBatch | None) -> None:
        """So many more `events` have brought the run to `time`. Some may have left no row."""
        self._events += events
        if self._events < STRETCH:
            return
        span, to_come = time - self._since, self._until - time
        # A stretch that takes a day is a busy spell, which need not last.
        if span < DAY and self._events * to_come >= MOST_EVENTS * span:
            raise InputError(_complaint(time, span, latest))
        self._since, self._events = time, 0


def _complaint(time: int, span: int, latest: pa.RecordBatch | None) -> str:
    at = format_duration(time, 3)
    if span:
        fault = (
            f"time has nearly stopped at {at}: {STRETCH:,} events took {format_duration(span, 2)}, "
            f"and at that pace the run would pass the limit of {MOST_EVENTS:,}"
        )
    else:
        fault = f"time has stopped at {at}: {STRETCH:,} events came in that millisecond"
    subjects = Counter(latest["subject"].drop_null().to_pylist() if latest else ())
    busiest = ", ".join(repr(subject) for subject, _ in subjects.most_common(3))
    return (
        f"{fault}. {f'The latest are mostly of {busiest}. ' if busiest else ''}"
        "Look for something that sets itself off, or for a very short time or a very high rate"
    )
