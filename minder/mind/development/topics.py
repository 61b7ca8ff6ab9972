"""A topic comes to be at its first mention, and is forgotten once nothing has come of it."""

from minder.core.events import NO_EVENT
from minder.core.timer import Schedule, Timeline
from minder.mind.development.attachment import Attachments, Structure
from minder.mind.development.selection import SubstateSelection


class Topics:
    def __init__(
        self,
        timeline: Timeline,
        schedule: Schedule,
        attachments: Attachments,
        selection: SubstateSelection,
    ) -> None:
        self._timeline, self._schedule = timeline, schedule
        self._attachments, self._selection = attachments, selection
        self._structures = attachments.structures
        self._forgets = 0

    def retune(self, forgets: int) -> None:
        self._forgets = forgets

    def recall(self, topic: str) -> bool:
        """It has come up. Gives whether the mind knows of it."""
        if (structure := self._structures.get(topic)) is None:
            return False
        structure.mentioned = self._timeline.now
        return True

    def found(self, topic: str, figure: bool, lasting: bool, cause: int) -> None:
        """One that is `lasting` is never forgotten."""
        if not self.recall(topic):
            structure = self._attachments.found(topic, cause)
            self._selection.install(topic, cause, figure)
            if not lasting:
                self._schedule.after(self._forgets, self._review, structure)
        self._structures[topic].lasting |= lasting

    def _review(self, structure: Structure) -> None:
        if structure.lasting or structure.has_grown():
            return
        left = structure.mentioned + self._forgets - self._timeline.now
        if left > 0 or structure.is_in_mind():
            self._schedule.after(left if left > 0 else self._forgets, self._review, structure)
        else:
            self._selection.uninstall(structure.topic, NO_EVENT)
            self._attachments.dissolve(structure, NO_EVENT)
