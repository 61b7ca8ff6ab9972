"""A minder's body: it goes straight to one place at a time, and carries one thing."""

from collections.abc import Callable
from math import ceil, dist, inf

from minder.core.events import NO_EVENT
from minder.core.timer import Schedule, Timeline
from minder.spec.units import MINUTE
from minder.worlds.nursery.floor import Fence, Floor, Minibot
from minder.worlds.nursery.geometry import Motion, Point
from minder.worlds.nursery.scenario import Minder


class MinderBody:
    def __init__(
        self,
        name: str,
        build: Minder,
        floor: Floor,
        timeline: Timeline,
        schedule: Schedule,
        moved: Callable[[], None],
    ) -> None:
        self._name, self._sight, self._floor = name, build.sight, floor
        self._timeline, self._schedule, self._moved = timeline, schedule, moved
        self.speed = build.speed / MINUTE
        self.motion = Motion(*floor.layout.recharge_point)
        self.arrives: float = inf
        self._load: Minibot | Fence | None = None
        self.firm = self.place
        """The last place where it stood clear of the ditches."""
        floor.show(name, "minder", self.motion, sight=build.sight)

    @property
    def place(self) -> Point:
        return self.motion.at(self._timeline.now)

    @property
    def load(self) -> Minibot | Fence | None:
        if self._load is not None and self._load.holder is not self:
            self._load = None
        return self._load

    def go(self, place: Point, cause: int) -> int:
        """Set off, and say how long it will take."""
        (x, y), now = self.place, self._timeline.now
        time = ceil(round(dist((x, y), place), 6) / self.speed)
        if not time:
            self.halt()
            return 0
        self._steer(Motion(x, y, (place[0] - x) / time, (place[1] - y) / time, now), time, cause)
        self._schedule.after(time, self._arrive, self.motion)
        return time

    def halt(self) -> None:
        if self.arrives != inf:
            self._steer(Motion(*self.place), inf, NO_EVENT)

    def lift(self, load: Minibot | Fence, cause: int) -> None:
        self._load = load
        self._floor.lift(load, self, self.motion, cause)

    def _arrive(self, motion: Motion) -> None:
        if motion is self.motion:
            self.halt()

    def _steer(self, motion: Motion, time: float, cause: int) -> None:
        self.motion, self.arrives = motion, self._timeline.now + time
        if self._floor.ditch_gap(self.place) > 0 > self._floor.layout.walls.gap(*self.place) + 0.1:
            self.firm = self.place
        shown = self._floor.show(self._name, "minder", motion, cause, self._sight)
        if (load := self.load) is not None:
            self._floor.steer(load, motion, shown)
        self._moved()
