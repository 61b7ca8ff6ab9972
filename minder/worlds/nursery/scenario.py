"""A scenario in the `nursery` world."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from minder.core.conditions import FIGURE, TOPIC
from minder.spec.errors import KeyFault, require
from minder.spec.fields import Share, Span, Spec, written
from minder.worlds.checks import Checker
from minder.worlds.habitat import Habitat, Script
from minder.worlds.nursery.geometry import Box, Point
from minder.worlds.script import ScriptEvent

MOST_MINIBOTS = 2000
MOST_LEGS = 200_000_000

Length = Annotated[float, Field(ge=1, le=10_000, json_schema_extra={"unit": "metres"})]
Speed = Annotated[float, Field(ge=0.01, le=600, json_schema_extra={"unit": "metres a minute"})]
Coordinate = Annotated[float, Field(ge=0, le=10_000)]
Place = Annotated[
    list[Coordinate], Field(min_length=2, max_length=2, json_schema_extra={"unit": "[x, y]"})
]
Rectangle = Annotated[
    list[Coordinate],
    Field(min_length=4, max_length=4, json_schema_extra={"unit": "[west, south, east, north]"}),
]


class Layout(Spec):
    """The floor. Its south-west corner is at [0, 0]."""

    width: Length = 100.0
    """From west to east."""
    height: Length = 80.0
    """From south to north."""
    ditches: Annotated[list[Rectangle], Field(max_length=50)] = [[0, 0, 4, 50], [96, 0, 100, 50]]
    """Each as [west, south, east, north]. A minder steps over them, and a minibot falls in."""
    margin: Length = 12.0
    """A minibot this near to a ditch is endangered."""
    pen: Rectangle = [38, 62, 62, 80]
    """Where the pen is to be. It needs a fence for each side that is not a wall."""
    built: bool = False
    """Whether the fences start in place, with every minibot inside."""
    charger: Place = [50, 70]
    """The recharge point."""
    exit: Place = [50, 2]
    """The dismissal point."""

    @property
    def walls(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @property
    def recharge_point(self) -> Point:
        return self.charger[0], self.charger[1]

    @property
    def dismissal_point(self) -> Point:
        return self.exit[0], self.exit[1]

    @model_validator(mode="after")
    def _check(self) -> Self:
        boxes = {("ditches", i): Box(*ditch) for i, ditch in enumerate(self.ditches)}
        places = {(key,): Box(*2 * getattr(self, key)) for key in ("charger", "exit")}
        for key, box in (*boxes.items(), (("pen",), Box(*self.pen))):
            if box.east - box.west < 1 or box.north - box.south < 1:
                raise KeyFault(key, "east must be 1 or more past west, and north past south")
        for key, box in (*boxes.items(), (("pen",), Box(*self.pen)), *places.items()):
            if box.east > self.width or box.north > self.height:
                raise KeyFault(key, f"is outside the floor of {self.width:g} by {self.height:g}")
            if key[0] != "ditches" and any(map(box.overlaps, boxes.values())):
                raise KeyFault(key, "touches a ditch")
        if self.walls.gap(*self.charger) > -0.5:
            raise KeyFault(("charger",), "must be at least 0.5 from the walls")
        return self


class Minibots(Spec):
    """Those who have to be looked after. They are figures, named minibot-1 and so on."""

    count: Annotated[int, Field(ge=0, le=MOST_MINIBOTS)] = 10
    """How many there are at the start."""
    speed: Speed = 0.15
    """How fast they wander."""
    turns: Span = written("40min")
    """The mean time for which one keeps its heading."""
    charge: Span = written("36h")
    """How long a full charge lasts. Each arrives with between half and all of it."""
    low: Annotated[Share, Field(gt=0, lt=1)] = 0.45
    """The share of its charge at which one needs recharging."""


class Minder(Spec):
    """The body of each mind."""

    speed: Speed = 10.0
    """How fast it moves. It must be faster than a minibot."""
    sight: Length = 25.0
    """How far it senses."""
    rounds: Span = written("20min")
    """How often it takes stock of all that is in sight, and gets the cue to patrol."""
    idles: Span = written("2h")
    """The time between the cues to wander."""


class NurseryEvent(ScriptEvent):
    """Something that happens at a set time."""

    KEYS = ScriptEvent.KEYS | {"fall": (("who",), ()), "arrive": (("count",), ())}

    event: Literal[  # type: ignore[assignment]
        "fall", "arrive", "cue", "fact", "suppress", "gain", "setback", "threat"
    ]
    """What. A minibot that is made to `fall` goes into the nearest ditch, wherever it was."""
    count: Annotated[int, Field(ge=1, le=MOST_MINIBOTS)] | None = None
    """How many more minibots `arrive`."""

    @property
    def size(self) -> float | None:
        return self.count or super().size


class NurseryScenario(Habitat):
    """A minder looks after wandering minibots, among ditches, fences and a recharge point."""

    duration: Span = written("7d")
    """How long the run lasts."""
    script: Script[NurseryEvent] = []  # type: ignore[assignment]
    floor: Layout = Field(default_factory=Layout)
    minibots: Minibots = Field(default_factory=Minibots)
    minder: Minder = Field(default_factory=Minder)

    def checker(self) -> Checker:
        """One that changes facts or averts a threat needs nothing of the floor, so may be added."""
        words = self.implementation.vocabulary
        added = [name for name, a in self.actions.items() if a.sets or a.clears or a.averts]
        return Checker(self, words._replace(actions=(*words.actions, *added)))

    def population(self) -> int:
        """With all those that arrive later."""
        return self.minibots.count + sum(e.count * len(e.moments()) for e in self.script if e.count)

    def figure_names(self) -> list[str]:
        return [f"minibot-{n}" for n in range(1, min(self.population(), MOST_MINIBOTS) + 1)]

    def is_figure(self, topic: str) -> bool:
        return topic.startswith("minibot-")

    def landmarks(self) -> list[tuple[int, str, str]]:
        falls = ((at, str(e.event), e.who or "") for at, e in self.occurrences())
        return sorted(fall for fall in falls if fall[1] == "fall" and fall[0] < self.duration)

    @model_validator(mode="after")
    def _check_nursery(self) -> Self:
        if self.minder.speed <= self.minibots.speed:
            raise KeyFault(("minder", "speed"), "must be above `minibots.speed`")
        if self.population() > MOST_MINIBOTS:
            raise KeyFault(("script",), f"brings more than the limit of {MOST_MINIBOTS:,} minibots")
        if self.floor.width * self.floor.height > 10_000 * self.minder.sight**2:
            raise KeyFault(("minder", "sight"), "is too short to patrol so large a floor")
        legs = {
            ("minibots", "turns"): self.population() * self.duration / self.minibots.turns,
            ("minder", "rounds"): self.duration / self.minder.rounds,
            ("minder", "idles"): self.duration / self.minder.idles,
        }
        for key, count in legs.items():
            if count > MOST_LEGS:
                raise KeyFault(key, f"gives {count:.2g} events; the limit is {MOST_LEGS:,}")
        for name, mind in self.minds.items():
            if mind.knows is not None:
                raise KeyFault(
                    ("minds", name, "knows"), "a minder meets every minibot that it sees"
                )
        figures = dict.fromkeys(self.figure_names())
        harms = (e.who for e in self.script if e.who and str(e.event) in ("setback", "threat"))
        others = {who for who in harms if not self.is_figure(who)}
        for place, about in self.subjects():
            require(place, "figure", about, {*figures, *others, FIGURE, TOPIC})
        later = sorted(t for e in self.script if e.count for t in [*e.moments()] * e.count)
        arrivals = dict(zip(self.figure_names()[self.minibots.count :], later, strict=True))
        for index, event in enumerate(self.script):
            if not event.enabled:
                continue
            motive = self.generactivators.get(event.who or "")
            other = event.who in others and event.event != "fall"
            if event.who is not None and not (other or (event.event == "suppress" and motive)):
                require(("script", index, "who"), "figure", event.who, figures)
            if event.event == "fall" and not self.floor.ditches:
                raise KeyFault(("script", index), "there is no ditch to fall into")
            if event.at <= arrivals.get(event.who or "", -1):
                raise KeyFault(("script", index, "at"), f"comes before {event.who} has arrived")
        return self
