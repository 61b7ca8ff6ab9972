"""Turns a life and its forks into stages, and refuses what a living mind cannot become."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from minder.core.repertoire import enabled
from minder.running.architecture import Architecture
from minder.running.catalogue import changed
from minder.spec.errors import InputError, Key, dotted
from minder.spec.files import Table
from minder.spec.settings import split_path
from minder.spec.units import format_duration
from minder.trace.schema import Fork
from minder.worlds.life.declarations import Recurring, ScriptEvent
from minder.worlds.life.scenario import Scenario

_MOTIVE = ("proposition", "attitude", "insistence", "importance", "urgency", "expires", "satiates")
# For each kind of declaration that the mind is built from, the keys that can change under it.
_ADJUSTABLE = {
    "concerns": (*_MOTIVE, *Recurring.keys()),
    "generactivators": _MOTIVE,
    "norms": (*_MOTIVE, "on", "tone", "last_resort"),
    "actions": ("takes", "succeeds", "reaches", "yields", "magnitude", "sets", "clears"),
    "reinforcers": ("on", "pays", "forfeits"),
    "plans": (),
    "alarms": (),
}

Occurrences = list[tuple[int, ScriptEvent]]


class Stage(NamedTuple):
    """What holds from `at` on. Every stage has the whole life's script, duration and figures."""

    at: int
    scenario: Scenario
    architecture: Architecture
    named: tuple[Key, ...] = ()
    """The paths that its fork set, whether or not their values differ."""


def stages(scenario: Scenario, architecture: Architecture, forks: Sequence[Fork]) -> list[Stage]:
    """The first is at time 0."""
    found, script, dropped = [Stage(0, scenario, architecture)], scenario.occurrences(), set[str]()
    for fork in forks:
        former = found[-1]
        origin = f"the fork at {format_duration(fork.at)}"
        stage = Stage(
            fork.at,
            changed("scenario", former.scenario, fork.settings, origin),
            changed("architecture", former.architecture, fork.settings, origin),
            tuple(map(split_path, fork.settings)),
        )
        for key, cause in _obstacles(former, stage) if fork.at else ():
            raise InputError(f"{origin}: {dotted(key)}: {cause}")
        dropped.update(fork.drop)
        # An event that is under way ends as the new script says.
        running = _under_way(stage.scenario, fork.at)
        script = [(t, running.get(_identity(t, e), e)) for t, e in script if t < fork.at] + [
            (time, event)
            for time, event in stage.scenario.occurrences()
            if time >= fork.at and not {event.label, event.event} & dropped
        ]
        found = [*found, stage] if fork.at else [stage]
    return [_lived(stage, found, script) for stage in found] if forks else found


def _lived(stage: Stage, whole: list[Stage], script: Occurrences) -> Stage:
    """A figure does nothing until they meet, so each can be there from the start as met."""
    last = whole[-1].scenario
    figures = {}
    for name, figure in last.figures.items():
        meeting = [other for other in whole if other.at <= max(stage.at, figure.from_)][-1]
        figures[name] = meeting.scenario.figures.get(name, figure)
    events = [e.model_copy(update={"at": at, "times": 1, "every": 0}) for at, e in script]
    update = {"script": events, "duration": last.duration, "figures": figures}
    return stage._replace(scenario=stage.scenario.model_copy(update=update))


def _identity(time: int, event: ScriptEvent) -> str:
    return f"{time} {event.model_dump(exclude={'at', 'lasts', 'times', 'every'})}"


def _under_way(scenario: Scenario, at: int) -> dict[str, ScriptEvent]:
    return {
        _identity(time, event): event
        for time, event in scenario.occurrences()
        if time < at <= time + (event.lasts or 0)
        or (time < at and event.event == "absence" and not event.lasts)
    }


def _obstacles(former: Stage, stage: Stage) -> Iterator[tuple[Key, str]]:
    old, new, at = former.scenario, stage.scenario, stage.at
    built = "the mind is built around this, so it can change only in a fork at 0d"
    if former.architecture.value.kind != stage.architecture.value.kind:
        yield ("architecture", "value", "kind"), built
    if former.architecture.deliberative.unlimited != stage.architecture.deliberative.unlimited:
        yield ("architecture", "deliberative", "unlimited"), built
    if old.day != new.day:
        yield ("scenario", "day"), built
    if old is new:
        return
    tables = old.table(), new.table()
    for section, adjustable in _ADJUSTABLE.items():
        for key in _differences(*(table[section] for table in tables)):
            if len(key) == 1 or key[1] not in adjustable:
                yield ("scenario", section, *key), built
    if new.duration < at:
        yield ("scenario", "duration"), "ends before the fork"
    met = [{n: f.from_ for n, f in enabled(s.figures).items() if f.from_ < at} for s in (old, new)]
    for name, _ in sorted(met[0].items() ^ met[1].items()):
        cause = "who was met before the fork, and when, cannot change; set a later `from`"
        yield ("scenario", "figures", name), cause
    past = [
        sorted((t, e.event, e.who or "") for t, e in s.occurrences() if t < at) for s in (old, new)
    ]
    if past[0] != past[1] or _under_way(old, at).keys() != _under_way(new, at).keys():
        yield ("scenario", "script"), "this changes what happened before the fork; fork earlier"


def _differences(old: Table, new: Table) -> Iterator[Key]:
    """The entries that only one has, and the keys at which shared entries differ."""
    for name in old | new:
        if name not in old or name not in new:
            yield (name,)
        else:
            keys = old[name] | new[name]
            yield from ((name, key) for key in keys if old[name].get(key) != new[name].get(key))
