"""A page that holds all it needs, to save or to show in a notebook."""

from dataclasses import dataclass
from html import escape
from pathlib import Path

from minder.trace.storage.safe_writing import check_output, writing

SUFFIXES = (".html", ".htm")


@dataclass(frozen=True, repr=False)
class Page:
    """A web page that holds all it needs, as `page` gives it. A notebook shows it in a frame.

    Args:
        html: The whole document.

    >>> import minder
    >>> page = minder.run(minder.Scenario(duration="1d")).page()
    >>> page.save("day.html").read_text(encoding="utf-8") == page.html
    True
    """

    html: str

    def save(self, output: str | Path) -> Path:
        """Write it to a file whose name ends in .html, and give the path."""
        path = check_output(output, SUFFIXES)
        with writing(path) as file:
            file.write(self.html.encode(errors="xmlcharrefreplace"))
        return path

    def __repr__(self) -> str:
        return f"<Page of {len(self.html) / 1e6:.1f} MB>"

    def _repr_html_(self) -> str:
        return (
            '<iframe title="Minder" sandbox="allow-scripts allow-downloads" '
            f'style="width:100%;height:900px;border:0" srcdoc="{escape(self.html)}"></iframe>'
        )
