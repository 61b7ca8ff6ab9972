"""The events of a run that have not yet been handed on, as columns of bytes."""

from collections import defaultdict
from itertools import count

from librt.strings import BytesWriter

from minder.core.timer import Timeline


def numbering() -> dict[str, int]:
    """Gives each new text the next number."""
    return defaultdict(count().__next__)


class Journal:
    """Labels are kept as their numbers, and as -1 where there is none."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.kinds = numbering()
        self.names = numbering()
        self.abouts = numbering()
        self.details = numbering()
        self.time, self.cause = BytesWriter(), BytesWriter()
        self.whole = BytesWriter()
        """The amount of a relation, or the motivator of any other event."""
        self.owner, self.kind, self.subject = BytesWriter(), BytesWriter(), BytesWriter()
        self.other, self.about, self.detail = BytesWriter(), BytesWriter(), BytesWriter()
        self.value, self.rate = BytesWriter(), BytesWriter()
        self.motions: list[tuple[int, float, float, float, float]] = []
        """Of each `move`: its id, its position and its velocity."""
