"""When recurring things happen, and in which of their variants."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, count

from librt.vecs import vec
from mypy_extensions import i64

from minder.core.streams import Draw, exponential
from minder.spec.units import DAY
from minder.worlds.life.declarations import Recurring
from minder.worlds.life.scenario import LifeScenario


def occasions(timing: Recurring, scenario: LifeScenario, origin: int, draw: Draw) -> Iterator[int]:
    """Times in the run, in order. They are spaced on a clock that runs only in its hours."""
    if timing.rate == 0:
        return
    awake, end = scenario.day.awake, scenario.duration
    days = scenario.days_of(timing)
    opens, closes = timing.hours or (0, awake)
    span = min(closes, awake) - opens
    gap, regular = span / timing.rate, timing.regular

    def on_clock(time: int) -> int:
        day, within = divmod(time, DAY)
        week, day = divmod(day, 7)
        today = min(max(within - opens, 0), span) if day in days else 0
        return (week * len(days) + bisect_left(days, day)) * span + today

    first, until = timing.period(origin)
    last = end + 1 if until is None else min(end + 1, until)
    for start in count(first, timing.every) if timing.every else (first,):
        if start >= last:
            return
        stop = on_clock(min(last, start + timing.lasts) if timing.lasts else last)
        reading = on_clock(start) + (gap / 2 if regular else exponential(draw, gap))
        while reading < stop:
            tick = int(reading)
            passed = tick // span
            day = passed // len(days) * 7 + days[passed % len(days)]
            yield day * DAY + opens + tick % span
            reading += gap if regular else exponential(draw, gap)


class Variants:
    """Each is as likely as its rank to the power of minus the skew."""

    def __init__(self, options: int, skew: float, draw: Draw) -> None:
        self._limits = vec[float](accumulate([rank**-skew for rank in range(1, options + 1)]))
        self._draw = draw

    def pick(self) -> int:
        limits = self._limits
        low: i64 = 0
        high = len(limits) - 1
        mark = self._draw() * limits[high] if high else 0.0
        # `bisect` would make an object of each limit that it looks at.
        while low < high:
            middle = (low + high) >> 1
            if mark < limits[middle]:
                high = middle
            else:
                low = middle + 1
        return low
