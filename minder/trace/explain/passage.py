"""A motivator at the filter."""

from dataclasses import dataclass
from typing import NamedTuple

from minder.trace.columns import Event
from minder.trace.explain.waiting import Wait


class Judgement(NamedTuple):
    """A `judge` event. Until the next, each answer differed from the mind's threshold as it did."""

    event: int
    time: int
    threshold: float | None
    """None if the motivator was barred."""
    level: float
    """The mind's threshold at that time."""


@dataclass(frozen=True)
class Passage:
    """A motivator at the filter: as it surfaced, or else when it stopped waiting."""

    surfaced: bool
    event: Event | None
    """What ended the wait. None if the trace ends first."""
    filtered: bool
    """False if the filter was switched off."""
    threshold: float | None
    """The mind's or, if it surfaced, the one that it met."""
    threshold_event: Event | None
    threshold_terms: dict[str, float]
    """They add up to `threshold`. What a filter asked beyond the mind's own is "filter"."""
    held: list[str]
    """What management had in hand."""
    wait: Wait | None
    """None for a habit, and for a motivator that comes back after postponement."""
    judgement: Judgement | None = None
    """The filter's last recorded answer, if any differed from the mind's threshold."""
    died: bool = False
    """Whether it was still waiting when its mind's life ended."""
