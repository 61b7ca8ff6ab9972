"""Opens a trace and answers questions from it alone."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from minder.spec.errors import InputError, unknown
from minder.spec.units import format_duration, parse_duration
from minder.trace.account import Account, Chronicler
from minder.trace.checkpoints import Checkpoint
from minder.trace.columns import Rows
from minder.trace.measures import MEASURES, Tally, query_for
from minder.trace.schema import CHECKPOINTS_KEY, FORMAT_VERSION, HEADER_KEY, LABELS, SCHEMA, Header
from minder.trace.state import State

Time = int | str
"""Milliseconds, or a duration such as "2y 10d"."""


class Trace:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            neighbours = (str(other) for other in self.path.parent.glob("*.parquet"))
            raise InputError(unknown("trace file", str(path), neighbours))
        with self._reading():
            with self.path.open("rb") as file:
                if file.read(4) != b"PAR1":
                    raise InputError(f"{path}: not a Minder trace: it is not a Parquet file")
            self._metadata = pq.read_metadata(self.path)
            footer = self._metadata.metadata or {}
            if HEADER_KEY.encode() not in footer:
                raise InputError(f"{path}: not a Minder trace: it is Parquet from another program")
            header = json.loads(footer[HEADER_KEY.encode()])
            if (version := header["format_version"]) > FORMAT_VERSION:
                raise InputError(
                    f"{path}: written in trace format {version}, which is newer than this "
                    f"release reads ({FORMAT_VERSION}); upgrade Minder"
                )
            self.header = Header.model_validate(header)
            saved = json.loads(footer.get(CHECKPOINTS_KEY.encode(), "[]"))
            self.checkpoints = [Checkpoint(*entry) for entry in saved]
            groups = [self._metadata.row_group(i) for i in range(self._metadata.num_row_groups)]
            self._offsets = [0, *accumulate(group.num_rows for group in groups)]
            if missing := set(SCHEMA.names) - set(self._metadata.schema.names):
                raise InputError(f"{path}: damaged: it lacks the column {min(missing)!r}")
            column = self._metadata.schema.names.index("time")
            self._times = [group.column(column).statistics for group in groups]

    def __len__(self) -> int:
        return int(self._metadata.num_rows)

    def __repr__(self) -> str:
        return f"<Trace {str(self.path)!r}: {len(self):,} events>"

    def table(self) -> pa.Table:
        """Every event, in memory."""
        with self._reading():
            return pq.read_table(self.path)

    def batches(
        self, start: Time = 0, until: Time | None = None, skip: int = 0
    ) -> Iterator[pa.RecordBatch]:
        """The events from `start` to `until`, both included, past the first `skip` of the file."""
        first = _milliseconds(start)
        last = np.iinfo(np.int64).max if until is None else _milliseconds(until)
        with (
            self._reading(),
            pq.ParquetFile(
                self.path, read_dictionary=LABELS, page_checksum_verification=True
            ) as file,
        ):
            for group, (row, end) in enumerate(pairwise(self._offsets)):
                span = self._times[group]
                if end <= skip or (span is not None and (span.max < first or span.min > last)):
                    continue
                for batch in file.iter_batches(1 << 17, [group], SCHEMA.names):
                    times = batch["time"].to_numpy()
                    low = max(times.searchsorted(first), skip - row)
                    high = times.searchsorted(last, "right")
                    row += len(batch)
                    if high > low:
                        yield batch.slice(low, high - low)

    def events(self, start: Time = 0, until: Time | None = None) -> Iterator[dict[str, Any]]:
        """Each event as a dictionary, without the columns that it leaves empty."""
        for batch in self.batches(start, until):
            for record in Rows(batch).records(np.ones(len(batch), bool), *SCHEMA.names):
                pairs = zip(SCHEMA.names, record, strict=True)
                yield {column: value for column, value in pairs if value is not None}

    def at(self, time: Time, agent: str | None = None) -> State:
        """The mind just after all the events of that millisecond."""
        self._require_whole()
        moment = self.within(time)
        agent = agent or self.header.agents[0]
        if agent not in self.header.agents:
            raise InputError(f"{self.path}: {unknown('agent', agent, self.header.agents)}")
        earlier = [checkpoint for checkpoint in self.checkpoints if checkpoint.time <= moment]
        with self._reading():
            state = self.saved(earlier[-1], agent) if earlier else State()
            for batch in self.batches(0, moment, earlier[-1].events if earlier else 0):
                rows = Rows(batch)
                state.fold(rows, rows.among("agent", agent))
        state.time = moment
        return state

    def saved(self, checkpoint: Checkpoint, agent: str) -> State:
        with self._reading():
            return checkpoint.state(agent)

    def measure(
        self,
        measure: str,
        about: str | None = None,
        start: Time = 0,
        until: Time | None = None,
        subject: str | None = None,
    ) -> float | None:
        """A named measure from `start` up to `until`. None for a mean of no readings."""
        window = (self.within(start), self.header.end if until is None else self.within(until))
        query = query_for(measure, about, window, subject, self.header.figures, self.propositions())
        tally = Tally([query], self.header.units_per_cue, self.header.has_currency)
        first = 0 if MEASURES[measure].looks_back else window[0]
        for batch in self.batches(first, window[1]):
            tally.add(Rows(batch))
        return tally.result(query)

    def propositions(self) -> dict[str, str]:
        """What each declared motive wants, by its name."""
        with self._reading():
            tables = (
                self.header.scenario.get(k, {}) for k in ("concerns", "generactivators", "norms")
            )
            return {name: m.get("proposition", "") for table in tables for name, m in table.items()}

    def account(self) -> Account:
        """The story of the run."""
        self._require_whole()
        chronicler = Chronicler(self.header)
        with self._reading():
            for batch in self.batches():
                chronicler.add(Rows(batch))
        return chronicler.account(self.header)

    def within(self, time: Time) -> int:
        """The time in milliseconds, if the trace reaches that far."""
        moment = _milliseconds(time)
        if not 0 <= moment <= self.header.end:
            raise InputError(
                f"{self.path}: {time} is outside the trace, which runs from 0d to "
                f"{format_duration(self.header.end)}"
            )
        return moment

    def _require_whole(self) -> None:
        if len(self) != self.header.events:
            raise InputError(
                f"{self.path}: altered since the run: it has {len(self):,} events, "
                f"and the run wrote {self.header.events:,}"
            )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except PermissionError as error:
            raise InputError(f"{self.path}: {error.strerror}") from None
        except (
            OSError, ValueError, LookupError, TypeError, zlib.error, pa.ArrowException,
            nx.NetworkXError,
        ) as error:  # fmt: skip
            cause = str(error).partition("\n")[0]
            raise InputError(f"{self.path}: the trace is truncated or damaged ({cause})") from None


def load(path: str | Path) -> Trace:
    """Open a trace. Its events are read only when they are asked for."""
    return Trace(path)


def _milliseconds(time: Time) -> int:
    return parse_duration(time) if isinstance(time, str) else int(time)
