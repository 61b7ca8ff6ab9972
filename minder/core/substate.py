"""Substates, and the graph that holds their hierarchy."""

from typing import Any, Final, Literal

import networkx as nx

from minder.core.events import Recorder

Role = Literal[
    "belief", "generactivator", "means", "reinforcer", "learnt-reinforcer", "model", "evaluator",
    "alarm", "norm", "fear",
]  # fmt: skip
Link = Literal["informs", "spawned", "uses", "derives", "supplies"]

_HIERARCHY: Final = ("informs", "spawned")


class Substate:
    """A part of the mind that can be strong or weak, and can be out of date."""

    __slots__ = (
        "about", "assumes", "automatic", "capital", "doubt", "innate", "insistence", "motive",
        "name", "role", "selected", "surprise",
    )  # fmt: skip

    def __init__(
        self,
        name: str,
        role: Role,
        about: str | None = None,
        innate: bool = False,
        insistence: float = 0.0,
        capital: float = 0.0,
    ) -> None:
        self.name = name
        self.role = role
        self.about = about
        self.innate = innate
        self.insistence = insistence
        """The hand-set insistence of its motivators."""
        self.capital = capital
        self.motive: str | None = None
        """The declared name that it stems from, if it is a generactivator."""
        self.assumes: dict[str, bool] = {}
        """What it still takes to be so of its figure, against the mind's belief."""
        self.doubt = 0
        """Attempts so far to make it give those assumptions up."""
        self.surprise = 0.0
        """How far the facts will take it by surprise, when it next meets them."""
        self.automatic = False
        self.selected = True


class SubstateGraph:
    """Every change goes through here, so the trace can rebuild the graph."""

    def __init__(self, recorder: Recorder) -> None:
        self.graph: Any = nx.DiGraph()
        self.substates: dict[str, Substate] = {}
        self._recorder = recorder
        self._kin: dict[str, tuple[Substate | None, list[Substate]]] = {}
        """Parents and children, as read from the graph since it last changed."""

    def add(self, substate: Substate, cause: int, cue: str | None = None) -> int:
        name, about, role = substate.name, substate.about, substate.role
        self.substates[name] = substate
        self.graph.add_node(name, role=role, about=about, cue=cue, automatic=False, assumes={})
        return self._recorder.relation("substate", name, cue, about, role, cause)

    def link(self, upper: Substate, lower: Substate, link: Link, cause: int) -> None:
        self._kin.clear()
        self.graph.add_edge(upper.name, lower.name, link=link)
        self._recorder.relation("link", upper.name, lower.name, lower.about, link, cause)

    def supply(self, supplier: Substate, buyer: Substate, cause: int) -> None:
        """One's action has set the stage for the other. It is noted the first time."""
        if supplier is not buyer and not self.graph.has_edge(supplier.name, buyer.name):
            self.link(supplier, buyer, "supplies", cause)

    def remove(self, substate: Substate, cause: int) -> int:
        """Drop a substate. Its children move up the hierarchy to take its place."""
        parent = self.parent(substate)
        children = self.children(substate)
        self._kin.clear()
        self.graph.remove_node(substate.name)
        del self.substates[substate.name]
        substate.selected = False
        removal = self._recorder.event("deselect", substate.name, substate.about, cause)
        if parent is not None:
            for child in children:
                self.link(parent, child, "spawned", removal)
        return removal

    def parent(self, substate: Substate) -> Substate | None:
        return self._neighbours(substate)[0]

    def children(self, substate: Substate) -> list[Substate]:
        return self._neighbours(substate)[1]

    def _neighbours(self, substate: Substate) -> tuple[Substate | None, list[Substate]]:
        name = substate.name
        if name not in self._kin:
            above = self._in_hierarchy(self.graph.pred[name])
            self._kin[name] = above[0] if above else None, self._in_hierarchy(self.graph.succ[name])
        return self._kin[name]

    def _in_hierarchy(self, edges: Any) -> list[Substate]:
        return [self.substates[name] for name, edge in edges.items() if edge["link"] in _HIERARCHY]

    def below(self, root: Substate) -> list[Substate]:
        """All that has grown under a substate, each parent before its children."""
        return [self.substates[name] for _, name in nx.bfs_edges(self.graph, root.name)]

    def set_automatic(self, substate: Substate, automatic: bool, cause: int) -> None:
        substate.automatic = self.graph.nodes[substate.name]["automatic"] = automatic
        self._recorder.event("sink" if automatic else "rise", substate.name, substate.about, cause)

    def assume(self, substate: Substate, fact: str, holds: bool, cause: int) -> None:
        substate.assumes[fact] = self.graph.nodes[substate.name]["assumes"][fact] = holds
        self._recorder.event("assume", substate.name, substate.about, cause, holds, detail=fact)

    def accept(self, substate: Substate, fact: str, cause: int) -> int:
        substate.doubt, substate.surprise = 0, 0.0
        del substate.assumes[fact], self.graph.nodes[substate.name]["assumes"][fact]
        return self._recorder.event("accept", substate.name, substate.about, cause, detail=fact)
