"""Reruns a life with something changed from a given time on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import PydanticSerializationError, to_jsonable_python

from minder.running.catalogue import Resolved, Settings, changed
from minder.running.feeding import FED, still_fed
from minder.running.idle.keys import in_all
from minder.running.idle.report import idle_keys, refuse_idle
from minder.running.result import Result
from minder.running.run import Progress, run_resolved
from minder.running.stages import as_changed, stages
from minder.running.verify import specifications, verify
from minder.spec.errors import InputError
from minder.spec.settings import split_path
from minder.spec.versions import differences
from minder.trace.explain.first_difference import Parting, parting
from minder.trace.reader import Trace, opened
from minder.trace.storage.file import Time
from minder.trace.storage.schema import Fork
from minder.worlds.scenario import Scenario
from minder.worlds.script import Occurrences, no_such_event


@dataclass(frozen=True, repr=False)
class Forked(Result):
    parting: Parting | None
    """Where its events first differ from the original's. None if they never do."""


def fork(
    trace: str | Path | Trace,
    at: Time,
    *,
    settings: Settings | None = None,
    drop: str | Sequence[str] = (),
    output: str | Path | None = None,
    progress: Progress | None = None,
) -> Forked:
    """Live a traced run again, the same up to some time and changed from then on.

    The original's own forks stay in force, except where `settings` override them.
    What a program fed to a `Live` run is fed again at the same times, unless "fed" is dropped.

    Args:
        trace: The original: a `Trace`, or its path.
        at: When the change is made, such as "2y 10d", or a date.
        settings: Changes by path, as for `run`.
        drop: Script events, by label or kind, that are not to happen from `at` on.
        output: Where the new trace goes. By default it is a new file.
        progress: Called now and then with the share that is done.

    Returns:
        A `Result` that also has a `parting`: where its events first differ, or None.

    >>> import minder
    >>> trace = minder.run(minder.Scenario(duration="2d")).trace
    >>> forked = minder.fork(trace, "1d", settings={"architecture.filter.threshold": 0.9})
    >>> forked.parting.time >= trace.ticks("1d")
    True
    """
    trace = opened(trace)
    header, (scenario, architecture) = trace.header, specifications(trace)
    if header.clock != "ms":
        raise InputError(
            f"{trace.path}: a step task cannot be forked, since its learner and its environment "
            "are built around their parameters. To go on with a change, run up to that point, "
            "and then run again with --load TRACE and --set"
        )
    if ("architecture", "learnt") in map(split_path, settings or {}):
        raise InputError(
            "architecture.learnt: a fork cannot load a learner or a mind; start a new run"
        )
    change = Fork(
        at=trace.within(at),
        settings=_storable(_with_script_read(scenario, settings or {})),
        drop=[drop] if isinstance(drop, str) else list(drop),
    )
    forks = _with(header.forks, change)
    if change.drop:
        kept = [f.model_copy(update={"drop": []}) if f is change else f for f in forks]
        script = stages(scenario, architecture, kept)[0].scenario.occurrences()
        for label in change.drop:
            if label != FED or all(feed.at < change.at for feed in still_fed(header.fed, kept)):
                _require_ahead(trace, label, change.at, script)
    # A later fork may yet switch on what this one sets.
    since = next(index for index, each in enumerate(forks) if each is change)
    pairs = as_changed(scenario, architecture, forks)[since + 1 :]
    refuse_idle(change.settings, in_all([idle_keys(*pair) for pair in pairs]))
    # Whatever else has changed would pass for the fork's doing, even if it shows only later.
    if (header.plugins or differences(header.versions)) and not (found := verify(trace)):
        raise InputError(
            f"{trace.path}: cannot be forked, since a rerun differs from it: {found.difference}. "
            "Run it afresh with minder.run"
        )
    life = Resolved(header.scenario_name, scenario, [trace.path])
    build = Resolved(header.architecture_name, architecture, [])
    result = run_resolved(
        life, build, header.seed, output, "everything", progress, forks, header.fed
    )
    return Forked(**vars(result), parting=parting(trace, result.trace))


def _with_script_read(scenario: Scenario, settings: Settings) -> Settings:
    """A trace must not need the CSV file that a setting names."""
    return {
        path: changed("scenario", scenario, settings, "the fork").table()["script"]
        if split_path(path) == ("scenario", "script") and isinstance(value, str | Path)
        else value
        for path, value in settings.items()
    }


def _storable(settings: Settings) -> dict[str, object]:
    """The header must give back the very values that the run used."""
    try:
        return dict(to_jsonable_python(dict(settings)))
    except PydanticSerializationError:
        raise InputError(
            "settings: must be numbers, text, true or false, lists or tables"
        ) from None


def _with(forks: list[Fork], change: Fork) -> list[Fork]:
    paths = [split_path(path) for path in change.settings]

    def overridden(path: str) -> bool:
        return any(split_path(path)[: len(parts)] == parts for parts in paths)

    later = [
        f.model_copy(
            update={"settings": {p: v for p, v in f.settings.items() if not overridden(p)}}
        )
        for f in forks
        if f.at > change.at
    ]
    return [*(f for f in forks if f.at <= change.at), change, *later]


def _require_ahead(trace: Trace, label: str, at: int, script: Occurrences) -> None:
    times = [time for time, event in script if label and label in (event.label, event.event)]
    if not times:
        raise InputError(f"{trace.path}: {no_such_event(label, script)}")
    if max(times) < at:
        raise InputError(
            f"{trace.path}: {label!r} happens at {trace.header.spell(max(times))}, "
            "before the fork; fork then or earlier to drop it"
        )
