"""The past that a study's lives start from: a few minds, each grown once."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from minder.core.streams import stream
from minder.running.architecture import Architecture
from minder.running.catalogue import with_settings
from minder.running.inheritance import Inheritance, inheritance_of
from minder.running.runner import start
from minder.spec.errors import KeyFault
from minder.spec.fields import OneOrMore, Span, Spec
from minder.spec.settings import split_path
from minder.spec.units import format_duration
from minder.studies.design.parameter_tables import Changes
from minder.studies.fingerprint import fingerprint
from minder.worlds.habitat import Habitat
from minder.worlds.scenario import Scenario

OF_THE_LIFE = ("scenario.duration", "scenario.script", "scenario.expect")


class Past(Spec):
    """Minds that are grown once, in the scenario without its script. Lives take them in turn."""

    duration: Span
    """How long each is grown for."""
    minds: Annotated[int, Field(ge=1, le=100_000)] = 12
    """How many. Intervals rest on this number where it is less than `seeds`."""
    traits: OneOrMore[str] = []
    """The paths in `population` that are drawn once for each past. The rest start with the life."""
    later: OneOrMore[str] = []
    """Paths that a factor, an ablation or a range changes only once the past is over."""
    settings: Changes = {}
    """Changes to the past alone."""
    first_seed: Annotated[int, Field(ge=0, lt=2**62)] | None = None
    """That of the first past. Left out, it is the study's."""

    def shaped_by(
        self, fixed: dict[str, Any], varied: dict[str, Any], script: list[dict[str, Any]]
    ) -> dict[str, Any]:
        """The settings of a past, from those of the whole study and those of one run."""
        reaching = fixed | {p: v for p, v in varied.items() if not under(p, self.later)}
        kept = {path: value for path, value in reaching.items() if not under(path, OF_THE_LIFE)}
        own: list[Any] = [format_duration(self.duration), script, []]
        return kept | dict(zip(OF_THE_LIFE, own, strict=True)) | self.settings


def namings(life: Scenario) -> list[dict[str, Any]]:
    """Events that never happen, for the names that only the life's script makes known."""
    if not isinstance(life, Habitat):
        return []
    silent = life.model_copy(update={"script": []})
    try:
        silent.checker().check()
    except KeyFault:
        naming = [event for event in life.script if event.fact or event.cue or event.signal]
        return [event.table() | {"at": "0d", "enabled": False} for event in naming]
    return []


def under(path: str, tables: Iterable[str]) -> bool:
    """Whether the path is one of those, or lies within one."""
    return any(split_path(path)[: len(table)] == table for table in map(split_path, tables))


def seed_of_past(number: int) -> int:
    """Not the number itself, or the life with that seed would have the same days over again."""
    return int(stream(number, "past")() * 2**53)


class GrowthResult(NamedTuple):
    minds: Inheritance | None
    error: str | None = None
    traceback: str | None = None


@dataclass(frozen=True)
class PastJob:
    """The growing of one past. Like a job, it carries all that it needs."""

    number: int
    scenario: Scenario
    architecture: Architecture
    settings: dict[str, Any]
    seed: int
    code: str = field(default_factory=fingerprint)

    def specified(self) -> tuple[Scenario, Architecture]:
        return with_settings(self.scenario, self.architecture, self.settings)

    def digest(self) -> str:
        """The same for any two that give the same minds, however their files spell them."""
        tables = [spec.table() | {"description": ""} for spec in self.specified()]
        return hashlib.sha256(json.dumps([self.number, self.seed, tables]).encode()).hexdigest()

    def carry_out(self) -> GrowthResult:
        scenario, architecture = self.specified()
        simulation = start(scenario, architecture, self.seed)
        for _ in simulation.advance(scenario.duration):
            pass
        return GrowthResult(inheritance_of(simulation.learnt(), f"past {self.number}"))

    def failure(self, error: str, traceback: str | None = None) -> GrowthResult:
        return GrowthResult(None, f"in growing past {self.number}: {error}", traceback)
