"""What a `life` has to know of a grown mind's past."""

from typing import Annotated

from pydantic import Field

from minder.spec.fields import Spec

Time = Annotated[int, Field(ge=0, lt=10**14)]


class Acquaintance(Spec):
    """How things stood with a figure or another topic."""

    met: Time | None
    """How long before the next morning, which is when a run starts."""
    gone: bool
    absences: list[Time | None]
    """How long each has still to last, if it is to end by itself."""


class SavedLife(Spec):
    dead: bool = False
    topics: dict[str, Acquaintance] = {}
