"""Puts times, the titles of runs and tables into the form in which people are shown them."""

from typing import TYPE_CHECKING

import pyarrow as pa

from minder.spec.units import DAY, HOUR, MINUTE, format_duration
from minder.trace.storage.schema import Header

if TYPE_CHECKING:
    import pandas as pd


def frame_of(table: pa.Table) -> "pd.DataFrame":
    """By default pandas would turn whole numbers with gaps, such as causes, into floats."""
    import pandas as pd

    return table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)


def moment(time: int) -> str:
    if getattr(time, "clock", "ms") != "ms":
        return format_duration(time)
    return format_duration(time - time % (HOUR if time >= DAY else MINUTE))


def clock(time: int) -> str:
    return format_duration(time if getattr(time, "clock", "ms") != "ms" else time - time % 1000)


def life_of(header: Header) -> str:
    life = f"{header.scenario_name} under {header.architecture_name}, seed {header.seed}"
    return life + (f", as {header.agents[0]} has it" if len(header.agents) > 1 else "")


def title_of(header: Header) -> str:
    times = " and ".join(dict.fromkeys(moment(fork.at) for fork in header.forks))
    return life_of(header) + (f", forked at {times}" if times else "")
