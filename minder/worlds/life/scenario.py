"""A scenario in the `life` world."""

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
                # A new entry that could not stand alone is most likely a misspelt old one.
                if name not in defaults and isinstance(entry, dict) and _partial(section, entry):
                    meant = nearest(str(name), defaults, cutoff=0.7)
                    if meant is not None:
                        cause = f"is new but incomplete; did you mean the default {meant!r}?"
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

    def landmarks(self) -> list[tuple[int, str, str]]:
        """The turns in the script that change how things stand with a figure."""
        turns = []
        for event in self.script:
            if event.who is not None and event.event != "cue":
                turns.append((event.at, str(event.event), event.who))
                if event.lasts is not None:
                    turns.append((event.at + event.lasts, "return", event.who))
        return sorted(turn for turn in turns if turn[0] <= self.duration)


def _partial(section: str, entry: Table) -> bool:
    model = Scenario.model_fields[section].annotation.__args__[1]  # type: ignore[union-attr]
    fields = model.model_fields.items()
    return any(field.is_required() and name not in entry for name, field in fields)
