"""A row of the scorecard."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    group: str
    name: str
    holds: bool
    measured: float | None
    expected: str
    interval: tuple[float, float] | None
    seeds: int
    study: str
    source: str
    note: str | None = None
    """Why it could not be tested."""
    effect_size: float | None = None
    """Against a control: the mean paired difference over its standard deviation."""
    phenomenon: str = ""
    basis: str | None = None
    """Whether it is assumed by the rules or emerges from them."""
    fitted: bool | None = None
