"""Chooses the windows of a trace that a page holds event by event, and packs their events."""

import base64
import gzip
import json
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from minder.trace.columns import Event, Rows
from minder.trace.explain.causes import EventDescriber
from minder.trace.explain.lookup import Lookup
from minder.trace.reader import Trace
from minder.trace.storage.schema import SCHEMA
from minder.trace.summary.event_sentences import SENTENCES, UNREAD
from minder.view.wording import Wording

Window = tuple[int, int]
"""It includes both its ends."""

MOST_WINDOWS = 3
_WORDS = ("agent", "kind", "subject", "about", "source", "target", "other", "detail")
_FLOATS = ("value", "urgency", "intensity", "x", "y", "vx", "vy")
_UNTOLD = ("transfer", "valence", "move")
UNTOLD = {kind: SENTENCES[kind] for kind in _UNTOLD} | {"unread": UNREAD}
"""These are too many for each to be given its sentence, so the page fills in the template."""


def windows(trace: Trace, anchors: Iterable[int], budget: int) -> list[Window]:
    """The whole trace if it has no more events than that, or else a share around each anchor."""
    end = trace.header.end
    if len(trace) <= budget:
        return [(0, end)]
    chosen = list(dict.fromkeys(time for time in anchors if time <= end))[:MOST_WINDOWS] or [0]
    share, lookup = budget // len(chosen), Lookup(trace)
    found: list[Window] = []
    spent = 0
    for anchor in sorted(chosen):
        # What follows a turn matters more than what comes before it.
        first = max(spent, min(trace.count_before(anchor) - share // 4, len(trace) - share))
        stop = first + share
        start = lookup.event(first - 1)["time"] + 1 if first else 0
        until = min(end, lookup.event(stop)["time"] - 1) if stop < len(trace) else end
        if found and first == spent:
            start = found.pop()[0]
        if start <= until:
            found.append((start, until))
            spent = stop
        if stop >= len(trace):
            break
    return found


def packed(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


def packed_json(value: Any) -> str:
    return packed(json.dumps(value, separators=(",", ":"), allow_nan=False).encode())


def detail(trace: Trace, window: Window) -> tuple[dict[str, Any], list[str]]:
    """A window's rows, of every mind: a description, and the columns that it names."""
    lookup, first = Lookup(trace), trace.count_before(window[0])
    words: dict[str | None, int] = {None: 0}
    parts: dict[str, list[np.ndarray]] = {}
    sentences = _Sentences(trace, words)
    earlier: set[int] = set()
    before: dict[int, Event] = {}
    with trace.reading():
        # The empty batch gives every column its place, even in a window with no events.
        for batch in chain([pa.RecordBatch.from_pylist([], SCHEMA)], trace.batches(*window)):
            rows = Rows(batch)
            for name, column in (_columns(rows, words) | {"text": sentences.codes(rows)}).items():
                parts.setdefault(name, []).append(column)
            causes = rows.numbers("cause")[rows.present("cause")]
            earlier.update(causes[causes < first].tolist())
        for cause in sorted(earlier, reverse=True):
            if cause not in before:
                before |= {event["id"]: event for event in lookup.chain(cause)}
    columns = {name: _narrowed(name, np.concatenate(arrays)) for name, arrays in parts.items()}
    described = {
        "start": window[0],
        "until": window[1],
        "count": len(columns["id"]),
        "columns": [(name, column.dtype.name) for name, column in columns.items()],
        "words": list(words),
        "outside": [outsider(sentences.told(e), sentences.worded) for e in before.values()],
    }
    return described, [packed(column.tobytes()) for column in columns.values()]


def outsider(told: Event, worded: Callable[[str], str]) -> Event:
    """An event from before or after a window, as the page is given it."""
    kept = ("id", "time", "kind", "agent", "subject", "about", "cause", "motivator")
    return {key: told.get(key) for key in kept} | {"text": worded(told["text"])}


def _columns(rows: Rows, words: dict[str | None, int]) -> dict[str, np.ndarray]:
    ids = rows.numbers("id")
    columns = {name: rows.numbers(name) for name in ("id", "time", "amount", *_FLOATS)}
    unread = rows.among("kind", "valence") & ~rows.present("value")
    for name in ("value", "intensity"):
        columns[name] = np.where(unread, np.nan, columns[name])
    for name in ("cause", "motivator"):
        # One more than how far back it lies, with zero for none.
        columns[name] = np.where(rows.present(name), ids - rows.numbers(name) + 1, 0)
    for name in _WORDS:
        dictionary = [*rows.batch[name].dictionary.to_pylist(), None]
        codes = np.array([words.setdefault(word, len(words)) for word in dictionary], np.uint32)
        columns[name] = codes.take(rows.indices(name))
    return columns


def _narrowed(name: str, column: np.ndarray) -> np.ndarray:
    """The smallest type that a browser has an array for. Ids and times become steps."""
    if name in ("id", "time"):
        column = np.diff(column, prepend=0)
    if not column.any():
        return np.zeros(len(column), np.uint8)
    if name in _FLOATS or column.min() < 0 or column.max() >= 2**32:
        return column.astype(np.float64)
    return column.astype(np.min_scalar_type(column.max()))


class _Sentences:
    """Tells each distinct event once."""

    _COLUMNS = ("agent", "kind", "subject", "about", "other", "detail", "value")

    def __init__(self, trace: Trace, words: dict[str | None, int]) -> None:
        self.told, self.worded = EventDescriber(trace), Wording(trace)
        self._words = words

    def codes(self, rows: Rows) -> np.ndarray:
        mask, words = ~rows.among("kind", *_UNTOLD), self._words
        records = rows.records(mask, *self._COLUMNS)
        known = dict.fromkeys(records, 0)
        for record in known:
            pairs = zip(self._COLUMNS, record, strict=True)
            text = self.worded(self.told.sentence({k: v for k, v in pairs if v is not None}))
            known[record] = words.setdefault(text, len(words))
        codes = np.zeros(len(mask), np.uint32)
        codes[mask] = [known[record] for record in records]
        return codes
