"""Chooses the windows of a trace that a page holds event by event, and packs their events."""

import base64
import gzip
import json
from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from minder.trace.columns import Event, Rows
from minder.trace.explain.causes import EventDescriber
from minder.trace.explain.explanation_text import purpose_in_words
from minder.trace.explain.judgements import last_judgements
from minder.trace.explain.lookup import Lookup
from minder.trace.explain.playhead import Playhead
from minder.trace.explain.regime import regime_at
from minder.trace.reader import Trace
from minder.trace.storage.schema import SCHEMA
from minder.view.overview import own_rows

Window = tuple[int, int]
"""It includes both its ends."""

MOST_WINDOWS = 3
_WORDS = ("kind", "subject", "about", "source", "target", "other", "detail")
_FLOATS = ("value", "urgency", "intensity", "x", "y", "vx", "vy")
# They are many, and are never a motivator's cause.
_UNTOLD = ("transfer", "valence", "move")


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
    """What the page needs to replay a window: a description, and the columns that it names."""
    agent, lookup = trace.agent(None), Lookup(trace)
    first = trace.count_before(window[0])
    head = Playhead(trace, agent).seek(first)
    state, history = head.state, head.history
    words: dict[str | None, int] = {None: 0}
    parts: dict[str, list[np.ndarray]] = {}
    sentences = _Sentences(trace, words)
    earlier: set[int] = set()
    before: dict[int, Event] = {}
    books = {name: [entry[:3] for entry in history.entries(name)] for name in state.graph}
    purposes = {purpose for entries in books.values() for purpose, _, _ in entries}
    asks = regime_at(trace.header, window[0]).asks
    with trace.reading():
        judged = last_judgements(trace, agent, state.motivators if asks else (), first)
        # The empty batch gives every column its place, even in a window with no events.
        for batch in chain([pa.RecordBatch.from_pylist([], SCHEMA)], trace.batches(*window)):
            rows = own_rows(trace, batch)
            for name, column in (_columns(rows, words) | {"text": sentences.codes(rows)}).items():
                parts.setdefault(name, []).append(column)
            causes = rows.numbers("cause")[rows.present("cause") & ~rows.among("kind", *_UNTOLD)]
            earlier.update(causes[causes < first].tolist())
            if rows.batch is not batch:
                # What another mind did is no part of this page, but may be a cause in it.
                theirs = Rows(batch)
                wanted = np.isin(theirs.numbers("id"), np.setdiff1d(causes, rows.numbers("id")))
                before |= {e["id"]: e | {"cause": None} for e in theirs.events(wanted)}
            paid = batch["detail"].filter(Rows(batch).among("kind", "transfer"))
            purposes.update(pc.unique(paid).drop_null().to_pylist())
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
        "state": state.to_dict(),
        "terms": list(history.threshold_terms.items()),
        "judged": [(id, judgement._asdict()) for id, judgement in judged.items()],
        "entries": list(books.items()),
        "purposes": [
            (purpose, purpose_in_words(purpose, True), purpose_in_words(purpose, False))
            for purpose in sorted(purposes)
        ],
        "earlier": [
            {key: event.get(key) for key in ("id", "time", "cause", "text")}
            for event in map(sentences.told, before.values())
        ],
    }
    return described, [packed(column.tobytes()) for column in columns.values()]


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

    _COLUMNS = ("kind", "subject", "about", "other", "detail", "value")

    def __init__(self, trace: Trace, words: dict[str | None, int]) -> None:
        self.told = EventDescriber(trace)
        self._words = words

    def codes(self, rows: Rows) -> np.ndarray:
        mask, words = ~rows.among("kind", *_UNTOLD), self._words
        records = rows.records(mask, *self._COLUMNS)
        known = dict.fromkeys(records, 0)
        for record in known:
            pairs = zip(self._COLUMNS, record, strict=True)
            text = self.told({key: value for key, value in pairs if value is not None})["text"]
            known[record] = words.setdefault(text, len(words))
        codes = np.zeros(len(mask), np.uint32)
        codes[mask] = [known[record] for record in records]
        return codes
