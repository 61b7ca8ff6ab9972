"""A page that holds all it needs, to save or to show in a notebook."""

from dataclasses import dataclass
from html import escape
from pathlib import Path

from minder.trace.storage.safe_writing import check_output, writing

SUFFIXES = (".html", ".htm")


@dataclass(frozen=True, repr=False)
class Page:
    html: str

    def save(self, output: str | Path) -> Path:
        path = check_output(output, SUFFIXES)
        with writing(path) as file:
            file.write(self.html.encode(errors="xmlcharrefreplace"))
        return path

    def __repr__(self) -> str:
        return f"<Page of {len(self.html) / 1e6:.1f} MB>"

    def _repr_html_(self) -> str:
        return (
            '<iframe title="Minder" sandbox="allow-scripts" '
            f'style="width:100%;height:900px;border:0" srcdoc="{escape(self.html)}"></iframe>'
        )
