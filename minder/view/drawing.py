"""The look that every figure shares, and a figure that saves safely and shows in a notebook."""

import base64
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Any, BinaryIO

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from minder.spec.units import DAY, HOUR, MINUTE, SECOND, YEAR
from minder.trace.storage.safe_writing import check_output, printable, writing
from minder.view.palette import GRID, INK, MUTED

SUFFIXES = (".png", ".svg", ".pdf")
WIDTH = 7.0
"""In inches: a journal's full page."""
SMALL, NORMAL = 8, 9

_LETTERS = 105
"""About how many small ones go across a figure."""
_UNITS = (("years", YEAR), ("days", DAY), ("hours", HOUR), ("minutes", MINUTE), ("seconds", SECOND))
# Journals refuse Type 3 fonts. With a fixed salt and no date, a figure is the same every time.
_SAVING: Any = {"pdf.fonttype": 42, "svg.hashsalt": "minder"}
_UNDATED: Any = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Plot(Figure):
    """A matplotlib figure that needs no pyplot, and so no screen."""

    def save(self, output: str | Path) -> Path:
        """As PNG at 300 dots an inch, SVG or PDF, by the name."""
        path = check_output(output, SUFFIXES)
        with writing(path) as file:
            self._write(file, path.suffix.lower()[1:], 300)
        return path

    def encoded(self, format: str) -> bytes:
        self._write(buffer := BytesIO(), format, 120)
        return buffer.getvalue()

    def inline(self) -> str:
        """As SVG in base64, for a page."""
        return base64.b64encode(self.encoded("svg")).decode()

    def _repr_png_(self) -> bytes:
        return self.encoded("png")

    def _write(self, file: BinaryIO, format: str, dpi: int) -> None:
        with matplotlib.rc_context(_SAVING):
            self.savefig(file, format=format, dpi=dpi, metadata=_UNDATED.get(format))


def blank(height: float, width: float = WIDTH) -> Plot:
    return Plot(figsize=(width, height), layout="constrained")


def literal(text: object) -> str:
    """Text between dollar signs would be set as mathematics."""
    return printable(str(text)).replace("$", r"\$")


def _title(axes: Axes, text: str, pad: float = 6) -> None:
    axes.set_title(text, loc="left", pad=pad, fontsize=NORMAL, fontweight="bold", color=INK)


def dress(axes: Axes, title: str, unit: str = "", grid: Any = "y") -> None:
    _title(axes, literal(title))
    axes.set_ylabel(unit, fontsize=SMALL, color=MUTED)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(MUTED)
    axes.tick_params(labelsize=SMALL, colors=MUTED, length=2.5)
    axes.locator_params(axis=grid, nbins=4)
    axes.grid(axis=grid, color=GRID, linewidth=0.6)
    axes.set_axisbelow(True)


def key_above(axes: Axes, entries: list[tuple[Artist, str]], **style: Any) -> None:
    """A legend beside the panel's title, or under that if it is too long for one line."""
    title, widths = axes.get_title("left"), [len(label) + 7 for _, label in entries]
    across = max(1, len(entries) if sum(widths) <= _LETTERS else _LETTERS // max(widths))
    if sum(widths) + 1.3 * len(title) > _LETTERS:
        _title(axes, title, 6 + 13 * ceil(len(entries) / across))
    key(axes, entries, loc="lower right", bbox_to_anchor=(1, 1), ncols=across, **style)


def key(owner: Axes | Figure, entries: list[tuple[Artist, str]], **placing: Any) -> None:
    owner.legend(
        [handle for handle, _ in entries],
        [literal(label) for _, label in entries],
        fontsize=SMALL,
        frameon=False,
        handlelength=1.6,
        columnspacing=1.0,
        handletextpad=0.5,
        borderaxespad=0.1,
        **placing,
    )


def fit_steps(axes: Axes) -> None:
    """The first episodes can be a hundred times as long as the last."""
    low, high = axes.dataLim.intervaly
    if high > 10 * low > 0:
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,)))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())
        axes.tick_params(which="minor", length=0)


def time_unit(span: float) -> tuple[str, int]:
    return next((unit for unit in _UNITS if span >= 2 * unit[1]), _UNITS[-1])
