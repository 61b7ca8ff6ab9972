"""Follows a mind through its trace, and keeps a compact snapshot at each of a list of times."""

from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any

import networkx as nx
import numpy as np

from minder.trace.columns import Rows
from minder.trace.replay.state import State

_MOST_MOTIVATORS = 40
_MOST_BELIEFS = 40
_MOST_TOPICS = 24


@dataclass(frozen=True)
class Snapshot:
    time: int
    mind: dict[str, Any]
    """The small parts of a state, as plain values."""
    nodes: np.ndarray
    """A row for each substate: its number, its balance, whether a habit, whether out of date."""
    edges: np.ndarray
    holdings: dict[str | None, list[int]]
    """How many substates are about each figure, and their joint balance."""
    things: list[tuple[Any, ...]]
    """The last `move` of each."""


class Census:
    def __init__(self, times: Iterable[int], named: Iterable[str | None] = ()) -> None:
        """`named` are the topics that are declared or have a colour. The rest are held as one."""
        self._named = set(named)
        self.snapshots: list[Snapshot] = []
        self.graph: nx.DiGraph[str] = nx.DiGraph(named=self._named)
        """Every substate and link that there has ever been, each with a `number`."""
        self.extent: list[float] = []
        """The least x and y that anything has had, and the greatest. Empty if there is no space."""
        self._due = deque(sorted(set(times)))
        self._state = State()
        self._nodes: dict[str, int] = {}
        self._links: dict[tuple[str, str], int] = {}
        self.things: dict[str, tuple[Any, ...]] = {}
        """The last `move` of each."""
        self.sorts: dict[str | None, bool] = {}
        """Of the things, with whether each is drawn between two corners."""
        self.haloes = False
        self.speeds: list[float] = []
        """One of the highest of each batch."""
        self.pauses: list[float] = []
        """One of the shorter times between moves, of each batch."""

    def add(self, rows: Rows) -> None:
        times, done = rows.numbers("time"), 0
        while self._due and self._due[0] < times[-1]:
            cut = int(times.searchsorted(self._due[0], "right"))
            if cut > done:
                self._fold(Rows(rows.batch.slice(done, cut - done)))
            self._snap(self._due.popleft())
            done = cut
        self._fold(Rows(rows.batch.slice(done)) if done else rows)

    def finish(self) -> None:
        while self._due:
            self._snap(self._due.popleft())
        peaks = np.zeros(len(self.graph), np.int64)
        for snapshot in self.snapshots:
            np.maximum.at(peaks, snapshot.nodes[:, 0], snapshot.nodes[:, 1])
        for _, node in self.graph.nodes(data=True):
            node["peak"] = int(peaks[node["number"]])

    def _fold(self, rows: Rows) -> None:
        self._state.fold(rows, np.ones(len(rows.batch), bool))
        graph, made = self.graph, rows.among("kind", "substate")
        for name, about, role in rows.records(made, "subject", "about", "detail"):
            if name not in self._nodes:
                self._nodes[name] = len(graph)
                graph.add_node(name, number=self._nodes[name], about=about, role=role)
        linked = rows.among("kind", "link")
        for upper, lower, link in rows.records(linked, "subject", "other", "detail"):
            if not graph.has_edge(upper, lower):
                self._links[upper, lower] = len(self._links)
                graph.add_edge(upper, lower, number=self._links[upper, lower], link=link)
        if (moved := rows.among("kind", "move") & rows.present("x") & rows.present("y")).any():
            moves = rows.records(moved, "subject", "detail", "time", "x", "y", "vx", "vy", "value")
            self.things |= {move[0]: move for move in moves}
            self.sorts |= {sort: name.endswith(("/1", "/2")) for name, sort, *_ in moves}
            self.haloes = self.haloes or any(move[-1] and move[1] != "water" for move in moves)
            speeds = np.hypot(rows.numbers("vx")[moved], rows.numbers("vy")[moved])
            pauses = np.diff(rows.numbers("time")[moved])
            for kept, sizes, share in ((self.speeds, speeds, 0.95), (self.pauses, pauses, 0.3)):
                kept += [float(np.quantile(sizes[sizes > 0], share))] if sizes.any() else []
            xs, ys = (rows.numbers(axis)[moved] for axis in "xy")
            reach = (rows.numbers("value") * rows.among("detail", "water"))[moved, None]
            points = np.column_stack([xs, ys])
            places = np.vstack([points - reach, points + reach, np.reshape(self.extent, (-1, 2))])
            self.extent = [*places.min(axis=0).tolist(), *places.max(axis=0).tolist()]

    def _snap(self, time: int) -> None:
        state = self._state
        holdings: dict[str | None, list[int]] = {}
        nodes = []
        for name, node in state.graph.nodes(data=True):
            topic = node["about"] if node["about"] in self._named else None
            balance, held = state.balances.get(name, 0), holdings.setdefault(topic, [0, 0])
            held[:] = held[0] + 1, held[1] + balance
            nodes.append((self._nodes[name], balance, node["automatic"], bool(node["assumes"])))
        ranked = sorted(state.motivators.items(), key=lambda pair: pair[1].state == "waiting")
        mind = {
            "asleep": state.asleep,
            "threshold": state.threshold,
            "valence": state.valence,
            "beliefs": nsmallest(_MOST_BELIEFS, state.beliefs),
            "unlistedBeliefs": max(0, len(state.beliefs) - _MOST_BELIEFS),
            "motivators": [{"id": id, **vars(m)} for id, m in ranked[:_MOST_MOTIVATORS]],
            "unlisted": max(0, len(ranked) - _MOST_MOTIVATORS),
        }
        edges = np.array([self._links[edge] for edge in state.graph.edges], np.int64)
        table = np.array(nodes, np.int64).reshape(-1, 4)
        self.snapshots.append(
            Snapshot(time, mind, table, edges, holdings, list(self.things.values()))
        )


def richest(graphs: "Iterable[nx.DiGraph[str]]", most: int) -> "nx.DiGraph[str]":
    """The substates that were ever richest in any of the graphs, in the order of their birth."""
    whole: nx.DiGraph[str] = nx.DiGraph()
    named: set[str | None] = {None}
    for graph in graphs:
        named |= graph.graph.get("named", set())
        for name, node in graph.nodes(data=True):
            peak = max(node["peak"], whole.nodes[name]["peak"] if name in whole else 0)
            whole.add_node(name, about=node["about"], role=node["role"], peak=peak)
        whole.add_edges_from(graph.edges(data=True))

    abouts = {name: node["about"] for name, node in whole.nodes(data=True)}
    sizes = Counter(about for about in abouts.values() if about not in named)
    if len(whole) > most and len(sizes) > _MOST_TOPICS:
        # A crowd of passing topics would take all the room. Only those that stand out are kept.
        _, usual = sizes.most_common(_MOST_TOPICS + 1)[-1]
        passing = [n for n, about in abouts.items() if 0 < sizes[about] <= usual]
        whole.remove_nodes_from(passing)

    def rank(name: str) -> tuple[bool, int]:
        # A belief holds no CUE, but the whole structure hangs from it.
        return whole.nodes[name]["role"] != "belief", -whole.nodes[name]["peak"]

    whole.remove_nodes_from(sorted(whole, key=rank)[most:])
    return whole
