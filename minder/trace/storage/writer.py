"""Streams batches of events to a Parquet file."""

import json
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from minder.trace.columns import Rows
from minder.trace.replay.checkpoints import Checkpoint, pack
from minder.trace.replay.running_totals import History
from minder.trace.replay.state import State
from minder.trace.storage.destination import Destination
from minder.trace.storage.encoding import PORTABLE
from minder.trace.storage.schema import (
    CHECKPOINTS_KEY,
    HEADER_KEY,
    LABELS,
    LEARNT_KEY,
    SCHEMA,
    Header,
)

CHECKPOINT_EVENTS = 250_000
# A large graph is costly to save, so it is saved less often.
_EVENTS_PER_SUBSTATE = 100
_EVENTS_PER_BELIEF = 20
# Every reader loads the whole footer, and some refuse a very large one.
FOOTER_BYTES = 30_000_000
_BUFFER_BYTES = 1 << 21


class TraceWriter:
    """Each batch is one row group, encoded on a second thread while the run goes on."""

    def __init__(self, destination: Destination, states: Callable[[], dict[str, State]]) -> None:
        self._destination = destination
        self._states = states
        # Each write to a Python file makes the encoding thread wait its turn behind the run.
        self._sink = pa.output_stream(destination.file, None, _BUFFER_BYTES)
        self._parquet = pq.ParquetWriter(
            self._sink,
            SCHEMA,
            store_schema=False,
            use_dictionary=list(LABELS),
            write_statistics=["id", "time"],
            write_batch_size=1 << 14,
            **PORTABLE,
        )
        self._thread = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._events = 0
        self._checked = 0
        """How many events the last checkpoint sums up."""
        self._histories: dict[str, History] = defaultdict(History)
        self._saved: list[tuple[Checkpoint, str]] = []
        self._thinning = 1
        self._beliefs = 0
        """How many the last checkpoint holds. They outlast their topics."""

    def write(self, rows: Rows, checkpoint: bool = True) -> None:
        """For a `checkpoint`, the live states must be just what the events so far add up to."""
        batch = rows.batch
        self._wait()
        try:
            self._writing = self._thread.submit(self._parquet.write_batch, batch, len(batch))
        except RuntimeError:
            # Python is exiting, and gives a thread no more work.
            self._parquet.write_batch(batch, len(batch))
        for agent in (agents := batch["agent"].dictionary.to_pylist()):
            own = rows.of(agent, agents)
            self._histories[agent].fold(own, own.present("agent"))
        self._events += len(batch)
        substates = sum(len(history.births) for history in self._histories.values())
        spacing = max(
            CHECKPOINT_EVENTS, _EVENTS_PER_SUBSTATE * substates + _EVENTS_PER_BELIEF * self._beliefs
        )
        if checkpoint and self._events - self._checked >= spacing * self._thinning:
            self._save(batch["time"][-1].as_py())

    def _save(self, time: int) -> None:
        self._checked = self._events
        states = self._states()
        self._beliefs = sum(len(state.beliefs) for state in states.values())
        checkpoint = Checkpoint.of(self._events, time, states)
        self._saved.append((checkpoint, pack(self._histories)))
        if sum(len(c.packed) + len(history) for c, history in self._saved) > FOOTER_BYTES:
            self._saved, self._thinning = self._saved[1::2], self._thinning * 2

    def close(self, header: Header, learnt: str | None = None, named: bool = False) -> Path:
        """An unfinished trace keeps its partial name, unless it is to be `named` regardless."""
        self._wait()
        self._thread.shutdown()
        kept = {} if learnt is None else {LEARNT_KEY: learnt if len(learnt) <= FOOTER_BYTES else ""}
        try:
            self._parquet.add_key_value_metadata(
                {
                    HEADER_KEY: header.model_dump_json(),
                    CHECKPOINTS_KEY: json.dumps([checkpoint for checkpoint, _ in self._saved]),
                    **{checkpoint.history_key: history for checkpoint, history in self._saved},
                    **kept,
                }
            )
            self._parquet.close()
            self._sink.close()
        except OSError as error:
            raise self._abandon(error) from None
        try:
            if header.finished or named:
                return self._destination.commit()
            return self._destination.partial
        except OSError as error:
            raise self._destination.failure(error) from None

    def _wait(self) -> None:
        try:
            if self._writing is not None:
                self._writing.result()
        except OSError as error:
            raise self._abandon(error) from None

    def _abandon(self, error: OSError) -> Exception:
        self._thread.shutdown()
        for layer in (self._parquet, self._sink, self._destination.file):
            with suppress(OSError):
                layer.close()
        self._parquet.is_open = False
        # Without its footer nothing can read it, and it may be what fills the disk.
        self._destination.partial.unlink(missing_ok=True)
        return self._destination.failure(error)
