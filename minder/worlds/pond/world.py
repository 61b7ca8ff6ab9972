"""The `pond` world. A fly is caught by turning, creeping and snapping, in that order."""

from math import cos, sin, tau
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from minder.core.events import NO_EVENT
from minder.core.protocols import Outcome
from minder.core.streams import exponential
from minder.spec.errors import KeyFault
from minder.spec.fields import Rate, Share, Span, Spec, written
from minder.spec.units import DAY
from minder.trace.measures.definitions import Measure
from minder.worlds.checks import Vocabulary
from minder.worlds.habitat import Habitat
from minder.worlds.world import World

MOST_FLIES = 200_000_000
CHAIN = ("turn", "creep", "snap")
SKIN = {"positive": "yellow", "negative": "green", None: "plain"}
SLIPPERY = "slippery"
_AWAY = 3.0
_FAILED = Outcome(False)


class Flies(Spec):
    """They come one at a time. A wrong move scares one off."""

    rate: Rate = written("12/d")
    """How often one lands, if none is there."""
    stays: Span = written("30min")
    """How long it stays if it is left alone."""
    caught: Annotated[Share, Field(gt=0)] = 0.9
    """The chance that a snap from close by catches it, unless the fact `slippery` holds."""


class PondScenario(Habitat):
    """A frog learns to catch flies, and its skin shows the flow of value that it monitors."""

    ADJUSTABLE = ("flies",)

    duration: Span = written("60d")
    """How long the run lasts."""
    flies: Flies = Field(default_factory=Flies)

    @model_validator(mode="after")
    def _check_flies(self) -> Self:
        if (count := self.flies.rate * self.duration / DAY) > MOST_FLIES:
            raise KeyFault(
                ("flies", "rate"), f"gives {count:.2g} flies; the limit is {MOST_FLIES:,}"
            )
        return self


def _share(colour: str) -> Measure:
    return Measure(
        f"The share of the time for which the skin is {colour}", reduce="level", least=0, most=1
    )


def _flow(colour: str) -> Measure:
    meaning = f"Net CUE between the last reading of valence and one that turns the skin {colour}"
    return Measure(meaning, "note", "mean", (colour,), "inflow", standard=False, note="skin")


class Pond(World):
    """A frog, flies, and a skin that shows the frog's valence."""

    Parameters = PondScenario
    defaults = Path(__file__).with_name("defaults.toml").read_text(encoding="utf-8")
    vocabulary = Vocabulary(cues=("fly",), facts=(SLIPPERY,), signals=("food",), actions=CHAIN)
    measures = {
        "success": Measure("The share of flies that are caught", reduce="mean", least=0, most=1),
        "catches": Measure("Flies caught", sentence="The frog catches a fly."),
        "yellow": _share("yellow"),
        "green": _share("green"),
        "flow_to_yellow": _flow("yellow"),
        "flow_to_green": _flow("green"),
    }
    scenario: PondScenario

    def start(self) -> None:
        self._fly: int | None = None
        """The event of its landing."""
        self._progress = 0
        self._bearing = 0.0
        self._colour = SKIN[None]
        self._spell = 0
        self.recorder.move("pond", "water", (0.0, 0.0, 0.0, 0.0), radius=_AWAY + 1)
        self._paint(NO_EVENT)
        self._await_fly()

    def retune(self, scenario: PondScenario, named: object) -> None:
        changed, self.scenario = scenario.flies.rate != self.scenario.flies.rate, scenario
        if changed:
            self._spell += 1
            self._await_fly()

    def _await_fly(self) -> None:
        if rate := self.scenario.flies.rate:
            wait = min(exponential(self.draw, DAY / rate), 2.0**61)
            self.after(1 + wait, self._land, self._spell)

    def _land(self, spell: int) -> None:
        if spell != self._spell:
            return
        self._await_fly()
        bearing = tau * self.draw()
        if self._fly is None:
            self._progress, self._bearing = 0, bearing
            self._fly = self._place("fly", "fly", _AWAY, NO_EVENT)
            self.after(self.scenario.flies.stays, self._leave, self._fly, False, self._fly)
            self.show("fly", cause=self._fly)

    def _leave(self, fly: int, caught: bool, cause: int) -> None:
        if fly == self._fly:
            self._fly, crept, self._progress = None, self._progress > 1, 0
            self.note("success", caught, cause=self._place("fly", "gone", _AWAY, cause))
            if crept:
                self._place("frog", self._colour, 0.0, cause)

    def act(self, action: str, about: str | None, cause: int) -> Outcome:
        if self._fly is None:
            return _FAILED
        if action != CHAIN[self._progress]:
            self._leave(self._fly, False, cause)
            return _FAILED
        self._progress += 1
        if action == "creep":
            self._place("frog", self._colour, _AWAY - 1, cause)
        if action != "snap":
            return Outcome(True)
        caught = self.draw("luck") < self.scenario.flies.caught and SLIPPERY not in self.facts
        self._leave(self._fly, caught, cause)
        if not caught:
            return _FAILED
        self.note("catches", cause=cause)
        return Outcome(True, "food")

    def express(self, tone: str | None, cause: int) -> None:
        if SKIN[tone] != self._colour:
            self._colour = SKIN[tone]
            self._paint(cause)

    def _paint(self, cause: int) -> None:
        self._place("frog", self._colour, _AWAY - 1 if self._progress > 1 else 0.0, cause)
        self.recorder.event("note", "skin", None, cause, 1.0, detail=self._colour)
        for colour in ("yellow", "green"):
            self.note(colour, colour == self._colour, cause=cause)

    def _place(self, thing: str, sort: str, away: float, cause: int) -> int:
        x, y = away * cos(self._bearing), away * sin(self._bearing)
        return self.recorder.move(thing, sort, (x, y, 0.0, 0.0), cause)
