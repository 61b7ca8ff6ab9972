"""The events of a run that have not yet been handed on, as columns of bytes."""

from collections import defaultdict
from itertools import count
from typing import Final

from librt.strings import BytesWriter, write_i32_le
from mypy_extensions import i32

from minder.core.timer import Timeline


def numbering() -> dict[str, int]:
    """Gives each new text the next number."""
    return defaultdict(count().__next__)


class Labels:
    """A column of texts, kept as their numbers, and as -1 where there is none."""

    def __init__(self, numbers: dict[str, int]) -> None:
        self.numbers = numbers
        self.codes: Final = BytesWriter()
        self._last: object = None
        self._code: i32 = -1

    def add(self, text: str | None) -> None:
        if text is None:
            write_i32_le(self.codes, -1)
            return
        # An event often has the labels of the one before, and then no look-up is needed.
        if text is not self._last:
            self._last = text
            self._code = self.numbers[text]
        write_i32_le(self.codes, self._code)

    def renumber(self, numbers: dict[str, int]) -> None:
        self.numbers, self._last = numbers, None


class Journal:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline: Final = timeline
        self.time: Final = BytesWriter()
        self.cause: Final = BytesWriter()
        self.whole: Final = BytesWriter()
        """The amount of a relation, or the motivator of any other event."""
        self.owner: Final = BytesWriter()
        self.kind: Final = Labels(numbering())
        self.subject: Final = Labels(numbering())
        self.other: Final = Labels(self.subject.numbers)
        self.about: Final = Labels(numbering())
        self.detail: Final = Labels(numbering())
        self.value: Final = BytesWriter()
        self.rate: Final = BytesWriter()
        self.motions: Final = BytesWriter()
        """Five floats for each `move`: its id, its position and its velocity."""
