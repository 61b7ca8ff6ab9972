"""Gives a result its `plot` and `page`, and the card that a notebook shows for it."""

import base64
from collections.abc import Iterable, Sequence
from contextlib import suppress
from html import escape
from typing import TYPE_CHECKING, Any

from minder import hooks
from minder.spec.errors import InputError
from minder.trace.display import extent, moment, title_of
from minder.trace.notebook.page import Page
from minder.trace.storage.schema import Header
from minder.trace.summary.run_summary import RunSummary

if TYPE_CHECKING:
    from minder.trace.notebook.plot import Plot


class Drawable:
    def plot(self, *others: Any, **options: Any) -> "Plot":
        """A matplotlib figure of this, with any other laid over it. See `minder.plot`."""
        figure: Plot = hooks.drawing["plot"]()(self, *others, **options)
        return figure

    def page(self, *others: Any, **options: Any) -> Page:
        """A self-contained web page of this, with any other laid over it. See `minder.page`."""
        page: Page = hooks.drawing["page"]()(self, *others, **options)
        return page


def run_html(header: Header, account: RunSummary, trace: Drawable | None, *more: str) -> str:
    title = f"{title_of(header)}: {extent(header, header.end)}, {header.events:,} events"
    story = [(moment(header.time(time)), text) for time, text in account.story]
    story += [("", f"... and {account.untold:,} more lines.")] * bool(account.untold)
    measures = [
        (name, "not measured" if value is None else f"{value:.4g}")
        for name, value in account.measures.items()
    ]
    folded = folded_table("Measures over the whole run", ("Measure", "Value"), measures)
    return card(title, trace, ("Time", "What happened"), story, *more, folded)


def html_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Nothing, if it has no rows."""

    def line(tag: str, cells: Sequence[str]) -> str:
        tagged = (f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{''.join(tagged)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return body and f"<table>{line('th', headings)}{body}</table>"


def folded_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """One that opens on a click."""
    table = html_table(headings, rows)
    return table and f"<details><summary>{escape(title)}</summary>{table}</details>"


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def card(
    title: str,
    drawn: Drawable | None,
    headings: Sequence[str],
    rows: Iterable[Sequence[str]],
    *more: str,
) -> str:
    """A title, a figure and a table, as HTML. What follows them is HTML already."""
    parts = [f"<p><b>{escape(title)}</b></p>"]
    # What has nothing to draw, such as a run stopped at once, still has its title and table.
    with suppress(InputError):
        if drawn is not None:
            png = base64.b64encode(drawn.plot().encoded("png")).decode()
            parts.append(f'<img alt="{escape(title)}" src="data:image/png;base64,{png}">')
    parts += [html_table(headings, rows), *more]
    # These classes keep a notebook from reading dollar signs in names as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
