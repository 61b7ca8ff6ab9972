"""The events of a run that have not yet been handed on, as columns of bytes."""

from collections import defaultdict
from itertools import count
from typing import Final

from librt.strings import BytesWriter

from minder.core.timer import Timeline


def numbering() -> dict[str, int]:
    """Gives each new text the next number."""
    return defaultdict(count().__next__)


class Journal:
    """Labels are kept as their numbers, and as -1 where there is none."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline: Final = timeline
        self.kinds: Final = numbering()
        self.abouts: Final = numbering()
        self.details: Final = numbering()
        self.names = numbering()
        """Of subjects and others alike."""
        self.time: Final = BytesWriter()
        self.cause: Final = BytesWriter()
        self.whole: Final = BytesWriter()
        """The amount of a relation, or the motivator of any other event."""
        self.owner: Final = BytesWriter()
        self.kind: Final = BytesWriter()
        self.subject: Final = BytesWriter()
        self.other: Final = BytesWriter()
        self.about: Final = BytesWriter()
        self.detail: Final = BytesWriter()
        self.value: Final = BytesWriter()
        self.rate: Final = BytesWriter()
        self.motions: list[tuple[int, float, float, float, float]] = []
        """Of each `move`: its id, its position and its velocity."""
