"""What a figure or a page of a life must know before it is laid out."""

from collections import Counter
from typing import NamedTuple

from minder.core.repertoire import SELF
from minder.trace.columns import Rows
from minder.trace.reader import Trace
from minder.trace.summary import notable_topics

_NOTABLE_SHARE = 0.1
"""Of all surfacings."""


class Highlights(NamedTuple):
    turns: list[int]
    """The times of the script's turns, and of the losses that the events show."""
    topics: list[str]
    """Those that deserve a colour, the weightiest first."""
    busy: bool
    """Whether more goes on, apart from those, than everyday concerns."""


def highlights_of(trace: Trace) -> Highlights:
    trace.require_whole()
    header = trace.header
    surfacings: Counter[str | None] = Counter()
    met: set[str] = set()
    with trace.reading():
        notable = notable_topics.NotableTopics(header)
        for batch in trace.batches(columns=notable_topics.COLUMNS):
            notable.add(rows := Rows(batch).of(header.agents[0], header.agents))
            surfacings.update(a for (a,) in rows.records(rows.among("kind", "surface"), "about"))
            met.update(rows.distinct(rows.among("kind", "meet"), "about"))
    declared, least = set(header.others_known), _NOTABLE_SHARE * surfacings.total()
    frequent = [t for t, count in surfacings.most_common() if count >= least and t in met]
    topics = [
        *(who for _, _, who in header.landmarks if who in declared),
        *(turn.topic for turn in sorted(notable.turns, key=lambda turn: -turn.size)),
        # In a world with a crowd of figures that are all alike, the first few are nobody special.
        *([] if header.crowded else header.others_known),
        *(topic for topic in frequent if topic not in (None, SELF, *declared)),
        *notable.followed,
    ]
    turns = [time for time, _, _ in notable.landmarks]
    busy = bool(header.own_measures) or notable.meetings > 0
    return Highlights(turns, list(dict.fromkeys(map(str, topics))), busy)
