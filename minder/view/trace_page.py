"""Gathers what the replay page shows of one trace, or of two."""

import json
from typing import Any

import networkx as nx
import numpy as np

from minder.spec.units import HOUR, MINUTE, format_duration
from minder.trace.display import life_of, moment
from minder.trace.explain.causes import EventDescriber
from minder.trace.explain.deliberation_text import MOST_BIDDINGS, OBJECTIONS
from minder.trace.explain.first_difference import Parting, parting
from minder.trace.explain.regime import regime_at
from minder.trace.measures.definitions import MEASURES
from minder.trace.measures.series import bins, width_for
from minder.trace.reader import Trace
from minder.trace.replay.state import ENDINGS, HELD, STATES
from minder.view import lanes, palette
from minder.view.census import Snapshot, richest
from minder.view.detail import Window, detail, packed_json, windows
from minder.view.highlights import highlights_of
from minder.view.layout import HIERARCHY, places
from minder.view.overview import Overview
from minder.view.sources import names_of
from minder.view.templates import render

MOST_BYTES = 14_500_000
MOST_EVENTS = 1_500_000
"""Held one by one, in all the traces of a page together."""
MOST_SUBSTATES = 500

_BINS = 4000
_SNAPSHOTS = 240
_SHARES = (0.55, 0.25, 0.1)


def trace_page(traces: list[Trace], window: Window | None) -> str:
    """With a window, that is held in full whatever its size. Without, the page is kept small."""
    parted = parting(*traces) if len(traces) > 1 else None
    highlights = list(map(highlights_of, traces))
    topics = palette.topics_of(highlights)
    end = max(trace.header.end for trace in traces)
    width = width_for(end, _BINS)
    # Each budget is tried in turn, until the page is small enough.
    budgets = [MOST_EVENTS] * (sum(map(len, traces)) <= MOST_EVENTS)
    budgets += [int(MOST_EVENTS * share) // len(traces) for share in _SHARES]
    turns = {trace: its.turns for trace, its in zip(traces, highlights, strict=True)}
    plans = [[_windows(t, turns[t], window, parted, b) for t in traces] for b in budgets]
    overviews = [
        Overview(
            trace, topics, bins(0, trace.header.end, width), _times(trace, [p[i] for p in plans])
        )
        for i, trace in enumerate(traces)
    ]
    drawn = richest((overview.census.graph for overview in overviews), MOST_SUBSTATES)
    common = {
        "end": end,
        "window": window,
        "binWidth": width,
        "mostEvents": MOST_EVENTS // 3,
        "topics": [topic._asdict() for topic in topics],
        "colours": {"ink": palette.INK, "muted": palette.MUTED, "grey": palette.GREY}
        | {"positive": palette.PLEASANT, "negative": palette.PAINFUL, "sorts": palette.CONDITIONS},
        "rules": {"states": STATES, "endings": ENDINGS, "held": HELD}
        | {"objections": OBJECTIONS, "mostBiddings": MOST_BIDDINGS}
        | {"intrusions": MEASURES["intrusions"].details},
        "graph": _graph(drawn),
        "lane": lanes.lane(end),
        "borders": lanes.BORDERS,
        "parting": parted and _parting(parted, traces),
    }
    names = names_of(traces)
    for attempt, plan in enumerate(plans):
        lives, columns = [], []
        for trace, name, overview, chosen in zip(traces, names, overviews, plan, strict=True):
            details = [detail(trace, each) for each in chosen]
            columns += [column for _, packed in details for column in packed]
            life = _life(
                trace, overview, drawn, [each for each, _ in details], 2 ** max(0, attempt - 1)
            )
            lives.append(
                life | {"name": name, "turns": [t for t in turns[trace] if t <= life["end"]]}
            )
        html = render(
            "trace.html",
            title=_title(traces, names),
            facts=list(map(_facts, traces)),
            headers=[(trace.path.name, trace.header) for trace in traces],
            description=traces[0].header.scenario.get("description"),
            data=packed_json(common | {"lives": lives}),
            columns=columns,
            library=lanes.library(),
            borders=lanes.BORDERS,
        )
        if window is not None or len(html.encode()) <= MOST_BYTES:
            break
    return html


def _windows(
    trace: Trace, turns: list[int], window: Window | None, parted: Parting | None, budget: int
) -> list[Window]:
    if window is not None:
        start, end = window[0], trace.header.end
        return [(start, min(window[1], end))] if start <= end else []
    return windows(trace, [parted.time, *turns] if parted and parted.time else turns, budget)


def _times(trace: Trace, plans: list[list[Window]]) -> list[int]:
    """Evenly spread, and just before each window, which starts from where things then stood."""
    end = trace.header.end
    edges = [start - 1 for plan in plans for start, _ in plan if start]
    # An odd number of hours or minutes, so that they do not all fall at one time of day.
    unit = HOUR if end > 3 * HOUR * _SNAPSHOTS else MINUTE if end > MINUTE * _SNAPSHOTS else 1
    return [*range(0, end, (end // _SNAPSHOTS // unit | 1) * unit), end, *edges]


def _title(traces: list[Trace], names: list[str]) -> str:
    shared, versus = life_of(traces[0].header), " against ".join(names)
    return versus if names[0].startswith(shared) else f"{shared}: {versus}"


def _facts(trace: Trace) -> str:
    header = trace.header
    facts = [format_duration(header.end, terms=3), f"{header.events:,} events"]
    facts += ["unfinished"] * (not header.finished)
    for fork in header.forks:
        changes = [f"{path} = {json.dumps(value)}" for path, value in fork.settings.items()]
        changes += [f"no {label}" for label in fork.drop]
        facts.append(f"from {moment(fork.at)} {' and '.join(changes) or 'no change'}")
    return f"{trace.path.name}: {', '.join(facts)}"


def _parting(parted: Parting, traces: list[Trace]) -> dict[str, Any]:
    texts = [
        EventDescriber(trace)(event)["text"] if event else "the trace has ended"
        for trace, event in zip(traces, parted.events, strict=True)
    ]
    return {"id": parted.id, "time": parted.time, "texts": texts}


def _graph(drawn: "nx.DiGraph[str]") -> dict[str, Any]:
    where = places(drawn)
    return {
        "nodes": [
            {"name": name, "x": round(where[name][0], 4), "y": round(where[name][1], 4), **node}
            for name, node in drawn.nodes(data=True)
        ],
        "edges": [
            {"upper": upper, "lower": lower, "main": edge["link"] in HIERARCHY}
            for upper, lower, edge in drawn.edges(data=True)
        ],
    }


def _life(
    trace: Trace,
    overview: Overview,
    drawn: "nx.DiGraph[str]",
    details: list[dict[str, Any]],
    thinning: int,
) -> dict[str, Any]:
    header, census = trace.header, overview.census
    things = {snapshot.time + 1: snapshot.things for snapshot in census.snapshots}
    snapshots = [
        snapshot
        for snapshot in (*census.snapshots[:-1:thinning], census.snapshots[-1])
        if not any(each["start"] <= snapshot.time <= each["until"] for each in details)
    ]
    changes = [0, *(fork.at for fork in header.forks)]
    return {
        "path": str(trace.path) if not trace.path.is_absolute() else trace.path.name,
        "end": header.end,
        "events": header.events,
        "unitsPerCue": header.units_per_cue,
        "hasCurrency": header.has_currency,
        "filter": [{"time": time} | regime_at(header, time)._asdict() for time in sorted(changes)],
        "measures": {name: _listed(values) for name, values in overview.measures.items()},
        "attention": list(map(_listed, overview.attention)),
        "sample": overview.surfacings,
        "marks": [mark._asdict() for mark in overview.marks],
        "episodes": overview.episodes,
        "story": [line._asdict() for line in overview.account.story],
        "untold": overview.account.untold,
        "extent": census.extent,
        "snapshots": _snapshots(snapshots, census.graph, drawn),
        "windows": [each | {"things": things.get(each["start"], [])} for each in details],
    }


def _listed(values: np.ndarray) -> list[float | None]:
    return [float(f"{value:.6g}") if np.isfinite(value) else None for value in values.tolist()]


def _snapshots(
    snapshots: list[Snapshot], ever: "nx.DiGraph[str]", drawn: "nx.DiGraph[str]"
) -> list[dict[str, Any]]:
    """Substates and links go by their places in the drawn graph, and the rest are only counted."""
    nodes, edges = np.full(len(ever), -1), np.full(ever.number_of_edges(), -1)
    for place, name in enumerate(drawn):
        if name in ever:
            nodes[ever.nodes[name]["number"]] = place
    for place, edge in enumerate(drawn.edges):
        if edge in ever.edges:
            edges[ever.edges[edge]["number"]] = place
    plain = []
    for snapshot in snapshots:
        table = np.column_stack([nodes[snapshot.nodes[:, 0]], snapshot.nodes[:, 1:]])
        links = edges[snapshot.edges]
        plain.append(
            snapshot.mind
            | {
                "time": snapshot.time,
                "nodes": table[table[:, 0] >= 0].tolist(),
                "edges": links[links >= 0].tolist(),
                "links": len(links),
                "holdings": list(snapshot.holdings.items()),
                "things": snapshot.things,
            }
        )
    return plain
