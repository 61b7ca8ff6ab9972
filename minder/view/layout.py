"""Gives every substate of a life one place, so that nothing jumps as the graph changes."""

from math import tau

import networkx as nx
import numpy as np

HIERARCHY = ("informs", "spawned")
"""The links that a structure hangs by."""
_ROUNDS = 200


def places(graph: "nx.DiGraph[str]") -> dict[str, tuple[float, float]]:
    """Within the unit square. The structures fill it, above a row of the substates outside them."""
    # Orphans move up, but each is placed by the parent that it was born to.
    links = sorted(graph.edges(data=True), key=lambda edge: -edge[2]["number"])
    parents = {lower: upper for upper, lower, edge in links if edge["link"] in HIERARCHY}
    attached = {*parents, *parents.values()}
    figures = {graph.nodes[name]["about"] for name in attached} - {None}
    inside = [n for n in graph if n in attached or graph.nodes[n]["about"] in figures]
    loose = sorted(set(graph) - set(inside), key=lambda name: (-graph.nodes[name]["peak"], name))
    across = max(20 if inside else 1, round(len(loose) ** 0.5 * (2.5 if inside else 1.2)))
    if not inside and len(loose) <= 16:
        # There is room for their names, and in the order of their birth a chain reads downwards.
        loose, across = sorted(graph, key=lambda name: graph.nodes[name]["role"] == "reinforcer"), 3
    lines = -(-len(loose) // across)
    height = lines / across / 0.8 if inside else 1.0
    grid = {
        name: (
            (place % across + 0.5) / min(across, len(loose)),
            1 - height + height * (place // across + 0.5) / lines,
        )
        for place, name in enumerate(loose)
    }
    spread = _spread(graph, inside, parents) * (1, 0.96 - height) if inside else []
    return grid | {name: (float(x), float(y)) for name, (x, y) in zip(inside, spread, strict=True)}


def _spread(graph: "nx.DiGraph[str]", names: list[str], parents: dict[str, str]) -> np.ndarray:
    """The hierarchy, relaxed from a radial layout that has no crossings."""
    tree: nx.Graph[tuple[str, ...]] = nx.Graph()
    tree.add_node(())
    born = {name: place for place, name in enumerate(names)}
    richest = max(1, *(graph.nodes[name]["peak"] for name in names))

    def node_radius(name: str) -> float:
        return float(0.6 * (graph.nodes[name]["peak"] / richest) ** 0.5)

    for name in names:
        # A name that is used again can make a cycle, so only an elder counts as a parent.
        if name in parents and born[parents[name]] < born[name]:
            tree.add_edge(
                (parents[name],),
                (name,),
                weight=0.8 + node_radius(name) + node_radius(parents[name]),
            )
        else:
            hub = ("about", str(graph.nodes[name]["about"]))
            tree.add_edge((), hub, weight=1.5)
            tree.add_edge(hub, (name,), weight=0.7)
    order = {node: place for place, node in enumerate(nx.dfs_preorder_nodes(tree, ()))}
    apart, depths = np.zeros((len(order), len(order))), np.zeros(len(order))
    for parent, child in nx.dfs_edges(tree, ()):
        # Every path from a node to an earlier one leads through its parent.
        up, at = order[parent], order[child]
        apart[at, :at] = apart[:at, at] = apart[up, :at] + tree.edges[parent, child]["weight"]
        depths[at] = depths[up] + 1
    angles = np.linspace(0, tau, len(order), endpoint=False)
    start = np.column_stack([depths * np.cos(angles), depths * np.sin(angles)])
    points = _relaxed(start, apart)[[order[name,] for name in names]]
    points -= points.mean(axis=0)
    # The page's panel is wider than tall, so the longest axis is laid across it.
    points = points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]
    middle, reach = (points.max(axis=0) + points.min(axis=0)) / 2, np.ptp(points, axis=0)
    return np.asarray(0.5 + (points - middle) / np.maximum(reach, reach.max() / 2 + 1e-9))


def _relaxed(points: np.ndarray, apart: np.ndarray) -> np.ndarray:
    """Lowers Kamada and Kawai's stress by majorisation.

    networkx gives that stress to a general optimiser, which takes ten seconds for 500 substates.
    """
    pull = np.divide(1, apart, out=np.zeros_like(apart), where=apart > 0)
    # Adding a constant pins the centre, without which the Laplacian has no inverse.
    settle = np.linalg.inv(np.diag((pull**2).sum(axis=1)) - pull**2 + 1)
    for _ in range(_ROUNDS):
        across, down = (np.subtract.outer(axis, axis) for axis in points.T)
        push = pull / np.sqrt(across**2 + down**2 + 1e-9)
        points = settle @ (push.sum(axis=1)[:, None] * points - push @ points)
    return points
