"""What traces and studies offer a notebook: frames, figures, pages and a view of themselves."""

import base64
from collections.abc import Iterable, Sequence
from contextlib import suppress
from html import escape
from typing import TYPE_CHECKING, Any

import pyarrow as pa

import minder
from minder.spec.errors import InputError
from minder.spec.units import DAY, HOUR, MINUTE, format_duration, on_clock
from minder.trace.storage.schema import Header
from minder.trace.summary.run_summary import Account

if TYPE_CHECKING:
    import pandas as pd

    from minder.view.drawing import Plot
    from minder.view.pages import Page


class Drawable:
    """Drawing lives further up, so these reach it by its public names, as a user would."""

    def plot(self: Any, *others: Any, **options: Any) -> "Plot":
        """A matplotlib figure. See `minder.plot`."""
        return minder.plot(self, *others, **options)

    def page(self: Any, *others: Any, **options: Any) -> "Page":
        """A self-contained web page. See `minder.page`."""
        return minder.page(self, *others, **options)


def frame_of(table: pa.Table) -> "pd.DataFrame":
    """By default pandas would turn whole numbers with gaps, such as causes, into floats."""
    import pandas as pd

    return table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)


def moment(time: int) -> str:
    if getattr(time, "clock", "ms") != "ms":
        return format_duration(time)
    return format_duration(time - time % (HOUR if time >= DAY else MINUTE))


def clock(time: int) -> str:
    return format_duration(time if getattr(time, "clock", "ms") != "ms" else time - time % 1000)


def life_of(header: Header) -> str:
    life = f"{header.scenario_name} under {header.architecture_name}, seed {header.seed}"
    return life + (f", as {header.agents[0]} has it" if len(header.agents) > 1 else "")


def title_of(header: Header) -> str:
    times = " and ".join(dict.fromkeys(moment(fork.at) for fork in header.forks))
    return life_of(header) + (f", forked at {times}" if times else "")


def run_html(header: Header, account: Account, trace: Drawable | None) -> str:
    title = f"{title_of(header)}: {header.spell(header.end)}, {header.events:,} events"
    story = [(moment(on_clock(time, header.clock)), text) for time, text in account.story]
    return card(title, trace, ("Time", "What happened"), story)


def card(
    title: str, drawn: Drawable | None, headings: Sequence[str], rows: Iterable[Sequence[str]]
) -> str:
    """A title, a figure and a table, as HTML."""

    def line(tag: str, cells: Sequence[str]) -> str:
        tagged = (f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{''.join(tagged)}</tr>"

    parts = [f"<p><b>{escape(title)}</b></p>"]
    # What has nothing to draw, such as a run stopped at once, still has its title and table.
    with suppress(InputError):
        if drawn is not None:
            png = base64.b64encode(drawn.plot().encoded("png")).decode()
            parts.append(f'<img alt="{escape(title)}" src="data:image/png;base64,{png}">')
    if body := "".join(line("td", row) for row in rows):
        parts.append(f"<table>{line('th', headings)}{body}</table>")
    # These classes keep a notebook from reading dollar signs in names as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
