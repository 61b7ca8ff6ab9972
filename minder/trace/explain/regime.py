"""The settings that bear on a wait or a bid, as a trace's header and forks give them."""

from bisect import bisect_right
from itertools import pairwise
from typing import Any, NamedTuple

from minder.spec.errors import Key
from minder.spec.files import Table
from minder.spec.settings import split_path, with_setting
from minder.trace.storage.schema import Header

_DEFAULTS: Table = {
    "filter": {"kind": "threshold", "enabled": True, "urgency": True},
    "deliberative": {"enabled": True, "unlimited": False, "capacity": 3},
}


class Regime(NamedTuple):
    enabled: bool
    urgency: bool
    asks: bool
    """Whether a filter is asked for thresholds. If not, the `threshold` events are all there is."""
    capacity: int | None
    """The places in management. None if it is never full."""
    commitment: float | None = None
    """What the scheduler `bids` adds to an offer for work that is begun, if that is known."""


class Regimes:
    """Those of the first agent's whole life."""

    def __init__(self, header: Header) -> None:
        self.times = sorted({0, *(fork.at for fork in header.forks)})
        self._regimes = [regime_at(header, time) for time in self.times]
        self.ever_asks = any(regime.asks for regime in self._regimes)

    def at(self, time: int) -> Regime:
        return self._regimes[bisect_right(self.times, time) - 1]

    def between(self, start: int, end: int) -> list[tuple[int, int, Regime]]:
        """That stretch, cut wherever the regime may change."""
        if len(self.times) == 1:
            return [(start, end, self._regimes[0])]
        edges = [start, *(time for time in self.times if start < time < end), end]
        return [(first, last, self.at(first)) for first, last in pairwise(edges)]


def regime_at(header: Header, time: int) -> Regime:
    """That of the first agent."""
    agent = header.agents[0]
    own = header.scenario.get("minds", {}).get(agent, {}).get("architecture")
    path = ("scenario", "minds", agent, "architecture") if own else ("architecture",)
    tables = {name: (own or header.architecture).get(name, {}) for name in _DEFAULTS}
    order = tables["deliberative"].get("order")
    commitment = (
        order.get("commitment") if isinstance(order, dict) and order["kind"] == "bids" else None
    )
    for fork in (fork for fork in header.forks if fork.at <= time):
        for key, value in sorted(_changes(fork.settings, path), key=lambda change: len(change[0])):
            tables = with_setting(tables, key, value)
        for setting, value in fork.settings.items():
            if (key := split_path(setting)) == (
                place := (*path, "deliberative", "order", "commitment")
            ):
                commitment = value
            elif key == place[: len(key)] or key == (*place[:-1], "kind"):
                commitment = None
    filter, management = (_DEFAULTS[name] | tables[name] for name in ("filter", "deliberative"))
    # With no management it is the filter that decides what drives the body.
    enabled = bool(filter["enabled"] or not management["enabled"])
    limited = management["enabled"] and not management["unlimited"]
    return Regime(
        enabled=enabled,
        urgency=bool(filter["urgency"]),
        asks=enabled and filter["kind"] != "threshold",
        capacity=management["capacity"] if limited else None,
        commitment=commitment,
    )


def _changes(settings: Table, path: Key) -> list[tuple[Key, Any]]:
    changes: list[tuple[Key, Any]] = []
    for setting, value in settings.items():
        whole = split_path(setting)
        key = whole[len(path) :]
        if whole[: len(path)] != path or not key or str(key[0]) not in _DEFAULTS:
            continue
        if len(key) == 1:
            # A bare name chooses the kind, and keeps the keys that all kinds have.
            changes.append((key if isinstance(value, dict) else (*key, "kind"), value))
        elif key[1] in _DEFAULTS[str(key[0])]:
            changes.append((key, value))
    return changes
