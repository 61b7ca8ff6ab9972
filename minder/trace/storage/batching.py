"""Hands a journal's events on as Arrow batches."""

from itertools import islice
from math import nan

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from librt.strings import BytesWriter

from minder.core.events import NO_EVENT, Recorder
from minder.core.journal import Journal, numbering
from minder.core.timer import Timeline
from minder.trace.arrays import texts, to_arrow, truths
from minder.trace.storage.schema import SCHEMA

BATCH_EVENTS = 1 << 16

_MOST_NAMES = 20_000
"""Every batch carries all the names so far, until there are more than this."""
_AXES = ("x", "y", "vx", "vy")


class _Texts:
    """Turns the numbers of a numbering back into its texts."""

    def __init__(self, numbers: dict[str, int]) -> None:
        self._numbers = numbers
        self._texts = texts(())

    @property
    def texts(self) -> pa.Array:
        if (known := len(self._texts)) < len(self._numbers):
            self._texts = pa.concat_arrays([self._texts, texts(islice(self._numbers, known, None))])
        return self._texts

    def column(self, codes: np.ndarray, valid: np.ndarray | None = None) -> pa.DictionaryArray:
        indices = to_arrow(codes, codes >= 0 if valid is None else valid & (codes >= 0))
        return pa.DictionaryArray.from_arrays(indices, self.texts, safe=False)


class EventLog:
    def __init__(self, timeline: Timeline) -> None:
        self.drained = 0
        journal = self._journal = Journal(timeline)
        self._kinds, self._names = _Texts(journal.kind.numbers), _Texts(journal.subject.numbers)
        self._abouts, self._details = _Texts(journal.about.numbers), _Texts(journal.detail.numbers)
        self._agents, self._layers = numbering(), numbering()
        self._owners: list[tuple[int, int]] = []

    def __len__(self) -> int:
        return self._journal.timeline.events

    @property
    def pending(self) -> int:
        """How many events the next batch would have."""
        return len(self) - self.drained

    def recorder(self, agent: str | None, layer: str) -> Recorder:
        self._owners.append((-1 if agent is None else self._agents[agent], self._layers[layer]))
        return Recorder(self._journal, len(self._owners) - 1)

    def forget_names(self) -> None:
        """Straight after `drain`. Later batches number their subjects and topics afresh."""
        self._abouts = _Texts(abouts := numbering())
        self._journal.about.renumber(abouts)
        self._names = _Texts(names := numbering())
        self._journal.subject.renumber(names)
        self._journal.other.renumber(names)

    def drain(self) -> pa.RecordBatch:
        """The events since the last call."""
        journal, names, first = self._journal, self._names, self.drained
        self.drained = len(self)
        ids = np.arange(first, self.drained, dtype=np.int64)
        cause, whole = _emptied(journal.cause, "<i8"), _emptied(journal.whole, "<i8")
        value, rate = _emptied(journal.value, "<f8"), _emptied(journal.rate, "<f8")
        kind, owner = _emptied(journal.kind.codes), _emptied(journal.owner).astype(np.intp)
        subject, other = _emptied(journal.subject.codes), _emptied(journal.other.codes)
        transfer, valence, generate, link, substate = (
            kind == journal.kind.numbers[name]
            for name in ("transfer", "valence", "generate", "link", "substate")
        )
        # A motivator goes by the id of the event that generates it.
        motivator = np.where(generate, ids, whole)
        inside = np.append(~truths(pc.starts_with(names.texts, "@")), False)
        # The subject of a transfer is its target, unless that lies outside the economy.
        concerned = subject + (other - subject) * (transfer & inside.take(other))
        agents, layers = np.array(self._owners, np.int32).T
        columns = {
            "id": to_arrow(ids),
            "time": to_arrow(_emptied(journal.time, "<i8")),
            "agent": _Texts(self._agents).column(agents.take(owner)),
            "layer": _Texts(self._layers).column(layers.take(owner)),
            "kind": self._kinds.column(kind),
            "subject": names.column(concerned),
            "about": self._abouts.column(_emptied(journal.about.codes)),
            "value": to_arrow(value, ~np.isnan(value)),
            "cause": to_arrow(cause, cause != NO_EVENT),
            "source": names.column(subject, transfer),
            "target": names.column(other, transfer),
            "amount": to_arrow(whole, transfer),
            "motivator": to_arrow(motivator, ~(transfer | link | substate) & (motivator >= 0)),
            "other": names.column(other, ~transfer),
            "detail": self._details.column(_emptied(journal.detail.codes)),
            "urgency": to_arrow(rate, ~valence & ~np.isnan(rate)),
            "intensity": to_arrow(rate, valence & ~np.isnan(rate)),
        }
        if len(motions := _emptied(journal.motions, "<f8").reshape(-1, 5)):
            spread = np.full((4, len(ids)), nan)
            spread[:, motions[:, 0].astype(int) - first] = motions[:, 1:].T
            columns |= {n: to_arrow(v, ~np.isnan(v)) for n, v in zip(_AXES, spread, strict=True)}
        unused = pa.nulls(len(ids), pa.float64())
        if max(len(names.texts), len(self._abouts.texts)) > _MOST_NAMES:
            # A large mind uses its names again and again, so it is allowed more.
            in_use = np.count_nonzero(np.bincount(subject + 1))
            if len(names.texts) + len(self._abouts.texts) > 3 * in_use:
                self.forget_names()
        return pa.record_batch([columns.get(name, unused) for name in SCHEMA.names], schema=SCHEMA)


def _emptied(column: BytesWriter, dtype: str = "<i4") -> np.ndarray:
    values = np.frombuffer(column.getvalue(), dtype)
    column.truncate(0)
    return values
