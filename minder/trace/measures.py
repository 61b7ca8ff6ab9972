"""Named measures. Each is defined once, and tallied batch by batch in a run or from a trace."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from minder.core.repertoire import SELF
from minder.spec.errors import InputError, unknown
from minder.spec.units import DAY
from minder.trace.columns import Rows
from minder.trace.derived import DERIVATIONS


@dataclass(frozen=True)
class Measure:
    meaning: str
    kind: str
    reduce: Literal["rate", "sum", "mean", "least", "most", "level", "deficit", "flow"] = "rate"
    details: tuple[str, ...] = ()
    column: str = "value"
    whole_mind: bool = False
    """Its events are about no figure in particular."""
    also: tuple[str, ...] = ()
    """Further kinds."""
    without: str | None = None
    """A detail that does not count."""
    prefix: str | None = None
    """What the detail must start with."""
    standard: bool = True
    """Whether runs and studies report it unasked."""

    @property
    def is_level(self) -> bool:
        """Whether each value holds until the next."""
        return self.reduce in ("level", "deficit")

    @property
    def looks_back(self) -> bool:
        """Whether events before its window bear on it."""
        return self.is_level or self.column in DERIVATIONS

    def misfit(self, about: str | None, subject: str | None) -> str | None:
        """Which of these two, if either, could never match any of its events."""
        if about is not None and self.whole_mind:
            return "about"
        return "subject" if subject is not None and self.whole_mind and not self.details else None


_special = partial(Measure, standard=False)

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
    "pain": Measure(
        "How far valence is below zero, in CUE a day. Zero where there is no valence",
        "valence",
        "deficit",
        whole_mind=True,
    ),
    "disbelief": Measure(
        "Motivators and predictions that count on what the mind believes is no longer so",
        "reject",
        details=("denied", "outdated"),
        also=("adopt", "predict"),
    ),
    "yearning": Measure(
        "Surfacings from substates that know their goal is hopeless, wishes included",
        "reject",
        details=("hopeless", "unalterable"),
    ),
    "wishes": _special(
        "Surfacings of a wish that it had gone otherwise", "reject", details=("unalterable",)
    ),
    "thoughts": _special("Surfacings that are not returns", "surface", without="returns"),
    "outdated_plans": _special(
        "Plans adopted, and predictions made, on an outdated assumption",
        "adopt",
        details=("outdated",),
        also=("predict",),
    ),
    "revisions": _special("Attempts to work news into a substate", "revise"),
    "deferrals": _special("Such attempts that meta-management puts off", "defer"),
    "growth": _special("New substates", "substate"),
    "insistence": _special("Insistence on surfacing", "surface", "mean"),
    "importance": _special("Importance on adoption", "adopt", "mean"),
    "decision_delay": _special(
        "Minutes from a surfacing to its adoption or rejection on the same day",
        "adopt",
        "mean",
        column="waited",
        also=("reject",),
    ),
    "perturbed_hours": _special(
        "Hours of perturbance, counted when it ends", "calm", "sum", details=("perturbance",)
    ),
    "last_resort_valence": _special(
        "Valence on turning to the last resort",
        "strategy",
        "most",
        details=("last-resort",),
        column="tone",
    ),
    "last_resort_tries": _special(
        "Strategies tried against a perturbance before the last resort",
        "strategy",
        "least",
        details=("last-resort",),
        column="tried",
    ),
    "innate_reward": _special(
        "What innate reinforcers pay, less what they take", "transfer", "flow", prefix="reinforcer."
    ),
    "learnt_reward": _special("What learnt reinforcers pay", "transfer", "flow", prefix="learnt."),
}
STANDARD = [name for name, measure in MEASURES.items() if measure.standard]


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
            level = MEASURES[query.measure].is_level
            (self._levels.setdefault(query.measure, []) if level else self._others).append(query)
        self._last: dict[str, tuple[int, float]] = {}
        columns = {MEASURES[query.measure].column for query in self._others}
        self._derivations = {name: make() for name, make in DERIVATIONS.items() if name in columns}
        self._derived: dict[str, np.ndarray] = {}

    def add(self, rows: Rows) -> None:
        times = rows.numbers("time")
        first, last = int(times[0]), int(times[-1])
        self._derived = {name: derive(rows) for name, derive in self._derivations.items()}
        for query in self._others:
            start, end = query.window
            if start <= last and end > first:
                self._add(rows, query, slice(*times.searchsorted(query.window)))
        for name, queries in self._levels.items():
            self._integrate(rows, name, queries)

    def _add(self, rows: Rows, query: Query, span: slice) -> None:
        measure = MEASURES[query.measure]
        mask = rows.among("kind", measure.kind, *measure.also)[span]
        if measure.without:
            mask = mask & ~rows.among("detail", measure.without)[span]
        if measure.prefix:
            mask = mask & rows.starting("detail", measure.prefix)[span]
        if measure.details:
            mask = mask & rows.among("detail", *measure.details)[span]
        if query.about is not None:
            mask = mask & rows.among("about", query.about)[span]
        if query.subject is not None:
            copies = [rows.starting("subject", query.subject + mark) for mark in ":/"]
            mask = mask & (rows.among("subject", query.subject) | copies[0] | copies[1])[span]
        if measure.reduce == "flow":
            amounts = rows.numbers("amount")[span]
            self._totals[query] += int(amounts[mask & rows.starting("source", "@")[span]].sum())
            self._totals[query] -= int(amounts[mask & rows.starting("target", "@")[span]].sum())
        elif measure.reduce != "rate":
            values = self._derived.get(measure.column)
            known = rows.present(measure.column) if values is None else ~np.isnan(values)
            mask = mask & known[span]
            values = (rows.numbers(measure.column) if values is None else values)[span][mask]
            if len(values):
                so_far = [self._totals[query]] if self._counts[query] else []
                combine = {"least": np.min, "most": np.max}.get(measure.reduce, np.sum)
                self._totals[query] = float(combine([*so_far, combine(values)]))
        self._counts[query] += int(np.count_nonzero(mask))

    def _integrate(self, rows: Rows, name: str, queries: list[Query]) -> None:
        """Each value holds until the next."""
        mask = rows.among("kind", MEASURES[name].kind)
        times, values = rows.numbers("time")[mask], rows.numbers(MEASURES[name].column)[mask]
        if MEASURES[name].reduce == "deficit":
            values = (-values).clip(min=0)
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
            case "sum":
                return total / ((end - start) / DAY)
            case "least" | "most":
                return total if count else None
            case "flow":
                flow = total / self._units_per_cue / ((end - start) / DAY)
                return flow if self._has_currency else None
            case "level" | "deficit" if query.measure in self._last:
                time, value = self._last[query.measure]
                rest = max(0, end - max(start, time))
                count, total = count + rest, total + rest * value
        if MEASURES[query.measure].reduce == "deficit":
            return total / (end - start)
        return total / count if count else None
