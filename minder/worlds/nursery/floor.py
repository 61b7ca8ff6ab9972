"""The nursery as it is, whatever any minder believes. Each minibot has one next event."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, cos, dist, floor, inf, nan, sin, tau
from typing import Any, Final

from minder.core.events import NO_EVENT, Recorder
from minder.core.streams import Draw, exponential, stream
from minder.core.timer import Schedule, Timeline
from minder.spec.units import MINUTE, SECOND
from minder.worlds.nursery.geometry import Box, Motion, Point, until_barrier, until_edge
from minder.worlds.nursery.scenario import NurseryScenario

GRADES: Final = 3
"""Danger and want of charge each grow in this many steps, and a minder in sight notices each."""
_TRIES: Final = 200


@dataclass(eq=False)
class Minibot:
    name: str
    draw: Draw
    motion: Motion
    empty_at: int
    """When its charge runs out."""
    fate: str | None = None
    """One of fallen, dead and dismissed."""
    holder: Any = None
    turns_at: float = inf
    latest: int = NO_EVENT
    """Its last event, which is the cause of what a minder sees of it."""
    ticket: int = 0
    """Tells its next event from those that have been overtaken."""


@dataclass(eq=False)
class Fence:
    name: str
    slot: Box
    line: Box
    holder: Any = None


class Floor:
    def __init__(
        self, scenario: NurseryScenario, timeline: Timeline, recorder: Recorder, seed: int
    ) -> None:
        self.layout, self._kind = scenario.floor, scenario.minibots
        self._timeline, self._recorder, self._seed = timeline, recorder, seed
        self._schedule = Schedule(timeline)
        self.pen = Box(*self.layout.pen)
        self.ditches = [Box(*ditch) for ditch in self.layout.ditches]
        steps = [self.layout.margin * step / GRADES for step in range(GRADES + 1)]
        self._zones = [ditch.grown(step) for ditch in self.ditches for step in steps]
        self.minibots: dict[str, Minibot] = {}
        self.watchers: list[Callable[[Minibot], None]] = []
        self.builders: list[Callable[[int], None]] = []
        """Told when the pen is complete."""
        self._lost = 0
        self.past_fates: dict[str, str] = {}
        """Of those that came to an end in the run in which a minder grew."""
        self.fences = self._scatter_fences(stream(seed, "nursery", "fences"))
        self._barriers = [*self.layout.walls.sides(), *[fence.line for fence in self.fences]]
        self.built = all(fence.line == fence.slot for fence in self.fences)
        self._draw_scenery()
        self._schedule.after(0, self.admit, self._kind.count, NO_EVENT)
        timeline.clock.process(self._schedule.process())

    def _scatter_fences(self, draw: Draw) -> list[Fence]:
        walls = self.layout.walls
        sides = zip(self.pen.sides(), self.pen.edges, walls.edges, strict=True)
        slots = [side for side, its, wall in sides if its != wall]
        fences = [Fence(f"fence-{n}", slot, slot) for n, slot in enumerate(slots, 1)]
        for fence in () if self.layout.built else fences:
            fence.line = self._within_walls(fence.slot, self.random_place(draw))
        return fences

    def _within_walls(self, line: Box, centre: Point) -> Box:
        across, up = (line.east - line.west) / 2, (line.north - line.south) / 2
        x = min(max(centre[0], across), self.layout.width - across)
        return line.centred(x, min(max(centre[1], up), self.layout.height - up))

    def _draw_scenery(self) -> None:
        self.outline("walls", "wall", self.layout.walls)
        for number, ditch in enumerate(self.ditches, 1):
            self.outline(f"ditch-{number}", "ditch", ditch)
        for fence in self.fences:
            self.outline(fence.name, "fence", fence.line)
        self.show("charger", "place", Motion(*self.layout.recharge_point))
        self.show("exit", "place", Motion(*self.layout.dismissal_point))

    def show(
        self, name: str, sort: str, motion: Motion, cause: int = NO_EVENT, sight: float = nan
    ) -> int:
        x, y = motion.at(self._timeline.now)
        state = x, y, motion.vx * SECOND, motion.vy * SECOND
        return self._recorder.move(name, sort, state, cause, sight)

    def outline(self, name: str, sort: str, box: Box, vx: float = 0.0, vy: float = 0.0) -> None:
        self.show(f"{name}/1", sort, Motion(box.west, box.south, vx, vy, self._timeline.now))
        self.show(f"{name}/2", sort, Motion(box.east, box.north, vx, vy, self._timeline.now))

    def note(self, name: str, about: str | None, cause: int, value: float = 1.0) -> int:
        return self._recorder.event("note", name, about, cause, value)

    # How things stand

    def random_place(self, draw: Draw, within: Box | None = None) -> Point:
        """A place at random, out of danger if one can be found, and else by the charger."""
        west, south, east, north = (within or self.layout.walls).grown(-0.25).edges
        for _ in range(_TRIES):
            place = west + draw() * (east - west), south + draw() * (north - south)
            if within or self.ditch_gap(place) > self.layout.margin:
                return place
        return self.layout.recharge_point

    def ditch_gap(self, place: Point) -> float:
        least = inf
        for ditch in self.ditches:
            least = min(least, ditch.gap(place[0], place[1]))
        return least

    def is_penned(self, minibot: Minibot) -> bool:
        x, y = minibot.motion.at(self._timeline.now)
        return self.built and self.pen.gap(x, y) < 0 and not minibot.holder

    def danger(self, minibot: Minibot) -> int:
        """From 0, for none, to `GRADES`."""
        gap = self.ditch_gap(minibot.motion.at(self._timeline.now))
        return 0 if self.is_penned(minibot) else _danger_grade(gap / self.layout.margin)

    def want(self, minibot: Minibot) -> int:
        """Of charge, likewise."""
        left = minibot.empty_at - self._timeline.now
        return _danger_grade(left / (self._kind.charge * self._kind.low))

    # What can be done to it

    def admit(self, count: int, cause: int) -> None:
        for _ in range(count):
            name = f"minibot-{len(self.minibots) + 1}"
            draw = stream(self._seed, "nursery", name)
            place = self.random_place(draw, self.pen if self.layout.built else None)
            empty_at = self._timeline.now + ceil(self._kind.charge * (1 + draw()) / 2)
            fate = self.past_fates.get(name)
            if fate == "fallen" and self.ditches:
                place = self._nearest_ditch(place)
            self._lost += fate is not None
            self.minibots[name] = Minibot(name, draw, Motion(*place), empty_at, fate)
            self.set_down(self.minibots[name], place, cause)
        self._count_survivors(cause)

    def lift(self, load: Minibot | Fence, holder: object, motion: Motion, cause: int) -> None:
        load.holder = holder
        self.steer(load, motion, cause)
        if isinstance(load, Fence):
            self._update_barriers()
        else:
            load.turns_at = inf
            self._look_ahead(load)

    def steer(self, load: Minibot | Fence, motion: Motion, cause: int) -> None:
        """Whoever holds it changes course. They are in the midst of acting, so are told later."""
        if isinstance(load, Fence):
            line = load.line.centred(*motion.at(self._timeline.now))
            self.outline(load.name, "fence", line, motion.vx, motion.vy)
        else:
            load.motion, load.ticket = motion, load.ticket + 1
            load.latest = self.show(load.name, load.fate or "minibot", motion, cause)
            self._schedule.after(0, self._arrive, load, load.ticket)

    def set_down(self, load: Minibot | Fence, place: Point | None, cause: int) -> None:
        """With no place, a fence goes into its slot."""
        load.holder = None
        if isinstance(load, Minibot):
            assert place is not None
            load.motion = Motion(*place)
            self._turn(load, cause)
            return
        load.line = load.slot if place is None else self._within_walls(load.slot, place)
        self.outline(load.name, "fence", load.line)
        self.built = all(fence.line == fence.slot and not fence.holder for fence in self.fences)
        self._update_barriers()
        if self.built:
            done = self.note("pen", None, cause)
            for builder in self.builders:
                builder(done)

    def recharge(self, minibot: Minibot) -> None:
        minibot.empty_at = self._timeline.now + self._kind.charge

    def drop_into_ditch(self, name: str, cause: int) -> None:
        minibot = self.minibots[name]
        if minibot.fate is None:
            minibot.motion = Motion(*self._nearest_ditch(minibot.motion.at(self._timeline.now)))
            self.end(minibot, "fallen", cause)

    def _nearest_ditch(self, place: Point) -> Point:
        return min([ditch.centre for ditch in self.ditches], key=lambda c: dist(c, place))

    def end(self, minibot: Minibot, fate: str, cause: int) -> None:
        living, minibot.fate, minibot.turns_at = minibot.fate is None, fate, inf
        minibot.holder = minibot.holder if fate == "dead" else None
        ending = self.note(fate, minibot.name, cause)
        if living:
            self._lost += 1
            self._count_survivors(ending)
        still = Motion(*minibot.motion.at(self._timeline.now))
        self._move(minibot, minibot.motion if minibot.holder else still, ending)

    # What happens by itself

    def _count_survivors(self, cause: int) -> None:
        if self.minibots:
            self.note("survival", None, cause, 1 - self._lost / len(self.minibots))

    def _update_barriers(self) -> None:
        standing = [fence.line for fence in self.fences if not fence.holder]
        self._barriers = [*self.layout.walls.sides(), *standing]
        for minibot in self.minibots.values():
            if minibot.fate is None and not minibot.holder:
                self._turn(minibot, NO_EVENT)

    def _turn(self, minibot: Minibot, cause: int) -> None:
        """It takes a new heading, which it keeps for a while or until a barrier is in the way."""
        now, draw, speed = self._timeline.now, minibot.draw, self._kind.speed / MINUTE
        x, y = minibot.motion.at(now)
        motion, minibot.turns_at = (
            Motion(x, y),
            inf if minibot.fate else float(now + self._kind.turns),
        )
        for _ in range(0 if minibot.fate else _TRIES):
            heading = tau * draw()
            vx, vy = speed * cos(heading), speed * sin(heading)
            if (room := until_barrier(self._barriers, x, y, vx, vy)) >= 1:
                leg = min(room, 1 + exponential(draw, self._kind.turns))
                motion, minibot.turns_at = Motion(x, y, vx, vy, now), float(now + floor(leg))
                break
        self._move(minibot, motion, cause)

    def _move(self, minibot: Minibot, motion: Motion, cause: int) -> None:
        minibot.motion = motion
        sort = "gone" if minibot.fate == "dismissed" else minibot.fate or "minibot"
        minibot.latest = self.show(minibot.name, sort, motion, cause)
        self._look_ahead(minibot)

    def _look_ahead(self, minibot: Minibot) -> None:
        now, motion = self._timeline.now, minibot.motion
        minibot.ticket += 1
        if minibot.fate is None:
            left, step = minibot.empty_at - now, self._kind.charge * self._kind.low / GRADES
            wait = min(minibot.turns_at - now, float(left))
            for grade in range(1, GRADES + 1):
                if (until_grade := ceil(left - grade * step)) > 0:
                    wait = min(wait, float(until_grade))
            x, y = motion.at(now)
            reach = self._kind.speed / MINUTE * wait
            if not minibot.holder and self.ditch_gap((x, y)) <= self.layout.margin + reach:
                for zone in self._zones:
                    wait = min(wait, until_edge(zone, x, y, motion.vx, motion.vy) + 1)
            self._schedule.after(max(0, floor(wait)), self._arrive, minibot, minibot.ticket)
        for watcher in self.watchers:
            watcher(minibot)

    def _arrive(self, minibot: Minibot, ticket: int) -> None:
        if ticket != minibot.ticket:
            return
        now = self._timeline.now
        if not minibot.holder and self.ditch_gap(minibot.motion.at(now)) <= 0:
            self.end(minibot, "fallen", minibot.latest)
        elif now >= minibot.empty_at and minibot.fate is None:
            self.end(minibot, "dead", NO_EVENT)
        elif now >= minibot.turns_at:
            self._turn(minibot, NO_EVENT)
        else:
            self._look_ahead(minibot)


def _danger_grade(left: float) -> int:
    """`left` is 1 at the edge of trouble, and 0 at its worst."""
    return 0 if left > 1 else min(GRADES, 1 + floor((1 - left) * GRADES))
