"""Named measures. Each is defined once, and tallied batch by batch in a run or from a trace."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from minder.core.repertoire import SELF
from minder.spec.errors import InputError, unknown
from minder.spec.units import DAY
from minder.trace.columns import Rows


@dataclass(frozen=True)
class Measure:
    meaning: str
    kind: str
    reduce: Literal["rate", "mean", "flow"] = "rate"
    details: tuple[str, ...] = ()
    column: str = "value"
    whole_mind: bool = False
    """Its events are about no figure in particular."""


MEASURES = {
    "generated": Measure("Motivators generated", "generate"),
    "surfacings": Measure("Motivators that pass the filter", "surface"),
    "intrusions": Measure(
        "Surfacings that interrupt other work or return after rejection",
        "surface",
        details=("interrupts", "returns"),
    ),
    "rejections": Measure("Motivators that management declines", "reject"),
    "satisfactions": Measure("Motivators satisfied", "satisfy"),
    "failures": Measure("Plans that are tried and fail", "fail"),
    "lapses": Measure("Motivators that run out of time", "lapse"),
    "habits": Measure("Motivators acted on without attention", "habit"),
    "goals": Measure(
        "Everyday goals reached: satisfied concerns that are about no figure",
        "satisfy",
        details=("everyday",),
        whole_mind=True,
    ),
    "goal_delay": Measure(
        "Hours from the generation of an everyday goal to its satisfaction",
        "satisfy",
        "mean",
        details=("everyday",),
        whole_mind=True,
    ),
    "cue_flow": Measure("CUE entering the economy, less CUE leaving it", "transfer", "flow"),
    "valence": Measure("Tone of valency, in CUE a day", "valence", "mean", whole_mind=True),
    "intensity": Measure(
        "Intensity of valency, in CUE a day", "valence", "mean", column="intensity", whole_mind=True
    ),
    "threshold": Measure("Settings of the threshold", "threshold", "mean", whole_mind=True),
    "perturbances": Measure("Onsets of perturbance", "perturbance"),
    "perturbant_valence": Measure("Valence at the onset of perturbance", "perturbance", "mean"),
    "overloads": Measure("Onsets of overload", "overload", whole_mind=True),
    "suppressions": Measure("Attempts at suppression", "suppress"),
    "second_order": Measure(
        "Second-order motivators prompted", "strategy", details=("norm", "last-resort")
    ),
    "last_resorts": Measure(
        "Turns to the plan of last resort", "strategy", details=("last-resort",)
    ),
    "acceptances": Measure("Substates that take in news", "accept"),
}


class Query(NamedTuple):
    measure: str
    about: str | None
    window: tuple[int, int]
    """Includes its start and not its end."""
    subject: str | None = None
    """A declared name. Its copies for each figure, and those that discovery breeds, count too."""


def query_for(
    measure: str,
    about: str | None,
    window: tuple[int, int],
    subject: str | None,
    figures: Iterable[str],
) -> Query:
    """A query that is known to make sense."""
    if measure not in MEASURES:
        raise InputError(unknown("measure", measure, MEASURES))
    if about is not None and about not in (*figures, SELF):
        raise InputError(unknown("figure", about, figures))
    if about is not None and MEASURES[measure].whole_mind:
        raise InputError(f"{measure!r} is a measure of the whole mind; leave out `about`")
    if window[1] <= window[0]:
        raise InputError("a window must end after it starts")
    return Query(measure, about, window, subject)


class Tally:
    def __init__(self, queries: Iterable[Query], units_per_cue: int) -> None:
        self._units_per_cue = units_per_cue
        self._counts = dict.fromkeys(queries, 0)
        self._totals: dict[Query, float] = dict.fromkeys(self._counts, 0)

    def add(self, rows: Rows) -> None:
        times = rows.numbers("time")
        first, last = times[0], times[-1]
        for query in self._counts:
            start, end = query.window
            if start <= last and end > first:
                self._add(rows, query, slice(*times.searchsorted(query.window)))

    def _add(self, rows: Rows, query: Query, span: slice) -> None:
        measure = MEASURES[query.measure]
        mask = rows.among("kind", measure.kind)[span]
        if measure.details:
            mask = mask & rows.among("detail", *measure.details)[span]
        if query.about is not None:
            mask = mask & rows.among("about", query.about)[span]
        if query.subject is not None:
            copies = [rows.starting("subject", query.subject + mark) for mark in ":/"]
            mask = mask & (rows.among("subject", query.subject) | copies[0] | copies[1])[span]
        self._counts[query] += int(np.count_nonzero(mask))
        if measure.reduce == "mean":
            self._totals[query] += float(rows.numbers(measure.column)[span][mask].sum())
        elif measure.reduce == "flow":
            amounts = rows.numbers("amount")[span]
            self._totals[query] += int(amounts[mask & rows.starting("source", "@")[span]].sum())
            self._totals[query] -= int(amounts[mask & rows.starting("target", "@")[span]].sum())

    def result(self, query: Query) -> float | None:
        count, total = self._counts[query], self._totals[query]
        days = (query.window[1] - query.window[0]) / DAY
        match MEASURES[query.measure].reduce:
            case "rate":
                return count / days
            case "flow":
                return total / self._units_per_cue / days
            case "mean":
                return total / count if count else None
