"""Saved states in a trace's footer, from which a fold can start."""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from minder.trace.history import History
from minder.trace.state import State

_MAX_BYTES = 500_000_000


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
        """Where the footer keeps the histories as they stood here. Older traces have none."""
        return f"minder.history.{self.events}"

    def state(self, agent: str, graph: bool = True) -> State:
        """The graph is most of the work, and can be left empty."""
        plain = unpack(self.packed)[agent]
        return State.from_dict(plain if graph else plain | {"graph": {"nodes": [], "edges": []}})


def pack(folds: Mapping[str, State | History]) -> str:
    plain = json.dumps({agent: fold.to_dict() for agent, fold in folds.items()})
    return base64.b64encode(zlib.compress(plain.encode(), 1)).decode()


def unpack(packed: str) -> Any:
    return json.loads(zlib.decompressobj().decompress(base64.b64decode(packed), _MAX_BYTES))
