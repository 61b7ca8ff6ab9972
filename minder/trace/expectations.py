"""[[expect]] tables, which make a scenario a test of a theory."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from minder.spec.errors import KeyFault
from minder.spec.fields import Duration, Spec, Text
from minder.trace.measures import MEASURES, Query, Tally

Window = Annotated[
    list[Duration],
    Field(min_length=2, max_length=2, json_schema_extra={"unit": "two durations"}),
]

_BOUNDS = {
    "above": operator.gt,
    "at_least": operator.ge,
    "below": operator.lt,
    "at_most": operator.le,
}


@dataclass(frozen=True)
class Verdict:
    name: str
    holds: bool | None
    """None if the run was cut short of the window."""
    measured: float | None
    baseline: float | None
    """The measure in the window that it is compared with."""
    expected: str


class Expectation(Spec):
    """A bound on a measure in a window. With `versus`, bounds are multiples of that window's."""

    name: Text = ""
    """What it claims, in words."""
    measure: Literal[tuple(MEASURES)]  # type: ignore[valid-type]
    """The named measure."""
    about: str | None = None
    """Count only what concerns this figure."""
    subject: str | None = None
    """Count only what comes from this concern, generactivator or norm."""
    window: Window | None = None
    """From and until. Left out, it is the whole run."""
    versus: Window | None = None
    """The window to compare with."""
    above: float | None = None
    """The measure must be greater than this."""
    at_least: float | None = None
    """The measure must be this or greater."""
    below: float | None = None
    """The measure must be less than this."""
    at_most: float | None = None
    """The measure must be this or less."""
    under: Literal["cle", "fixed"] | None = None
    """Apply it only under this theory of value."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self._bounds():
            raise ValueError(f"needs a bound: one of {', '.join(_BOUNDS)}")
        for key, window in (("window", self.window), ("versus", self.versus)):
            if window is not None and window[1] <= window[0]:
                raise KeyFault((key,), "must end after it starts")
        if self.about is not None and MEASURES[self.measure].whole_mind:
            raise KeyFault(("about",), f"{self.measure!r} is a measure of the whole mind")
        return self

    def _bounds(self) -> dict[str, float]:
        return {key: bound for key in _BOUNDS if (bound := getattr(self, key)) is not None}

    def queries(self, duration: int) -> list[Query]:
        windows: Iterable[list[int]] = filter(None, (self.window or [0, duration], self.versus))
        return [Query(self.measure, self.about, (a, b), self.subject) for a, b in windows]

    def verdict(self, tally: Tally, duration: int) -> Verdict:
        name = self.name or " about ".join(filter(None, (self.measure, self.about)))
        bounds = self._bounds()
        expected = " and ".join(f"{key.replace('_', ' ')} {b:g}" for key, b in bounds.items())
        queries = self.queries(duration)
        if any(query.window[1] > duration for query in queries):
            return Verdict(name, None, None, None, expected)
        measured = tally.result(queries[0])
        baseline = tally.result(queries[1]) if self.versus else None
        scale = baseline if self.versus else 1.0
        if baseline is not None:
            expected += f" times {baseline:.3g}"
        holds = (
            measured is not None
            and scale is not None
            and all(_BOUNDS[key](measured, bound * scale) for key, bound in bounds.items())
        )
        return Verdict(name, holds, measured, baseline, expected)
