"""Puts times, the titles of runs and tables into the form in which people are shown them."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from minder.spec.dates import Dated
from minder.spec.units import DAY, HOUR, MINUTE, format_duration
from minder.trace.columns import Event
from minder.trace.storage.schema import Header

if TYPE_CHECKING:
    import pandas as pd


def frame_of(table: pa.Table) -> "pd.DataFrame":
    """By default pandas would turn whole numbers with gaps, such as causes, into floats."""
    import pandas as pd

    return table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)


_DATES = {"time": "date", "start": "start_date", "end": "end_date"}
"""For each column of times, that of its dates."""


def with_dates(table: pa.Table | pa.RecordBatch, header: Header) -> pa.Table | pa.RecordBatch:
    """If the run has a start, with a last column of dates for each column of times."""
    if header.start is None:
        return table
    since_1970 = header.start.replace(tzinfo=None) - datetime(1970, 1, 1)
    for times, name in _DATES.items():
        if times in table.schema.names:
            dates = pc.add(table[times], since_1970 // timedelta(milliseconds=1))
            table = table.append_column(name, dates.cast(pa.timestamp("ms")))
    return table


def timed(event: Event, header: Header) -> Event:
    """With a time that can be given back to a trace and, if the run has a start, a `date`."""
    time = header.time(event["time"])
    return event | {"time": time} | ({"date": time.text} if isinstance(time, Dated) else {})


def moment(time: int) -> str:
    if isinstance(time, Dated):
        return time.text[: len("2024-03-25 14:30")]
    if getattr(time, "clock", "ms") != "ms":
        return format_duration(time)
    return format_duration(time - time % (HOUR if time >= DAY else MINUTE))


def clock(time: int) -> str:
    if isinstance(time, Dated):
        return f"{time.date:%Y-%m-%d %H:%M:%S}"
    return format_duration(time if getattr(time, "clock", "ms") != "ms" else time - time % 1000)


def life_of(header: Header) -> str:
    life = f"{header.scenario_name} under {header.architecture_name}, seed {header.seed}"
    return life + (f", as {header.agents[0]} has it" if len(header.agents) > 1 else "")


def title_of(header: Header) -> str:
    times = " and ".join(fork_times(header))
    return life_of(header) + (f", forked at {times}" if times else "")


def fork_times(header: Header) -> list[str]:
    return list(dict.fromkeys(moment(header.time(fork.at)) for fork in header.forks))


def extent(header: Header, end: int) -> str:
    """How long a run is and, if it has a start, from when."""
    return header.length(end) + (f" from {moment(header.time(0))}" if header.start else "")
