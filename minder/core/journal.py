"""The events of a run that have not yet been handed on, as packed rows."""

from collections import defaultdict
from itertools import count
from typing import Final

from librt.strings import BytesWriter

from minder.core.timer import Timeline

# A relation keeps its amount in `whole`, and any other event its motivator.
ROW: Final = (
    ("time", "<i8"), ("cause", "<i8"), ("whole", "<i8"),
    ("owner", "<i4"), ("kind", "<i4"), ("subject", "<i4"), ("about", "<i4"), ("detail", "<i4"),
    ("other", "<i4"), ("value", "<f8"), ("rate", "<f8"),
)  # fmt: skip


def numbering() -> dict[str, int]:
    """Gives each new text the next number, from 1. In a row, 0 stands for none."""
    return defaultdict(count(1).__next__)


class Journal:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.rows = BytesWriter()
        self.motions: list[tuple[int, float, float, float, float]] = []
        """Of each `move`: its id, its position and its velocity."""
        self.kinds = numbering()
        self.names = numbering()
        self.abouts = numbering()
        self.details = numbering()
