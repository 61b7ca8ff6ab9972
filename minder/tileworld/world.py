"""The `tileworld` world. Holes open and close on a grid, and the agent scores by reaching them."""

from math import log, sqrt
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

import minder

MOST_OPEN = 1_000
MOST_HOLES = 10_000_000
NO_CAUSE = -1
Square = tuple[int, int]


class TileworldScenario(minder.World.Parameters):  # type: ignore[misc, valid-type]
    """Holes open and close on a grid. The agent chooses one, and walks there to win its score."""

    ADJUSTABLE = ("change", "gap", "life", "top_score")

    duration: Annotated[minder.Duration, Field(gt=0)] = minder.Duration("2d")
    """How long the run lasts."""
    size: Annotated[int, Field(ge=2, le=1000)] = 20
    """The squares along a side."""
    step: Annotated[minder.Duration, Field(gt=0)] = minder.Duration("1min")
    """The time to walk to the next square."""
    change: Annotated[float, Field(ge=0.001, le=1000)] = 1.0
    """The rate of change. It divides `gap` and `life`, so as many holes are open at any rate."""
    gap: Annotated[minder.Duration, Field(gt=0)] = minder.Duration("20min")
    """The mean time between openings, which come at random."""
    life: Annotated[minder.Duration, Field(gt=0)] = minder.Duration("80min")
    """The mean time for which a hole stays open. Each has from half to one and a half of this."""
    top_score: Annotated[int, Field(ge=1, le=100)] = 5
    """A hole is worth from 1 to this many points."""

    @model_validator(mode="after")
    def _check_holes(self) -> Self:
        if (count := self.life / self.gap) > MOST_OPEN:
            raise ValueError(
                f"life over gap gives {count:.2g} open holes; the limit is {MOST_OPEN:,}"
            )
        if (count := self.duration * self.change / self.gap) > MOST_HOLES:
            raise ValueError(f"change and gap give {count:.2g} holes; the limit is {MOST_HOLES:,}")
        return self


class Hole(NamedTuple):
    square: Square
    score: int


class Tileworld(minder.World):
    """The agent sees that something has changed, but must stop and think to find out what."""

    Parameters = TileworldScenario
    defaults = Path(__file__).with_name("defaults.toml").read_text(encoding="utf-8")
    vocabulary = minder.Vocabulary(
        cues=("adrift", "change", "hole"),
        figure_facts=("chosen",),
        signals=("score",),
        actions=("survey", "fill"),
        figure_actions=("fill",),
    )
    parallel = False
    measures = {
        "effectiveness": minder.Measure(
            "Score won over score offered, by the holes that closed", reduce="mean", least=0, most=1
        ),
        "score": minder.Measure("Points won", reduce="sum", sentence="The agent fills {about}."),
        "in_vain": minder.Measure("Walks that ended where the hole had closed"),
        "second_thoughts": minder.Measure("Surveys made with a hole already chosen"),
        "changes_of_mind": minder.Measure("Those after which it gave that hole up"),
    }
    scenario: TileworldScenario

    def start(self) -> None:
        size = self.scenario.size
        self.holes: dict[str, Hole] = {}
        self.square: Square = (size // 2, size // 2)
        self._opened = self._spell = 0
        self._chosen: str | None = None
        self._goal = self.square
        """Where the chosen hole is, or was."""
        self._walks = 0
        self._walking = self._changed = False
        self._frame("grid", "wall", (0, 0), size)
        self._place("agent", "minder", self.square)
        self._await_hole()

    def retune(self, scenario: TileworldScenario, named: object) -> None:
        former, self.scenario = self.scenario, scenario
        if (former.gap, former.change) != (scenario.gap, scenario.change):
            self._spell += 1
            self._await_hole()

    # The holes. No draw depends on the agent, so every architecture is offered the same ones.

    def _await_hole(self) -> None:
        wait = -log(1 - self.draw()) * self.scenario.gap / self.scenario.change
        self.after(1 + wait, self._open, self._spell)

    def _open(self, spell: int) -> None:
        if spell != self._spell:
            return
        scenario, draw = self.scenario, self.draw
        self._opened += 1
        name = f"hole-{self._opened}"
        square = int(draw() * scenario.size), int(draw() * scenario.size)
        hole = self.holes[name] = Hole(square, 1 + int(draw() * scenario.top_score))
        self.after(1 + (0.5 + draw()) * scenario.life / scenario.change, self._expire, name)
        self._await_hole()
        radius = 1.5 * sqrt(hole.score / scenario.top_score)
        self._notice(self.recorder.move(name, "hole", (*square, 0, 0), radius=radius))

    def _expire(self, name: str) -> None:
        if name in self.holes:
            self._notice(self._close(name, False, NO_CAUSE))

    def _close(self, name: str, won: bool, cause: int) -> int:
        hole = self.holes.pop(name)
        closing = self._place(name, "gone", hole.square, cause)
        # One note for each point, so that their mean weighs a hole by its score.
        for _ in range(hole.score):
            self.note("effectiveness", won, cause=closing)
        return closing

    def _notice(self, cause: int) -> None:
        """Once it has chosen, it looks up only between steps, so that thought cannot trap it."""
        self._changed = True
        if not self._walking and self._chosen not in self.holes:
            self._prompt(cause)

    def _prompt(self, cause: int) -> None:
        if self.holes:
            self.show("adrift", cause=cause)

    # The agent

    def begin(self, action: str, about: str | None, cause: int) -> int | None:
        if action != "fill":
            return None
        if about is None or about != self._chosen:
            return 0
        self._walks, self._walking = self._walks + 1, True
        self._set_out(cause)
        return self._distance(self._goal) * self.scenario.step

    def stop(self, action: str, about: str | None) -> None:
        if action == "fill" and self._walking:
            self._halt(NO_CAUSE)

    def act(self, action: str, about: str | None, cause: int) -> minder.Outcome:
        if action == "survey":
            self._survey(cause)
            return minder.Outcome(True)
        if about is None or about != self._chosen:
            return minder.Outcome(False)
        self.square, hole = self._goal, self.holes.get(about)
        self._halt(cause)
        self._choose(None, cause)
        self.after(0, self._prompt, cause)
        if hole is None:
            self.note("in_vain", about=about, cause=cause)
            return minder.Outcome(False)
        self.note("score", hole.score, about, self._close(about, True, cause))
        return minder.Outcome(True, "score", hole.score, responded=False)

    def _survey(self, cause: int) -> None:
        best = max(self.holes, key=self._appeal, default=None)
        if self._chosen is not None:
            self.note("second_thoughts", cause=cause)
            if best != self._chosen:
                self.note("changes_of_mind", cause=cause)
        self._changed = False
        self._choose(best, cause)
        if best is not None:
            # By then management has let go of the hole that it had.
            self.after(0, lambda: self.show("hole", best, cause=cause, contact=False))

    def _appeal(self, name: str) -> float:
        hole = self.holes[name]
        return hole.score / (1 + self._distance(hole.square))

    def _choose(self, name: str | None, cause: int) -> None:
        former, self._chosen = self._chosen, name
        if former == name:
            return
        if former is not None:
            self.tell("chosen", False, former, cause)
        if name is None:
            self._frame("goal", "gone", self._goal, 1)
        else:
            self._goal = self.holes[name].square
            self._frame("goal", "place", self._goal, 1)
            self.tell("chosen", True, name, cause)

    def _distance(self, square: Square) -> int:
        return abs(square[0] - self.square[0]) + abs(square[1] - self.square[1])

    def _set_out(self, cause: int) -> None:
        """Start on the next square, along the longer of the two ways left to go."""
        east, north = self._goal[0] - self.square[0], self._goal[1] - self.square[1]
        if not (east or north):
            return
        heading = (east // abs(east), 0) if abs(east) >= abs(north) else (0, north // abs(north))
        speed = 1000 / self.scenario.step
        motion = (*self.square, heading[0] * speed, heading[1] * speed)
        self.recorder.move("agent", "minder", motion, cause)
        # `act` takes the last step.
        if self._distance(self._goal) > 1:
            self.after(self.scenario.step, self._reach, self._walks, heading, cause)

    def _reach(self, walk: int, heading: Square, cause: int) -> None:
        if self._walking and walk == self._walks:
            self.square = self.square[0] + heading[0], self.square[1] + heading[1]
            self._set_out(cause)
            if self._changed:
                self._changed = False
                self.show("change")

    def _halt(self, cause: int) -> None:
        """A step that is broken off is lost."""
        self._walking = False
        self._place("agent", "minder", self.square, cause)

    def _frame(self, thing: str, sort: str, corner: Square, side: int) -> None:
        for end, offset in ((1, -0.5), (2, side - 0.5)):
            self._place(f"{thing}/{end}", sort, (corner[0] + offset, corner[1] + offset))

    def _place(self, thing: str, sort: str, at: tuple[float, float], cause: int = NO_CAUSE) -> int:
        return self.recorder.move(thing, sort, (*at, 0.0, 0.0), cause)
