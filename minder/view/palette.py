"""Okabe and Ito's colours, which stay apart under the common kinds of colour blindness."""

from collections.abc import Sequence
from typing import NamedTuple

from minder.core.repertoire import SELF
from minder.view.highlights import Highlights

INK = "#1d2733"
MUTED = "#5b6775"
GRID = "#e4e8ed"
BLUE, VERMILION, GREEN, ORANGE, SKY, PINK = (
    "#0072b2", "#d55e00", "#009e73", "#e69f00", "#56b4e9", "#cc79a7",
)  # fmt: skip
GREY = "#aab4c0"
PLEASANT, PAINFUL = BLUE, "#7b2d5e"
TONES = {"positive": PLEASANT, "negative": PAINFUL, None: MUTED}
NATURAL = {"yellow": "#d9c200", "green": "#2e9e3a"}
"""For measures that are named after a colour."""
CONDITIONS = (BLUE, VERMILION, GREEN, PINK, ORANGE, SKY, INK, GREY)

_FIGURES = (VERMILION, GREEN, SKY, ORANGE)


class Topic(NamedTuple):
    about: str | None
    """None stands for everything that has no topic of its own."""
    label: str
    colour: str


def topics_of(lives: Sequence[Highlights]) -> list[Topic]:
    """A few topics that matter, the weightiest first; the mind itself; and last, all the rest."""
    names = list(dict.fromkeys(name for life in lives for name in life.topics))
    crowded = len(names) > len(_FIGURES) or any(life.busy for life in lives)
    rest = "everyday concerns" if not crowded else "everything else" if names else "its motives"
    return [
        *(Topic(name, name, colour) for name, colour in zip(names, _FIGURES, strict=False)),
        Topic(SELF, "its own state", PINK),
        Topic(None, rest, GREY),
    ]
