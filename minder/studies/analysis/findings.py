"""A row of the scorecard, and its wording."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from minder.studies.formatting import between, figure


@dataclass(frozen=True)
class Finding:
    """What came of one claim, or of one level of a claim that is tried across levels."""

    group: str
    name: str
    holds: bool | None
    """None if it cannot be judged: a value is missing, or the interval lies across a bound."""
    measured: float | None
    expected: str
    interval: tuple[float, float] | None
    seeds: int
    study: str
    source: str
    note: str | None = None
    """What is said in place of the estimate and its interval, such as why there is none."""
    effect_size: float | None = None
    """Against a control: the mean paired difference over its standard deviation."""
    phenomenon: str = ""
    basis: str | None = None
    """Whether it is assumed by the rules or emerges from them."""
    fitted: bool | None = None
    criterion: str | None = None
    """For a claim that is tried across levels: its own name, this level, and whether it is met."""
    level: str | None = None
    met: bool | None = None
    marginal: bool = False
    """Whether nothing is claimed of this level. Then `holds` is True, and only `met` tells."""

    @property
    def result(self) -> str:
        spread = between(*self.interval) if self.interval else "on every seed"
        effect = "" if self.effect_size is None else f", d = {self.effect_size:+.1f}"
        return self.note or f"{figure(self.measured)} ({spread}){effect}"

    @property
    def standing(self) -> str:
        """What kind of evidence it is."""
        fitted = {True: "fitted", False: "not fitted", None: None}[self.fitted]
        return ", ".join(filter(None, (self.basis, fitted)))


def count_in_words(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.holds for finding in findings if not finding.marginal)
    words = f"{counts[True]} of {counts.total()} claims hold"
    if counts[None]:
        words += f", {counts[False]} fail and {counts[None]} cannot be judged"
    return f"{words}."
