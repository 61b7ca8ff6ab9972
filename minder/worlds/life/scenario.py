"""A scenario in the `life` world."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field, model_validator

from minder.core.repertoire import (
    Alarm,
    Declaration,
    FirstOrder,
    Generactivator,
    Norm,
    Plan,
    Reinforcer,
    Repertoire,
    enabled,
)
from minder.spec.errors import KeyFault, nearest
from minder.spec.fields import Name, Span, Spec, Text, written
from minder.spec.files import Table, merged
from minder.trace.expectations import Expectation
from minder.worlds.life.checks import Checker
from minder.worlds.life.declarations import (
    Concern,
    CueFamily,
    Day,
    Figure,
    FigureName,
    LifeAction,
    ScriptEvent,
)

DEFAULTS = Path(__file__).with_name("defaults.toml")
_TURNS = ("loss", "absence", "return", "gain")

D = TypeVar("D", bound=Declaration)
Declared = Annotated[dict[Name, D], Field(max_length=20_000)]


@cache
def _defaults() -> Table:
    return tomllib.loads(DEFAULTS.read_text(encoding="utf-8"))


class Scenario(Spec):
    """What happens to a mind, what it is born with, and what is expected of it."""

    world: Literal["life"] = "life"
    """The world."""
    description: Text = ""
    """One line, for lists and accounts."""
    duration: Span = written("1y")
    """How long the run lasts."""
    defaults: bool = True
    """Whether the world's own declarations lie underneath these."""
    day: Day = Field(default_factory=Day)
    figures: Annotated[dict[FigureName, Figure], Field(max_length=500)] = {}
    cues: Declared[CueFamily] = {}
    concerns: Declared[Concern] = {}
    generactivators: Declared[Generactivator] = {}
    alarms: Declared[Alarm] = {}
    plans: Declared[Plan] = {}
    actions: Declared[LifeAction] = {}
    reinforcers: Declared[Reinforcer] = {}
    norms: Declared[Norm] = {}
    script: Annotated[list[ScriptEvent], Field(max_length=100_000)] = []
    expect: Annotated[list[Expectation], Field(max_length=1000)] = []

    @model_validator(mode="before")
    @classmethod
    def _over_defaults(cls, table: Any) -> Any:
        if not isinstance(table, dict) or table.get("defaults", True) is not True:
            return table
        for section, defaults in _defaults().items():
            entries = table.get(section)
            for name, entry in entries.items() if isinstance(entries, dict) else ():
                if meant := _misspelling(str(name), defaults, _partial(section, entry)):
                    cause = (
                        f"did you mean the default {meant!r}? If not, choose a name less like it"
                    )
                    raise KeyFault((section, name), cause)
        return merged(_defaults(), table)

    @model_validator(mode="after")
    def _check(self) -> Self:
        Checker(self).check()
        return self

    def repertoire(self) -> Repertoire:
        concerns = enabled(self.concerns)
        generactivators: dict[str, FirstOrder] = {
            name: concern.model_copy(update={"on": [name, *concern.on]})
            for name, concern in concerns.items()
        }
        return Repertoire(
            concerns=frozenset(concerns),
            generactivators=generactivators | enabled(self.generactivators),
            norms=enabled(self.norms),
            alarms=enabled(self.alarms),
            plans=enabled(self.plans),
            actions=enabled(self.actions),
            reinforcers=enabled(self.reinforcers),
        )

    def motives(self) -> set[str]:
        """The names of all that can produce a motivator."""
        return {*enabled(self.concerns), *enabled(self.generactivators), *enabled(self.norms)}

    def occurrences(self) -> list[tuple[int, ScriptEvent]]:
        """The script with its repeats written out."""
        return [(time, event) for event in self.script for time in event.moments()]

    def landmarks(self) -> list[tuple[int, str, str]]:
        """The turns in the script that change how things stand with a figure."""
        steps = [(at, 1, i, e) for i, (at, e) in enumerate(self.occurrences()) if e.event in _TURNS]
        steps += [(at + e.lasts, 2, i, e) for at, _, i, e in steps if e.lasts]
        apart: dict[str, dict[int, str]] = {name: {} for name in self.figures}
        turns = []
        for time, phase, index, event in sorted(steps, key=lambda step: step[:3]):
            who, kind = event.who or "", str(event.event)
            reasons = apart[who]
            before = _standing(reasons)
            if phase == 2:
                reasons.pop(index, None)
            elif kind == "return":
                reasons.clear()
            elif kind != "gain":
                reasons[index] = kind
            after = _standing(reasons)
            if time <= self.duration and (kind == "gain" or after != before):
                turns.append((time, kind if kind == "gain" else after, who))
        return turns


def _standing(reasons: dict[int, str]) -> str:
    """The gravest of the reasons that keep a figure away, or "return" if there is none."""
    return max(reasons.values(), default="return", key=["absence", "loss"].index)


def _partial(section: str, entry: Any) -> bool:
    """Whether an entry could not stand alone."""
    model = Scenario.model_fields[section].annotation.__args__[1]  # type: ignore[union-attr]
    required = [name for name, field in model.model_fields.items() if field.is_required()]
    return isinstance(entry, dict) and not all(name in entry for name in required)


def _misspelling(name: str, defaults: Table, partial: bool) -> str | None:
    """The default that a new entry was most likely meant to change."""
    meant = None if name in defaults else nearest(name, defaults, 0.7 if partial else 0.85)
    if meant is None or partial:
        return meant
    # "anger" is no slip for "danger", nor "work-2" for "work".
    deliberate = name[0].casefold() != meant[0] or re.fullmatch(rf"{meant}[\d_-].*", name)
    return None if deliberate else meant
