"""Finds where the events of two traces first differ."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from minder.trace.columns import Event
from minder.trace.lookup import Lookup
from minder.trace.reader import Trace, opened
from minder.trace.schema import PLAIN


class Parting(NamedTuple):
    id: int
    """Of the first row that differs, and so the count of those that agree."""
    time: int
    """That of the earlier of the two rows."""
    events: tuple[Event | None, Event | None]
    """The row in each trace. None in one that has ended."""


def parting(first: str | Path | Trace, second: str | Path | Trace) -> Parting | None:
    """None if the two have the same events throughout."""
    traces = opened(first), opened(second)
    agreed = 0
    for ours, theirs in _in_step(*traces):
        if not ours.equals(theirs):
            agreed += min(map(_agreeing, ours.columns, theirs.columns))
            break
        agreed += len(ours)
    one, other = (Lookup(t).event(agreed) if agreed < len(t) else None for t in traces)
    times = [event["time"] for event in (one, other) if event is not None]
    return Parting(agreed, min(times), (one, other)) if times else None


def _in_step(first: Trace, second: Trace) -> Iterator[tuple[pa.RecordBatch, pa.RecordBatch]]:
    """Pairs of equal length, however each file cuts its batches."""
    others = (batch.cast(PLAIN) for batch in second.batches())
    theirs = pa.RecordBatch.from_pylist([], PLAIN)
    for batch in first.batches():
        ours = batch.cast(PLAIN)
        while len(ours):
            if not len(theirs) and (theirs := next(others, None)) is None:
                return
            count = min(len(ours), len(theirs))
            yield ours.slice(0, count), theirs.slice(0, count)
            ours, theirs = ours.slice(count), theirs.slice(count)


def _agreeing(ours: pa.Array, theirs: pa.Array) -> int:
    """How many values agree from the start. A null agrees with a null."""
    same = pc.coalesce(pc.equal(ours, theirs), pc.and_(ours.is_null(), theirs.is_null()))
    return int(np.append(same.to_numpy(zero_copy_only=False), False).argmin())
