"""Okabe and Ito's colours, which stay apart under the common kinds of colour blindness."""

from collections import Counter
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
GREY, SLATE = "#aab4c0", "#8793a1"
PLEASANT, PAINFUL = BLUE, "#7b2d5e"
TONES = {"positive": PLEASANT, "negative": PAINFUL, None: MUTED}
NATURAL = {"yellow": "#d9c200", "green": "#2e9e3a"}
"""For measures that are named after a colour."""
CONDITIONS = (BLUE, VERMILION, GREEN, PINK, ORANGE, SKY, INK, GREY)

_TOPICS = (VERMILION, GREEN, SKY, ORANGE, "#8f7fd6", "#9a9a1e")
_MOST_FIGURES = 4


class Topic(NamedTuple):
    about: str | None
    """None for a motive, and for everything that has no colour of its own."""
    label: str
    colour: str
    motive: str | None = None
    """It takes those of this motive's thoughts that are about nothing with a colour."""


def topics_of(lives: Sequence[Highlights]) -> list[Topic]:
    """The topics that matter, and then the motives; the mind itself; and last, all the rest."""
    names = list(dict.fromkeys(name for life in lives for name in life.topics))
    figures = names[:_MOST_FIGURES]
    thoughts: Counter[str] = Counter()
    for life in lives:
        for (motive, about), count in life.motives.items():
            thoughts[motive] += count * (about not in (*figures, SELF))
    # Green would be taken for the frog's.
    colours = [c for c in _TOPICS if c != GREEN or not any("green" in it.worldly for it in lives)]
    motives = [motive for motive, _ in (+thoughts).most_common() if motive]
    topics = [*((name, name, None) for name in figures), *((None, m, m) for m in motives)]
    crowded = len(names) > _MOST_FIGURES or any(life.busy for life in lives)
    return [
        *(Topic(a, label, c, m) for (a, label, m), c in zip(topics, colours, strict=False)),
        Topic(SELF, "its own state", PINK),
        Topic(None, "everything else" if crowded or motives else "everyday concerns", GREY),
    ]
