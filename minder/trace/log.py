"""Collects events as packed rows, and hands them on as Arrow batches."""

from math import nan
from struct import Struct
from typing import Any

import numpy as np
import pyarrow as pa
from simpy import Environment

from minder.core.events import NO_EVENT, Kind
from minder.trace.schema import LABELS, SCHEMA

# All of an event's text is one code into a table of labels, so a row packs into 48 bytes.
_ROW = np.dtype(
    [
        ("time", "i8"),
        ("code", "i8"),
        ("cause", "i8"),
        ("whole", "i8"),
        ("value", "f8"),
        ("rate", "f8"),
    ]
)
_pack = Struct("=qqqqdd").pack


class EventLog:
    def __init__(self, env: Environment) -> None:
        self.env = env
        self.rows: list[bytes] = []
        self.drained = 0
        self._words: dict[str, dict[str, int]] = {column: {} for column in LABELS}
        self._vocabulary = {column: pa.array([], pa.string()) for column in LABELS}
        self._labels = np.empty((len(LABELS), 0), np.int32)
        self._new_labels: list[list[int]] = []

    def __len__(self) -> int:
        return self.drained + len(self.rows)

    def recorder(self, agent: str | None, layer: str) -> "LayerRecorder":
        return LayerRecorder(self, agent, layer)

    def code(self, **labels: str | None) -> int:
        """A new code for this combination of labels."""
        self._new_labels.append(
            [
                -1 if (word := labels.get(column)) is None else words.setdefault(word, len(words))
                for column, words in self._words.items()
            ]
        )
        return int(self._labels.shape[1]) + len(self._new_labels) - 1

    def drain(self) -> pa.RecordBatch:
        """The events since the last call."""
        rows = np.frombuffer(b"".join(self.rows), _ROW)
        first = self.drained
        self.drained += len(rows)
        self.rows.clear()
        self._take_in_new_labels()

        labels = dict(zip(LABELS, self._labels.take(rows["code"], axis=1), strict=True))
        kinds = self._words["kind"]
        transfer = labels["kind"] == kinds.get("transfer", -1)
        valence = labels["kind"] == kinds.get("valence", -1)
        cause, whole, value, rate = (
            np.ascontiguousarray(rows[field]) for field in ("cause", "whole", "value", "rate")
        )
        columns = {
            "id": pa.array(np.arange(first, self.drained, dtype=np.int64)),
            "time": pa.array(np.ascontiguousarray(rows["time"])),
            "cause": _where(cause, cause != NO_EVENT),
            "value": _where(value, ~np.isnan(value)),
            "amount": _where(whole, transfer),
            "motivator": _where(whole, ~transfer & (whole != NO_EVENT)),
            "urgency": _where(rate, ~valence & ~np.isnan(rate)),
            "intensity": _where(rate, valence),
        }
        for column, indices in labels.items():
            columns[column] = pa.DictionaryArray.from_arrays(
                _where(indices, indices >= 0), self._vocabulary[column], safe=False
            )
        unused = pa.nulls(len(rows), pa.float64())
        return pa.record_batch([columns.get(name, unused) for name in SCHEMA.names], schema=SCHEMA)

    def _take_in_new_labels(self) -> None:
        if self._new_labels:
            self._labels = np.hstack([self._labels, np.array(self._new_labels, np.int32).T])
            self._new_labels.clear()
            for column, words in self._words.items():
                if len(words) > len(self._vocabulary[column]):
                    self._vocabulary[column] = pa.array(list(words), pa.string())


def _where(values: np.ndarray, valid: np.ndarray) -> pa.Array:
    """The values, null where not valid, without a copy."""
    buffers = [pa.py_buffer(np.packbits(valid, bitorder="little")), pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


class LayerRecorder:
    """The Recorder protocol, for one layer of one agent."""

    __slots__ = ("_codes", "_env", "_log", "_owner", "_rows")

    def __init__(self, log: EventLog, agent: str | None, layer: str) -> None:
        self._log = log
        self._env: Any = log.env
        self._rows = log.rows
        self._owner = {"agent": agent, "layer": layer}
        self._codes: dict[tuple[str | None, ...], int] = {}

    def event(
        self,
        kind: Kind,
        subject: str | None,
        about: str | None,
        cause: int,
        value: float = nan,
        motivator: int = NO_EVENT,
        detail: str | None = None,
        rate: float = nan,
    ) -> int:
        try:
            code = self._codes[kind, subject, about, detail]
        except KeyError:
            code = self._codes[kind, subject, about, detail] = self._log.code(
                **self._owner, kind=kind, subject=subject, about=about, detail=detail
            )
        rows = self._rows
        event = self._log.drained + len(rows)
        # A motivator goes by the id of the event that generates it.
        whole = event if kind == "generate" else motivator
        rows.append(_pack(self._env.now, code, cause, whole, value, rate))
        return event

    def transfer(
        self, source: str, target: str, amount: int, about: str | None, purpose: str, cause: int
    ) -> int:
        try:
            code = self._codes["transfer", source, target, about, purpose]
        except KeyError:
            code = self._codes["transfer", source, target, about, purpose] = self._log.code(
                **self._owner,
                kind="transfer",
                subject=source if target.startswith("@") else target,
                about=about,
                source=source,
                target=target,
                detail=purpose,
            )
        rows = self._rows
        event = self._log.drained + len(rows)
        rows.append(_pack(self._env.now, code, cause, amount, nan, nan))
        return event

    def relation(
        self,
        kind: Kind,
        subject: str,
        other: str | None,
        about: str | None,
        detail: str,
        cause: int,
    ) -> int:
        key = (kind, subject, other, about, detail)
        if key not in self._codes:
            self._codes[key] = self._log.code(
                **self._owner, kind=kind, subject=subject, other=other, about=about, detail=detail
            )
        self._rows.append(_pack(self._env.now, self._codes[key], cause, NO_EVENT, nan, nan))
        return len(self._log) - 1
