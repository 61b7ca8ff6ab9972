"""How things stand with each figure as the script of a `life` goes by."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from minder.worlds.life.declarations import LifeEvent


class ScriptTurn(NamedTuple):
    """One occurrence of a script event, or the end of an absence."""

    time: int
    entry: int
    """Its place in the script."""
    event: LifeEvent
    ends: bool
    before: str
    """What kept its figure away: "loss", "absence" or, if nothing did, "return"."""
    after: str
    warned: bool
    """Whether a warning about its figure stood before it."""


@dataclass
class _FigureStatus:
    lost: bool = False
    warned: bool = False
    absences: set[tuple[int, int]] = field(default_factory=set)

    @property
    def most_serious(self) -> str:
        return "loss" if self.lost else "absence" if self.absences else "return"


def turns(script: list[LifeEvent]) -> Iterator[ScriptTurn]:
    """In the order in which the world comes to them."""
    steps = [(at, False, entry, at) for entry, event in enumerate(script) for at in event.moments()]
    steps += [
        (at + lasts, True, entry, at)
        for at, _, entry, _ in steps
        if script[entry].event == "absence" and (lasts := script[entry].lasts)
    ]
    standings = {event.who: _FigureStatus() for event in script}
    for time, ends, entry, began in sorted(steps):
        event = script[entry]
        standing = standings[event.who]
        before, warned = standing.most_serious, standing.warned
        if ends:
            standing.absences.discard((entry, began))
        elif event.event == "return":
            standing = standings[event.who] = _FigureStatus()
        elif event.event == "absence":
            standing.absences.add((entry, began))
        elif event.event == "loss":
            standing.lost = True
        elif event.event == "warning":
            standing.warned = True
        yield ScriptTurn(time, entry, event, ends, before, standing.most_serious, warned)
