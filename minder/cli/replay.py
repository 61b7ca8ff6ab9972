"""The `replay` command."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

import minder
from minder.cli.options import Json, Mind, TraceFile, time_option
from minder.cli.terminal import complain, page, print_json, progress_bar, safe
from minder.spec.errors import InputError

if TYPE_CHECKING:
    from minder.trace.columns import Event
    from minder.trace.reader import Trace

Words = list[str] | None


def replay(
    trace: TraceFile,
    at: Annotated[
        str | None,
        typer.Option(metavar="TIME", help='The graph, balances and motivators at, say, "2y 3d".'),
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="TIME", help="Tell every event from this time.")
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="TIME", help="Tell every event up to this time.")
    ] = None,
    kind: Annotated[
        Words, typer.Option(help="Tell the events of this kind, such as surface. Repeatable.")
    ] = None,
    figure: Annotated[
        Words, typer.Option("--figure", "--about", help="Tell those about this topic.")
    ] = None,
    subject: Annotated[Words, typer.Option(help="Tell those of this motive or substate.")] = None,
    detail: Annotated[Words, typer.Option(help="Tell those with this detail, as returns.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Stop after this many events.")] = None,
    verify: Annotated[bool, typer.Option("--verify", help="Rerun it and compare.")] = False,
    mind: Mind = None,
    as_json: Json = False,
) -> None:
    """Narrate a run from its trace, show the mind at one time, or list events with their ids."""
    from minder.cli import ignored_report, report, state_report

    moment = time_option("--at", at)
    first, last = time_option("--from", start), time_option("--until", until)
    filters = {"kind": kind, "about": figure, "subject": subject, "detail": detail}
    listing = any(given is not None for given in (first, last, limit, *filters.values()))
    if listing and (verify or moment is not None):
        raise InputError("--from, --until and filters cannot be combined with --at or --verify")
    opened = minder.Trace(trace).of(mind)
    if first is not None and last is not None and opened.ticks(last) < opened.ticks(first):
        raise InputError("--until must not come before --from")
    if listing:
        chosen = {column: words or () for column, words in filters.items()}
        events = opened.events(opened.within(first or 0), last, **chosen)
        events = (event for event in events if mind is None or event.get("agent", mind) == mind)
        _tell_events(opened, islice(events, limit), as_json)
        return
    answer, header = {}, opened.header
    if moment is not None:
        state = opened.at(moment)
        answer = state.to_dict() | {"units_per_cue": header.units_per_cue}
        if not as_json:
            with page() as out:
                state_report.print_state(out, opened, state)
    elif not verify:
        account = opened.account(alone=mind is not None)
        answer = report.account_json(header, account)
        answer |= header.model_dump(include={"ignored", "untested"})
        if not as_json:
            with page() as out:
                report.print_account(out, header, account)
                ignored_report.print_stored(out, header)
    if verify:
        with progress_bar("Rerunning") as progress:
            found = minder.verify(opened, progress)
        answer |= {"verified": found.holds, "finished": header.finished, **asdict(found)}
        if not as_json:
            extent = "" if header.finished else " of this unfinished trace"
            agreed = f"Verified: a rerun gives the same {found.events:,} events{extent}."
            print(agreed if found else f"Not verified: {safe(found.difference)}.")
    if as_json:
        print_json(answer)
    raise typer.Exit(1 if verify and not found else 0)


def _tell_events(trace: "Trace", events: "Iterable[Event]", as_json: bool) -> None:
    from minder.trace.display import clock
    from minder.trace.explain.causes import EventDescriber

    if as_json:
        # Written piece by piece, since a window may hold more than memory does.
        print("[", end="")
        for index, event in enumerate(events):
            print("," * bool(index), json.dumps(event), sep="\n", end="")
        print("\n]")
        return
    event = {}
    for event in map(EventDescriber(trace), events):
        cause = f" <- {event['cause']}" if "cause" in event else ""
        print(safe(f"{clock(event['time']):<22} {event['id']:>8}  {event['text']}{cause}"))
    if not event:
        complain("No event matches.")
