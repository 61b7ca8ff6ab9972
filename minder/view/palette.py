"""Okabe and Ito's colours, which stay apart under the common kinds of colour blindness."""

from collections.abc import Iterable
from typing import NamedTuple

from minder.core.repertoire import SELF
from minder.trace.storage.schema import Header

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


def topics_of(headers: Iterable[Header]) -> list[Topic]:
    """A few figures, the script's first; the mind itself; and last, all the rest."""
    headers = list(headers)
    names = [
        name
        for header in headers
        for name in (*(who for _, _, who in header.landmarks), *_prominent(header))
        if name in header.others_known
    ]
    figures = list(dict.fromkeys(names))
    crowded = len(figures) > len(_FIGURES) or any(header.own_measures for header in headers)
    rest = "everyday concerns" if not crowded else "everything else" if figures else "its motives"
    return [
        *(Topic(name, name, colour) for name, colour in zip(figures, _FIGURES, strict=False)),
        Topic(SELF, "its own state", PINK),
        Topic(None, rest, GREY),
    ]


def _prominent(header: Header) -> list[str]:
    """In a world with a crowd of figures that are all alike, the first few are nobody special."""
    return [] if header.crowded else header.figures
