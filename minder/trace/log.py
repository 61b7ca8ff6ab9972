"""Hands a journal's rows on as Arrow batches."""

from math import nan

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from minder.core.events import NO_EVENT, Recorder
from minder.core.journal import ROW, Journal, numbering
from minder.core.timer import Timeline
from minder.trace.schema import SCHEMA

BATCH_EVENTS = 1 << 16

_ROW = np.dtype(list(ROW))
_AXES = ("x", "y", "vx", "vy")


class _Texts:
    """A numbering as an Arrow array, made again only when it has grown."""

    def __init__(self) -> None:
        self._array = pa.nulls(0, pa.string())

    def of(self, numbers: dict[str, int]) -> pa.Array:
        if len(self._array) < len(numbers):
            self._array = pa.array(list(numbers), pa.string())
        return self._array


class EventLog:
    def __init__(self, timeline: Timeline) -> None:
        self.drained = 0
        self._journal = Journal(timeline)
        self._kinds, self._names = _Texts(), _Texts()
        self._abouts, self._details = _Texts(), _Texts()
        self._agents, self._layers = numbering(), numbering()
        self._owners: list[tuple[int, int]] = []

    def __len__(self) -> int:
        return self._journal.timeline.events

    @property
    def pending(self) -> int:
        """How many events the next batch would have."""
        return len(self) - self.drained

    def recorder(self, agent: str | None, layer: str) -> Recorder:
        self._owners.append((0 if agent is None else self._agents[agent], self._layers[layer]))
        return Recorder(self._journal, len(self._owners) - 1)

    def forget_names(self) -> None:
        """Straight after `drain`, where no batch needs another's subjects."""
        self._journal.names, self._names = numbering(), _Texts()

    def drain(self) -> pa.RecordBatch:
        """The events since the last call."""
        journal, kinds = self._journal, self._journal.kinds
        packed = np.frombuffer(journal.rows.getvalue(), _ROW)
        first = self.drained
        self.drained += len(packed)
        journal.rows.truncate(0)

        row = {name: np.ascontiguousarray(packed[name]) for name in _ROW.names or ()}
        kind, subject, other = row["kind"], row["subject"], row["other"]
        transfer, valence, generate = (
            kind == kinds[name] for name in ("transfer", "valence", "generate")
        )
        single = ~transfer & (kind != kinds["link"]) & (kind != kinds["substate"])
        ids = np.arange(first, self.drained, dtype=np.int64)
        # A motivator goes by the id of the event that generates it.
        motivator = np.where(generate, ids, row["whole"])
        names = self._names.of(journal.names)
        outside = pc.starts_with(names, "@").to_numpy(zero_copy_only=False)
        payee = transfer & ~np.append(False, outside).take(other)
        agents, layers = np.array(self._owners, np.int32).T
        columns = {
            "id": pa.array(ids),
            "time": pa.array(row["time"]),
            "agent": _labels(_Texts().of(self._agents), agents.take(row["owner"])),
            "layer": _labels(_Texts().of(self._layers), layers.take(row["owner"])),
            "kind": _labels(self._kinds.of(kinds), kind),
            "subject": _labels(names, np.where(payee, other, subject)),
            "about": _labels(self._abouts.of(journal.abouts), row["about"]),
            "value": _where(row["value"], single & ~np.isnan(row["value"])),
            "cause": _where(row["cause"], row["cause"] != NO_EVENT),
            "source": _labels(names, subject * transfer),
            "target": _labels(names, other * transfer),
            "amount": _where(row["whole"], transfer),
            "motivator": _where(motivator, single & (motivator != NO_EVENT)),
            "other": _labels(names, other * ~transfer),
            "detail": _labels(self._details.of(journal.details), row["detail"]),
            "urgency": _where(row["rate"], single & ~valence & ~np.isnan(row["rate"])),
            "intensity": _where(row["rate"], valence),
        }
        if journal.motions:
            motions, spread = np.array(journal.motions), np.full((4, len(packed)), nan)
            spread[:, motions[:, 0].astype(int) - first] = motions[:, 1:].T
            columns |= {n: _where(v, ~np.isnan(v)) for n, v in zip(_AXES, spread, strict=True)}
            journal.motions.clear()
        unused = pa.nulls(len(packed), pa.float64())
        return pa.record_batch([columns.get(name, unused) for name in SCHEMA.names], schema=SCHEMA)


def _where(values: np.ndarray, valid: np.ndarray) -> pa.Array:
    """The values, null where not valid, without a copy."""
    buffers = [pa.py_buffer(np.packbits(valid, bitorder="little")), pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _labels(texts: pa.Array, numbers: np.ndarray) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(_where(numbers - 1, numbers > 0), texts, safe=False)
