"""What every part of a saved mind is read with."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Count = Annotated[int, Field(ge=0, lt=10**15)]
"""Also a time in milliseconds, which is counted back, or on, from the moment of saving."""


class Record(BaseModel):
    model_config = ConfigDict(
        strict=True, frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True
    )


class Mismatch(Exception):
    """A saved mind has something that this run lacks."""
