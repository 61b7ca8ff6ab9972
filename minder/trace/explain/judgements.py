"""What a filter last asked of a motivator, where that was not the mind's threshold."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from minder.trace.columns import Rows
from minder.trace.explain.playhead import Playhead
from minder.trace.reader import Trace


class Judgement(NamedTuple):
    """A `judge` event. Until the next, each answer differed from the mind's threshold as it did."""

    event: int
    time: int
    threshold: float | None
    """None if the motivator was barred."""
    level: float
    """The mind's threshold at that time."""


def last_judgements(
    trace: Trace, agent: str, motivators: Collection[int], stop: int
) -> dict[int, Judgement]:
    """For those of the motivators that have one among the first `stop` events."""
    found: dict[int, Judgement] = {}
    if not motivators:
        return found
    first = min(motivators)
    level = Playhead(trace, agent, account="").seek(first).state.threshold or 0.0
    columns = ("id", "agent", "kind", "value", "motivator")
    for batch in trace.batches(skip=first, stop=stop, columns=columns):
        rows = Rows(batch)
        theirs = rows.among("kind", "judge") & np.isin(rows.numbers("motivator"), list(motivators))
        chosen = (theirs | rows.among("kind", "threshold")) & rows.among("agent", agent)
        for id, time, motivator, value in rows.records(chosen, "id", "time", "motivator", "value"):
            if motivator is None:
                level = value
            else:
                found[motivator] = Judgement(id, time, value, level)
    return found
