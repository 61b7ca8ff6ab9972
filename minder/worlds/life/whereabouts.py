"""How things stand with one figure."""

from math import exp
from typing import Any

from minder.worlds.life.declarations import Figure


class Whereabouts:
    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.met: int | None = None
        self.gone = False
        self.absences: dict[int, int | None] = {}
        """The script events that keep the figure away, and when each ends, if it does."""
        self.near_until = 0

    @property
    def away(self) -> bool:
        """For a while, or for good."""
        return self.gone or len(self.absences) > 0

    @property
    def responds(self) -> float:
        figure = self.figure
        return 1 - exp(-2 * figure.contact) if figure.responds is None else figure.responds

    def change(self, changes: dict[str, Any]) -> None:
        self.figure = self.figure.model_copy(update=changes)
