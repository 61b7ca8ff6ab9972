"""An appraisal frame, and its intensity. Emotion, mood and feeling are each one frame."""

from math import fsum
from typing import NamedTuple


class Frame(NamedTuple):
    """None is a dimension that has not been appraised. Each runs from 0 to 1 unless it says."""

    suddenness: float | None = None
    unpredictability: float | None = None
    relevance: float | None = None
    pleasantness: float | None = None
    """From -1 to 1, as are the next three."""
    conduciveness: float | None = None
    control: float | None = None
    power: float | None = None
    probability: float | None = None
    """Of the outcome that was predicted."""
    discrepancy: float | None = None
    """From that prediction."""
    by_self: float | None = None
    """The causal agent is the largest of this and the next two."""
    by_other: float | None = None
    by_nature: float | None = None
    intentional: float | None = None
    """The causal motive is the largest of this and the next two."""
    chance: float | None = None
    negligence: float | None = None

    @property
    def agent(self) -> str | None:
        return _largest(nature=self.by_nature, self=self.by_self, other=self.by_other)

    @property
    def motive(self) -> str | None:
        return _largest(
            chance=self.chance, intentional=self.intentional, negligence=self.negligence
        )

    @property
    def surprise(self) -> float:
        """High when the likely fails to happen, or the unlikely happens."""
        probability, discrepancy = self.probability, self.discrepancy
        if probability is None:
            return 1.0 if discrepancy is None else discrepancy
        if discrepancy is None:
            return probability
        return (1 - probability) * (1 - discrepancy) + probability * discrepancy

    @property
    def intensity(self) -> float:
        """The surprise factor times the mean size of the appraisals that are not categories."""
        sizes = [abs(value) for value in self[:7] if value is not None]
        return self.surprise * fsum(sizes) / len(sizes) if sizes else 0.0

    @property
    def tone(self) -> float:
        """The mean of the appraisals that have a sign."""
        signed = [value for value in self[3:7] if value is not None]
        return fsum(signed) / len(signed) if signed else 0.0


def _largest(**categories: float | None) -> str | None:
    name = max(categories, key=lambda category: categories[category] or 0.0)
    return name if categories[name] else None
