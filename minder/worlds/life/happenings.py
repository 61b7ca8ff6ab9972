"""The gains, setbacks and threats that come round by themselves in `life`."""

from collections.abc import Iterator
from math import exp
from statistics import NormalDist
from typing import TYPE_CHECKING

from minder.core.conditions import parse_conditions
from minder.core.events import NO_EVENT
from minder.core.repertoire import enabled
from minder.core.streams import pick, stream
from minder.worlds.life.calendar import occasions
from minder.worlds.life.declarations import Happening, LifeEvent
from minder.worlds.script import MOST_AMOUNT

if TYPE_CHECKING:
    from minder.worlds.life.world import Life


class Happenings:
    """Each is staged as if the script had it."""

    def __init__(self, life: "Life") -> None:
        self._life = life
        self._running: dict[str, tuple[Happening, Iterator[LifeEvent]]] = {}

    def renew(self) -> None:
        """Start those that are not under way as the scenario declares them, and stop the rest."""
        former, self._running = self._running, {}
        for name, declared in enabled(self._life.scenario.happenings).items():
            if name in former and former[name][0] == declared:
                self._running[name] = former[name]
            else:
                self._running[name] = declared, self._events(name, declared)
                self._await_next(name, self._running[name][1])

    def _events(self, name: str, declared: Happening) -> Iterator[LifeEvent]:
        """Those still to come. The past ones are drawn too, so that a fork keeps in step."""
        life, scenario = self._life, self._life.scenario
        timing, draw = (
            stream(life.seed, "life", "happenings", name, part) for part in ("at", "as")
        )
        # To copy one takes a fraction of the time that it takes to make one.
        pattern = LifeEvent.model_construct(
            at=0, event=declared.event, signal=declared.signal, due=declared.due
        )
        for time in occasions(declared, scenario, 0, timing):
            about, luck = pick(draw, declared.about), draw()
            size = exp(declared.spread * NormalDist().inv_cdf(draw() or 0.5))
            if time >= life.clock.now:
                amount = min(declared.amount * size, float(MOST_AMOUNT))
                comes = luck < (declared.comes or 0)
                yield pattern.model_copy(
                    update={"at": time, "who": about, "amount": amount, "comes": comes}
                )

    def _await_next(self, name: str, events: Iterator[LifeEvent]) -> None:
        if (event := next(events, None)) is not None:
            self._life.schedule.after(
                event.at - self._life.clock.now, self._happen, name, event, events
            )

    def _happen(self, name: str, event: LifeEvent, events: Iterator[LifeEvent]) -> None:
        life = self._life
        if name not in self._running or self._running[name][1] is not events:
            return
        whereabouts = life.whereabouts.get(event.who or "")
        at_hand = whereabouts is not None and whereabouts.met is not None and not whereabouts.away
        conditions = parse_conditions(self._running[name][0].when)
        if at_hand and all((fact in life.facts) == holds for fact, _, holds in conditions):
            happened = life.recorder.event(
                "happening", name, event.who, NO_EVENT, event.amount or 0.0, detail=event.event
            )
            life.stage(event, happened)
        self._await_next(name, events)
