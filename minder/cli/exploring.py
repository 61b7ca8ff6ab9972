"""The commands that look into results: view, why, plot and export."""

import sys
import webbrowser
from itertools import cycle
from pathlib import Path
from typing import Annotated, Any

import typer

import minder
from minder.cli.options import Json, Mind, TraceFile, time_option
from minder.cli.terminal import print_json, safe
from minder.spec.errors import InputError

Sources = Annotated[
    list[Path],
    typer.Argument(
        metavar="TRACE_OR_STUDY...",
        help="A trace, two to lay over each other, or a study's folder.",
    ),
]
From = Annotated[str | None, typer.Option("--from", metavar="TIME", help="The window's start.")]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="The window's end.")]
Minds = Annotated[
    list[str] | None,
    typer.Option(
        "--mind", "--agent", help="Of several minds, this one. Give two to lay over each other."
    ),
]
Measures = Annotated[
    list[str] | None, typer.Option("--measure", metavar="NAME", help="Only this one. Repeatable.")
]


def view(
    sources: Sources,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PAGE.html", help="By default, beside the trace."),
    ] = None,
    start: From = None,
    until: Until = None,
    show: Annotated[
        bool | None,
        typer.Option("--open/--no-open", help="By default it opens from a terminal, without -o."),
    ] = None,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="Open the page here.")] = None,
    minds: Minds = None,
) -> None:
    """Write a page to explore a trace in, or the report of a study or a fit.

    A long trace is aggregated, except in the window that --from and --until give.
    """
    from minder.trace.notebook.page import SUFFIXES
    from minder.trace.storage.safe_writing import check_output
    from minder.view.pages import default_name

    first, last = time_option("--from", start), time_option("--until", until)
    if output is not None:
        check_output(output, SUFFIXES)
    page = minder.page(*_of(sources, minds), start=first, until=last, at=time_option("--at", at))
    path = page.save(output or default_name(sources, first, last, "-".join(minds or ())))
    _wrote(path)
    if show or (show is None and output is None and sys.stdout.isatty()):
        webbrowser.open(path.resolve().as_uri())


def why(
    trace: TraceFile,
    event_id: Annotated[int, typer.Argument(help="From `minder replay TRACE --kind surface`.")],
    as_json: Json = False,
) -> None:
    """Tell what caused an event, and why its motivator did or did not surface."""
    explanation = minder.why(trace, event_id)
    if as_json:
        print_json(explanation.to_dict())
    else:
        print(safe(explanation))


def plot(
    sources: Sources,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FIGURE", help="A .png, .svg or .pdf file.")
    ],
    start: From = None,
    until: Until = None,
    show: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Of a study: curves, effects, data. Of a fit: posteriors, checks, comparison.",
        ),
    ] = None,
    measures: Measures = None,
    levels: Annotated[
        list[str] | None,
        typer.Option("--level", metavar="NAME", help="Only curves at this level. Repeatable."),
    ] = None,
    minds: Minds = None,
) -> None:
    """Draw the course of a trace, or the results of a study or a fit."""
    from minder.trace.notebook.plot import SUFFIXES
    from minder.trace.storage.safe_writing import check_output

    first, last = time_option("--from", start), time_option("--until", until)
    check_output(output, SUFFIXES)
    figure = minder.plot(
        *_of(sources, minds),
        start=first,
        until=last,
        show=show,
        measures=measures or (),
        levels=levels or (),
    )
    _wrote(figure.save(output))


def export(
    trace: TraceFile,
    output: Annotated[str, typer.Option("--output", "-o", metavar="FILE", help="Where to write.")],
    format: Annotated[
        str | None, typer.Option(metavar="csv|jsonl|graphml", help="By default, as FILE ends.")
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(
            "--at", "--until", metavar="TIME", help="The graph at, or the events up to, this time."
        ),
    ] = None,
    start: From = None,
    every: Annotated[
        str | None, typer.Option(metavar="TIME", help="Write the measures, in bins this wide.")
    ] = None,
    measures: Measures = None,
    about: Annotated[
        str | None, typer.Option("--figure", "--about", help="Take the measures about this topic.")
    ] = None,
    mind: Mind = None,
) -> None:
    """Write a trace's events, its measures in bins of time, or its graph."""
    path = minder.export(
        minder.Trace(trace).of(mind), output, format, at=time_option("--at", at),
        start=time_option("--from", start),
        every=time_option("--every", every), measures=measures or (), about=about,
    )  # fmt: skip
    _wrote(path)


def _of(sources: list[Path], minds: list[str] | None) -> list[Any]:
    """One mind serves for both traces, and one trace for both minds."""
    if not minds:
        return sources
    if len(minds) > 2:
        raise InputError("--mind: give one, or two to lay over each other")
    if len(sources) == 1:
        sources = sources * len(minds)
    return [minder.Trace(source).of(mind) for source, mind in zip(sources, cycle(minds))]


def _wrote(path: Path) -> None:
    from rich.filesize import decimal

    print(f"Wrote {safe(path)} ({decimal(path.stat().st_size)})")
