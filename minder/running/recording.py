"""Keeps the trace of a run that goes on by fits and starts."""

import pyarrow as pa

from minder.running.runner import Runner
from minder.trace.columns import Rows
from minder.trace.storage.batching import BATCH_EVENTS
from minder.trace.storage.destination import Destination
from minder.trace.storage.schema import Feed, Header
from minder.trace.storage.writer import TraceWriter

_MOST_PIECES = 256


class Recording:
    """Each pause ends a batch. They are joined, since a file is the slower for each it holds."""

    def __init__(self, destination: Destination, header: Header, runner: Runner) -> None:
        self._destination, self._header, self._runner = destination, header, runner
        self._writer = TraceWriter(destination, runner.states)
        self._pieces: list[pa.RecordBatch] = []
        self._held = self._events = 0
        self.fed: list[Feed] = []
        self.complete = -1
        """The last millisecond whose events have all been added."""

    def add(self, batch: pa.RecordBatch) -> None:
        """The live state must be just what the events so far add up to."""
        self._pieces.append(batch)
        self._held += len(batch)
        if self._held >= BATCH_EVENTS:
            self._write(checkpoint=True)
        elif len(self._pieces) >= _MOST_PIECES:
            self._pieces = [self._joined()]

    def _joined(self) -> pa.RecordBatch:
        (batch,) = pa.Table.from_batches(self._pieces).combine_chunks().to_batches()
        return batch

    def _write(self, checkpoint: bool) -> None:
        self._writer.write(Rows(self._joined()), checkpoint)
        self._pieces, self._held, self._events = [], 0, self._events + self._held

    def close(self) -> None:
        """One that stopped early takes its name all the same, since that may have been the plan."""
        if self._pieces:
            self._write(checkpoint=False)
        finished = self.complete == self._header.duration
        ending = {"finished": finished, "end": max(0, self.complete), "events": self._events}
        learnt = self._runner.learnt() if finished else None
        header = self._header.model_copy(update=ending | {"fed": self.fed})
        self._writer.close(header, learnt.packed() if learnt else None, named=True)
