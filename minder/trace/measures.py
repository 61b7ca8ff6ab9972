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
    reduce: Literal["rate", "mean", "level", "flow"] = "rate"
    details: tuple[str, ...] = ()
    column: str = "value"
    whole_mind: bool = False
    """Its events are about no figure in particular."""

    def misfit(self, about: str | None, subject: str | None) -> str | None:
        """Which of these two, if either, could never match any of its events."""
        if about is not None and self.whole_mind:
            return "about"
        return "subject" if subject is not None and self.whole_mind and not self.details else None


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
    "valence": Measure("Tone of valency, in CUE a day", "valence", "level", whole_mind=True),
    "intensity": Measure(
        "Intensity of valency, in CUE a day",
        "valence",
        "level",
        column="intensity",
        whole_mind=True,
    ),
    "threshold": Measure("The threshold of the filter", "threshold", "level", whole_mind=True),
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
    motives: Iterable[str],
) -> Query:
    """A query that is known to make sense."""
    if measure not in MEASURES:
        raise InputError(unknown("measure", measure, MEASURES))
    if about is not None and about not in (*figures, SELF):
        raise InputError(unknown("figure", about, figures))
    if subject is not None and subject not in motives:
        raise InputError(unknown("motive", subject, motives))
    if misfit := MEASURES[measure].misfit(about, subject):
        raise InputError(f"{measure!r} is a measure of the whole mind; leave out `{misfit}`")
    if window[1] <= window[0]:
        raise InputError("a window must end after it starts")
    return Query(measure, about, window, subject)


class Tally:
    def __init__(self, queries: Iterable[Query], units_per_cue: int, has_currency: bool) -> None:
        self._has_currency = has_currency
        self._units_per_cue = units_per_cue
        # Events counted or, for a level, the milliseconds for which it was known.
        self._counts = dict.fromkeys(queries, 0)
        self._totals: dict[Query, float] = dict.fromkeys(self._counts, 0)
        self._levels: dict[str, list[Query]] = {}
        self._others: list[Query] = []
        for query in self._counts:
            level = MEASURES[query.measure].reduce == "level"
            (self._levels.setdefault(query.measure, []) if level else self._others).append(query)
        self._last: dict[str, tuple[int, float]] = {}

    def add(self, rows: Rows) -> None:
        times = rows.numbers("time")
        first, last = int(times[0]), int(times[-1])
        for query in self._others:
            start, end = query.window
            if start <= last and end > first:
                self._add(rows, query, slice(*times.searchsorted(query.window)))
        for name, queries in self._levels.items():
            self._integrate(rows, name, queries)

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
        if measure.reduce == "mean":
            mask = mask & rows.present(measure.column)[span]
            self._totals[query] += float(rows.numbers(measure.column)[span][mask].sum())
        elif measure.reduce == "flow":
            amounts = rows.numbers("amount")[span]
            self._totals[query] += int(amounts[mask & rows.starting("source", "@")[span]].sum())
            self._totals[query] -= int(amounts[mask & rows.starting("target", "@")[span]].sum())
        self._counts[query] += int(np.count_nonzero(mask))

    def _integrate(self, rows: Rows, name: str, queries: list[Query]) -> None:
        """Each value holds until the next."""
        mask = rows.among("kind", MEASURES[name].kind)
        times, values = rows.numbers("time")[mask], rows.numbers(MEASURES[name].column)[mask]
        if name in self._last:
            times, values = (
                np.append(self._last[name][0], times),
                np.append(self._last[name][1], values),
            )
        if not len(times):
            return
        first, last = int(times[0]), int(times[-1])
        self._last[name] = last, float(values[-1])
        for query in queries:
            start, end = query.window
            if start < last and end > first:
                spans = np.diff(times.clip(start, end))
                self._counts[query] += int(spans.sum())
                self._totals[query] += float((spans * values[:-1]).sum())

    def result(self, query: Query) -> float | None:
        count, total = self._counts[query], self._totals[query]
        start, end = query.window
        match MEASURES[query.measure].reduce:
            case "rate":
                return count / ((end - start) / DAY)
            case "flow":
                flow = total / self._units_per_cue / ((end - start) / DAY)
                return flow if self._has_currency else None
            case "level" if query.measure in self._last:
                time, value = self._last[query.measure]
                rest = max(0, end - max(start, time))
                count, total = count + rest, total + rest * value
        return total / count if count else None
