"""Saved states in a trace's footer, from which a fold can start."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from minder.trace.packing import deflated, inflated
from minder.trace.replay.running_totals import History
from minder.trace.replay.state import State


class Checkpoint(NamedTuple):
    events: int
    """How many events it sums up."""
    time: int
    """That of the last event among them."""
    packed: str

    @classmethod
    def of(cls, events: int, time: int, states: dict[str, State]) -> "Checkpoint":
        return cls(events, time, pack(states))

    @property
    def history_key(self) -> str:
        """Where the footer keeps the histories as they stood here."""
        return f"minder.history.{self.events}"

    def state(self, agent: str, graph: bool = True) -> State:
        """The graph is most of the work, and can be left empty."""
        plain = unpack(self.packed)[agent]
        return State.from_dict(plain if graph else plain | {"graph": {"nodes": [], "edges": []}})


def pack(folds: Mapping[str, State | History]) -> str:
    plain = json.dumps({agent: fold.to_dict() for agent, fold in folds.items()})
    return deflated(plain.encode())


def unpack(packed: str) -> Any:
    return json.loads(inflated(packed))
