"""All that a figure or a page needs to know of a whole life, from one pass over its trace."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from minder.trace.columns import Rows
from minder.trace.measures.definitions import Query
from minder.trace.measures.presence import Presence
from minder.trace.measures.series import SeriesTally
from minder.trace.reader import Trace
from minder.trace.summary.event_sentences import script_sentence
from minder.trace.summary.run_summary import SummaryBuilder
from minder.trace.summary.turning_points import REPEATS_TOLD
from minder.view.census import Census
from minder.view.palette import Topic

MEASURED = ("surfacings", "intrusions", "goals", "threshold", "valence", "intensity", "cue_flow")
_SAMPLE = 1200


class Mark(NamedTuple):
    """An event of the script, a meeting after the start, or news of a loss."""

    time: int
    label: str
    event: str
    text: str
    routine: bool = False
    """Whether it is one of many repeats."""


class Episode(NamedTuple):
    """A perturbance."""

    start: int
    end: int
    topic: str
    tone: str | None


def own_rows(trace: Trace, batch: pa.RecordBatch) -> Rows:
    """Those of the first agent and of no agent, and every movement."""
    rows = Rows(batch)
    if others := trace.header.agents[1:]:
        return Rows(batch.filter(~rows.among("agent", *others) | rows.among("kind", "move")))
    return rows


class Overview:
    def __init__(
        self, trace: Trace, topics: list[Topic], bins: list[tuple[int, int]], times: Iterable[int]
    ) -> None:
        """The census takes its snapshots at `times`."""
        trace.require_whole()
        header = trace.header
        self.bins = bins
        self.marks: list[Mark] = []
        self.census = Census(times, [*header.figures, *(topic.about for topic in topics)])
        self._episodes: dict[int, Episode] = {}
        self._end = header.end
        declared = [] if header.crowded else header.figures
        self._unmet = {*declared, *(topic.about for topic in topics if not header.crowded)}
        self._sample: list[tuple[float, int, int, float, str | None, str | None]] = []
        self._random = np.random.default_rng(0)

        own = [name for name in header.standard if name in header.own_measures]
        # A page joins bins into longer ones, so those of the night must count.
        scope, blank = header.scope(), Query("surfacings", None, (0, 0), sleep="zero")
        queries = {name: scope.checked(blank._replace(measure=name)) for name in (*MEASURED, *own)}
        abouts = {
            f"about {topic.about}": blank._replace(about=topic.about) for topic in topics[:-1]
        }
        series, builder = (
            SeriesTally(header, queries | abouts, bins),
            SummaryBuilder(header, alone=True),
        )
        presence = Presence(header.agents[0], ())
        with trace.reading():
            for batch in trace.batches():
                if len((rows := own_rows(trace, batch)).batch):
                    for add in (
                        series.add,
                        builder.add,
                        presence.add,
                        self.census.add,
                        self._add,
                    ):
                        add(rows)
            self.census.finish()
        self.marks += [
            Mark(t.time, f"{t.event} of {t.topic}", t.event, t.sentence)
            for t in builder.topics.turns
        ]
        self.marks.sort(key=lambda mark: mark.time)
        repeats = Counter((mark.label, mark.event) for mark in self.marks)
        self.marks = [
            mark._replace(routine=repeats[mark.label, mark.event] > REPEATS_TOLD)
            for mark in self.marks
        ]
        self.died = presence.died
        self.account = builder.account(header)
        values = {name: np.array(column, float) for name, column in series.values().items()}
        self.measures = {name: values[name] for name in MEASURED}
        """By bin, with NaN for no value."""
        self.world = {name: values[name] for name in own}
        """The world's own, likewise."""
        named = [values[name] for name in abouts]
        self.attention = [*named, np.maximum(0, values["surfacings"] - np.nansum(named, axis=0))]
        """Surfacings a day, by topic and bin. NaN before a figure is met, and after death."""

    @property
    def episodes(self) -> list[Episode]:
        return list(self._episodes.values())

    @property
    def surfacings(self) -> list[tuple[int, int, float, str | None, str | None]]:
        """A uniform sample: the id, time, insistence, figure and manner of each."""
        return sorted(drawn[1:] for drawn in self._sample)

    def _add(self, rows: Rows) -> None:
        columns = ("kind", "id", "time", "subject", "about", "detail", "value", "cause")
        notable = rows.among("kind", "script", "meet", "perturbance", "calm")
        for kind, id, time, subject, about, detail, value, cause in rows.records(notable, *columns):
            if kind == "script":
                text = script_sentence(subject, about, detail, value)
                self.marks.append(Mark(time, subject, detail, text))
            elif kind == "meet":
                if time and about in self._unmet:
                    self.marks.append(
                        Mark(time, f"meets {about}", kind, f"The mind meets {about}.")
                    )
                self._unmet.discard(about)
            elif kind == "perturbance":
                self._episodes[id] = Episode(time, self._end, subject, detail)
            elif cause in self._episodes:
                self._episodes[cause] = self._episodes[cause]._replace(end=time)

        # Each draws a lot, and those with the lowest lots so far are kept.
        lots = self._random.random(len(rows.batch))
        bar = self._sample[-1][0] if len(self._sample) == _SAMPLE else 1.0
        drawn = rows.among("kind", "surface") & (lots < bar)
        records = rows.records(drawn, "id", "time", "value", "about", "detail")
        self._sample += [(lot, *record) for lot, record in zip(lots[drawn], records, strict=True)]
        self._sample = sorted(self._sample)[:_SAMPLE]
