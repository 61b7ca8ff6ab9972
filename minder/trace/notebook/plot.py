"""A figure that saves safely and shows in a notebook."""

import base64
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import matplotlib
from matplotlib.figure import Figure

from minder.trace.storage.safe_writing import check_output, writing

SUFFIXES = (".png", ".svg", ".pdf")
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
