"""The `replay` command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import minder
from minder.cli.options import Json
from minder.cli.terminal import page, print_json, progress_bar, safe
from minder.spec.errors import InputError
from minder.spec.units import format_duration, parse_duration

if TYPE_CHECKING:
    from minder.trace.reader import Trace


def replay(
    trace: Annotated[Path, typer.Argument(help="A Parquet file that `minder run` left.")],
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
    verify: Annotated[bool, typer.Option("--verify", help="Rerun it and compare.")] = False,
    as_json: Json = False,
) -> None:
    """Narrate a run from its trace, or show the mind at one time."""
    from minder.cli import report

    moment, first, last = _time("--at", at), _time("--from", start), _time("--until", until)
    listing = first is not None or last is not None
    if listing and (verify or moment is not None):
        raise InputError("--from and --until cannot be combined with --at or --verify")
    opened = minder.load(trace)
    if listing:
        _tell_events(opened, first or 0, last, as_json)
        return
    answer, header = {}, opened.header
    if moment is not None:
        state = opened.at(moment)
        answer = state.to_dict() | {"units_per_cue": header.units_per_cue}
        if not as_json:
            with page() as out:
                report.print_state(out, state, header.units_per_cue)
    elif not verify:
        account = opened.account()
        answer = report.account_json(header, account)
        if not as_json:
            with page() as out:
                report.print_account(out, header, account)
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


def _time(option: str, text: str | None) -> int | None:
    try:
        return None if text is None else parse_duration(text)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def _tell_events(trace: "Trace", first: int, last: int | None, as_json: bool) -> None:
    from minder.trace.narration import sentence

    if last is not None and last < first:
        raise InputError("--until must not come before --from")
    events = trace.events(trace.within(first), last)
    if as_json:
        # Written piece by piece, since a window may hold more than memory does.
        print("[", end="")
        for index, event in enumerate(events):
            print("," * bool(index), json.dumps(event), sep="\n", end="")
        print("\n]")
        return
    propositions = trace.propositions()
    for event in events:
        clock = format_duration(event["time"] - event["time"] % 1000)
        cause = f" <- {event['cause']}" if "cause" in event else ""
        told = sentence(event, trace.header.units_per_cue, propositions)
        print(safe(f"{clock:<22} {event['id']:>8}  {told}{cause}"))
