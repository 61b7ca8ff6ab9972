"""A row of the scorecard, and its wording."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Self

from minder.studies.formatting import VERDICTS, between, figure
from minder.trace.notebook.drawable import card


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

    def _repr_html_(self) -> str:
        return Findings([self])._repr_html_()


class Findings(list[Finding]):
    """A list that a notebook shows as a table."""

    @classmethod
    def of_rows(cls, rows: Iterable[dict[str, Any]]) -> Self:
        """From a stored table of claims, which has the ends of each interval apart."""
        names = [each.name for each in fields(Finding)]
        found = cls()
        for row in rows:
            interval = None if row.get("low") is None else (row["low"], row["high"])
            given = {name: row[name] for name in names if name in row}
            found.append(Finding(**given, interval=interval))
        return found

    def _repr_html_(self) -> str:
        headings = ("Group", "Claim", "Verdict", "Measured (95% interval)", "Expected", "Basis")
        rows = (
            (
                each.group,
                each.name,
                "nothing is claimed" if each.marginal else VERDICTS[each.holds],
                each.result,
                each.expected,
                each.standing,
            )
            for each in self
        )
        return card(count_in_words(self), None, headings, rows)


def count_in_words(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.holds for finding in findings if not finding.marginal)
    words = f"{counts[True]} of {counts.total()} claims hold"
    if counts[None]:
        words += f", {counts[False]} fail and {counts[None]} cannot be judged"
    return f"{words}."
