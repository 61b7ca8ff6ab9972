"""The questions of a diary that is to be fitted."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from minder.spec.errors import KeyFault, require
from minder.spec.fields import OneOrMore
from minder.studies.design.experience_sampling import check_rating_scale
from minder.trace.measures.expectations import Selection


class DiaryItem(Selection):
    """A question. Its answer is offset + scale * measure + noise, kept within its rating scale."""

    columns: Annotated[OneOrMore[str], Field(min_length=1, max_length=100)] | None = None
    """The columns whose mean is the answer. Left out, it is the one with the item's name."""
    reversed: OneOrMore[str] = []
    """Those of them on which a high rating means little."""
    low: float | None = None
    """With `high`, the ends of the rating scale. A value outside it is refused."""
    high: float | None = None
    """The top of that scale."""
    scale: float | None = None
    """What one unit of the measure adds. Left out, it is estimated, and is above zero."""
    offset: float | None = None
    """The answer when the measure is zero. Left out, it is estimated."""
    noise: Annotated[float, Field(ge=0)] | None = None
    """The standard deviation of a normal error. Left out, it is estimated."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_rating_scale(self.low, self.high)
        if self.columns and len(set(self.columns)) < len(self.columns):
            raise KeyFault(("columns",), "lists a column twice")
        if self.reversed and (self.low is None or self.columns is None):
            raise KeyFault(("reversed",), "needs `columns`, `low` and `high`")
        for column in self.reversed:
            require(("reversed",), "column", column, self.columns or ())
        return self
