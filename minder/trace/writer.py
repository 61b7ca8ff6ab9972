"""Streams batches of events to a Parquet file."""

import json
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from minder.trace.checkpoints import Checkpoint
from minder.trace.destination import Destination
from minder.trace.schema import CHECKPOINTS_KEY, COUNTERS, HEADER_KEY, LABELS, SCHEMA, Header
from minder.trace.state import State

CHECKPOINT_EVENTS = 250_000
# A large graph is costly to save, so it is saved less often.
_EVENTS_PER_SUBSTATE = 300


class TraceWriter:
    """Each batch is one row group, encoded on a second thread while the run goes on."""

    def __init__(self, destination: Destination, states: Callable[[], dict[str, State]]) -> None:
        self._destination = destination
        self._states = states
        self._parquet = pq.ParquetWriter(
            destination.file,
            SCHEMA,
            compression="zstd",
            store_schema=False,
            use_dictionary=list(LABELS),
            column_encoding=dict.fromkeys(COUNTERS, "DELTA_BINARY_PACKED"),
            write_statistics=["id", "time"],
            write_page_checksum=True,
            write_batch_size=1 << 14,
        )
        self._thread = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._events = 0
        self._checkpoints: list[Checkpoint] = []
        self._until_checkpoint = CHECKPOINT_EVENTS

    def write(self, batch: pa.RecordBatch) -> None:
        """The live states must be just what the events so far add up to."""
        self._wait()
        self._writing = self._thread.submit(self._parquet.write_batch, batch, len(batch))
        self._events += len(batch)
        self._until_checkpoint -= len(batch)
        if self._until_checkpoint <= 0:
            states = self._states()
            self._checkpoints.append(Checkpoint.of(self._events, batch["time"][-1].as_py(), states))
            substates = sum(len(state.graph) for state in states.values())
            self._until_checkpoint = max(CHECKPOINT_EVENTS, _EVENTS_PER_SUBSTATE * substates)

    def close(self, header: Header) -> Path:
        """An unfinished trace keeps its partial name."""
        self._wait()
        self._thread.shutdown()
        try:
            self._parquet.add_key_value_metadata(
                {
                    HEADER_KEY: header.model_dump_json(),
                    CHECKPOINTS_KEY: json.dumps(self._checkpoints),
                }
            )
            self._parquet.close()
            self._destination.file.close()
            return self._destination.commit() if header.finished else self._destination.partial
        except OSError as error:
            raise self._abandon(error) from None

    def _wait(self) -> None:
        try:
            if self._writing is not None:
                self._writing.result()
        except OSError as error:
            raise self._abandon(error) from None

    def _abandon(self, error: OSError) -> Exception:
        self._thread.shutdown()
        whole = self._destination.file.closed
        with suppress(OSError):
            self._parquet.close()
        with suppress(OSError):
            self._destination.file.close()
        self._parquet.is_open = False
        if not whole:
            # Without its footer nothing can read it, and it may be what fills the disk.
            self._destination.partial.unlink(missing_ok=True)
        return self._destination.failure(error)
