"""What one minder knows of the minibots. Beyond its radius, that is only what it last saw."""

from dataclasses import dataclass
from math import dist, floor, inf
from typing import TYPE_CHECKING, Final

from minder.worlds.nursery.floor import GRADES, Floor, Minibot
from minder.worlds.nursery.geometry import Point, until_circle

if TYPE_CHECKING:
    from minder.worlds.nursery.world import Nursery

FIGURE_FACTS = (
    "active", "low", "endangered", "penned", "held", "missing", "fallen", "dead", "dismissed",
)  # fmt: skip
CUES: Final = ("ditch", "flat", "stray", "wreck")


@dataclass(slots=True)
class Sighting:
    minibot: Minibot
    place: Point | None = None
    """Where it was last seen. None until it has been."""
    visible: bool = False
    grades: tuple[int, ...] = ()
    """How strong each of the cues was."""
    facts: dict[str, bool] | None = None
    """What the mind was last told of it, while it has stayed in sight."""
    ticket: int = 0


class Sight:
    def __init__(self, world: "Nursery", floor: Floor, radius: float) -> None:
        self._world, self._floor, self._radius = world, floor, radius
        self._timeline, self._body = world.clock.timeline, world.body
        self.sightings: dict[str, Sighting] = {}
        floor.watchers.append(self.attend_to)

    def attend_to(self, minibot: Minibot) -> None:
        """It has changed, or has crossed the edge of sight."""
        if minibot.name not in self.sightings:
            self.sightings[minibot.name] = Sighting(minibot)
        sighting, now = self.sightings[minibot.name], self._timeline.now
        place = minibot.motion.at(now)
        visible = dist(place, self._body.place) <= self._radius
        was, sighting.visible = sighting.visible, visible
        self._await_crossing(sighting)
        if visible:
            self._perceive(minibot, sighting, place)
        elif was:
            sighting.grades, sighting.facts = (), None
            # What vanishes from the midst of sight leaves no trail.
            if dist(place, self._body.place) <= self._radius + 1:
                sighting.place = place
            self._world.tell("held", False, minibot.name, minibot.latest)

    def look_round(self) -> None:
        """Whatever is in sight and still in trouble gives its cue again."""
        for sighting in self.sightings.values():
            if sighting.visible and any(sighting.grades):
                sighting.grades = ()
                self.attend_to(sighting.minibot)

    def change_course(self) -> None:
        """The minder has started or stopped, so every crossing falls at another time."""
        for sighting in self.sightings.values():
            self._await_crossing(sighting)

    def _await_crossing(self, sighting: Sighting) -> None:
        minibot = sighting.minibot
        sighting.ticket += 1
        if minibot.fate == "dismissed" and sighting.place is None:
            return
        now, mine, its = self._timeline.now, self._body.motion, minibot.motion
        x, y = its.at(now)
        from_x, from_y = mine.at(now)
        wait = until_circle(
            x - from_x, y - from_y, its.vx - mine.vx, its.vy - mine.vy, self._radius,
            sighting.visible,
        )  # fmt: skip
        if wait != inf and now + wait <= min(minibot.turns_at, self._body.arrives):
            self._world.schedule.after(floor(wait) + 1, self._cross, minibot, sighting.ticket)

    def _cross(self, minibot: Minibot, ticket: int) -> None:
        if ticket == self.sightings[minibot.name].ticket:
            self.attend_to(minibot)

    def _perceive(self, minibot: Minibot, sighting: Sighting, place: Point) -> None:
        world, floor, name, fate = self._world, self._floor, minibot.name, minibot.fate
        senses = world.senses
        if sighting.place is None:
            world.meet(name)
        sighting.place = place
        mine = minibot.holder is self._body
        danger = floor.danger(minibot) if fate in (None, "fallen") else 0
        want, penned = floor.want(minibot) if fate is None else 0, floor.is_penned(minibot)
        facts = {
            "missing": minibot.holder is not None and not mine,
            "held": mine,
            "active": fate is None,
            "penned": penned,
            "fallen": fate == "fallen",
            "dead": fate == "dead",
            "dismissed": fate == "dismissed",
        }
        # Neither trouble is over because it has ended badly, nor danger because it is picked up.
        if fate is None:
            facts["low"] = want > 0
        if fate == "fallen" or (fate is None and not minibot.holder):
            facts["endangered"] = danger > 0
        if facts != sighting.facts:
            for fact, holds in facts.items():
                senses.believe(fact, name, holds, minibot.latest)
        sighting.facts = facts
        stray = floor.built and fate is None and not penned
        grades: tuple[int, ...] = (danger, want, GRADES * stray, GRADES * (fate == "dead"))
        if minibot.holder:
            grades = (0,) * len(CUES)
        former, sighting.grades = sighting.grades or (0,) * len(CUES), grades
        for cue, grade, before in zip(CUES, grades, former, strict=True):
            if grade > before:
                world.show(cue, name, (grade + GRADES - 1) / (2 * GRADES - 1), minibot.latest)
