"""What each of a study's values can be, so that no interval reaches beyond it."""

import math

from minder.studies.design.numbered_runs import Design
from minder.studies.statistics import UNLIMITED, Interval
from minder.trace.measures.definitions import Measure

_NOT_NEGATIVE = (0.0, math.inf)


def of_measure(design: Design, name: str) -> Interval:
    """Of a named measure, in whichever of the study's scenarios have it."""
    known = (life.spec.scope().measures.get(name) for life in design.scenarios)
    limits = [limits_of(measure) for measure in filter(None, known)] or [limits_of(None)]
    return min(low for low, _ in limits), max(high for _, high in limits)


def limits_of(measure: Measure | None) -> tuple[float, float]:
    """The least and the most that it can be. One that is not known has no limits."""
    if measure is None:
        return -math.inf, math.inf
    floor = 0.0 if measure.reduce in ("rate", "count", "deficit") else -math.inf
    return (
        floor if measure.least is None else measure.least,
        math.inf if measure.most is None else measure.most,
    )


def of_column(design: Design, name: str) -> Interval:
    """Of one of the study's measures, classes or answers."""
    if name in design.study.classes:
        return 0.0, 1.0
    if (probe := design.probes.get(name)) is not None:
        own = of_measure(design, probe.measure)
        if probe.minus:
            return of_difference(own, own)
        return of_ratio(own, own) if probe.versus else own
    sampling = design.study.sampling
    if sampling and name in sampling.personal:
        return sampling.personal[name].limits
    for item_name, item in sampling.items.items() if sampling else ():
        if name == f"{item_name}_fluctuation":
            return _NOT_NEGATIVE
        if name == f"{item_name}_mean" and item.low is not None and item.high is not None:
            return item.low, item.high
    return UNLIMITED


def of_difference(first: Interval, second: Interval) -> Interval:
    return first[0] - second[1], first[1] - second[0]


def of_ratio(first: Interval, second: Interval) -> Interval:
    return _NOT_NEGATIVE if first[0] >= 0 and second[0] >= 0 else UNLIMITED


def of_series(design: Design) -> dict[str, list[float | None]]:
    """For JSON, so with None for no limit."""
    return {
        name: [end if math.isfinite(end) else None for end in of_measure(design, chosen.measure)]
        for name, chosen in (design.series.measures or {}).items()
    }
