"""Saved states in a trace's footer, from which a fold can start."""

import base64
import json
import zlib
from typing import NamedTuple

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
        plain = json.dumps({agent: state.to_dict() for agent, state in states.items()})
        return cls(events, time, base64.b64encode(zlib.compress(plain.encode(), 1)).decode())

    def state(self, agent: str) -> State:
        plain = zlib.decompressobj().decompress(base64.b64decode(self.packed), _MAX_BYTES)
        return State.from_dict(json.loads(plain)[agent])
