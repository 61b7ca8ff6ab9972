"""Measures two lives over the same stretch of time."""

from collections.abc import Iterable, Sequence

from minder.spec.units import Ticks
from minder.trace.reader import Trace

COMPARED = ("surfacings", "intrusions", "goals", "cue_flow", "valence", "perturbances")


def measured_since(
    traces: Iterable[Trace],
    start: int,
    end: int,
    measures: Sequence[str] = COMPARED,
    about: str | None = None,
) -> dict[str, list[float | None]]:
    """By measure, its value in each."""
    whole, first, last = map(Ticks, (end - start, start, end))
    tables = [t.series(whole, measures, about=about, start=first, until=last) for t in traces]
    return {name: [table[name][0].as_py() for table in tables] for name in measures}
