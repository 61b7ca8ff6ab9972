"""When recurring things happen, and in which of their variants."""

from collections.abc import Iterator
from itertools import accumulate, count

import numpy as np

from minder.core.streams import Draw, exponential
from minder.spec.units import DAY
from minder.worlds.life.declarations import Recurring


def occasions(timing: Recurring, awake: int, origin: int, end: int, draw: Draw) -> Iterator[int]:
    """Times up to `end`, in order. They are spaced on a clock that runs only in its hours."""
    if timing.rate == 0:
        return
    opens, closes = timing.hours or (0, awake)
    span = min(closes, awake) - opens
    gap, regular = span / timing.rate, timing.regular

    def on_clock(time: int) -> int:
        day, within = divmod(time, DAY)
        return day * span + min(max(within - opens, 0), span)

    last = end + 1 if timing.until is None else min(end + 1, origin + timing.until)
    first = origin + timing.from_
    for start in count(first, timing.every) if timing.every else (first,):
        if start >= last:
            return
        stop = on_clock(min(last, start + timing.lasts) if timing.lasts else last)
        reading = on_clock(start) + (gap / 2 if regular else exponential(draw, gap))
        while reading < stop:
            tick = int(reading)
            yield tick // span * DAY + opens + tick % span
            reading += gap if regular else exponential(draw, gap)


def variants(options: int, skew: float, draw: Draw) -> Iterator[int]:
    """Places among the options, each as likely as its rank to the power of minus the skew."""
    limits = np.array(list(accumulate([rank**-skew for rank in range(1, options + 1)])))
    while True:
        # One search for many draws stays quick however many options there are.
        draws = np.array([draw() for _ in range(64)])
        yield from limits[:-1].searchsorted(draws * limits[-1], "right").tolist()
