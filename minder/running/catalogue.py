"""Turns names, paths, typed objects and settings into validated specifications."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from minder.running.architecture import Architecture
from minder.spec.errors import InputError, Key, dotted, nearest
from minder.spec.fields import Spec
from minder.spec.files import Layer, Shelf
from minder.spec.settings import split_path, with_setting
from minder.spec.units import format_duration
from minder.spec.validation import author, validated
from minder.worlds.life.scenario import Scenario

S = TypeVar("S", bound=Spec)
Reference = str | Path
Settings = Mapping[str, Any]

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the architectures inside the package. A checkout has them beside it.
ARCHITECTURES = _PACKAGE / "architectures"
if not ARCHITECTURES.is_dir():
    ARCHITECTURES = _PACKAGE.parent / "architectures"

SHELVES = {
    "scenario": Shelf("scenario", _PACKAGE / "scenarios"),
    "architecture": Shelf("architecture", ARCHITECTURES),
}


@dataclass(frozen=True)
class Resolved(Generic[S]):
    name: str
    spec: S
    files: list[Path]


def resolve_scenario(reference: Reference | Scenario, settings: Settings) -> Resolved[Scenario]:
    resolved, layers = _resolve("scenario", Scenario, reference, settings)
    _refuse_the_unreachable(resolved.spec, layers)
    return resolved


def resolve_architecture(
    reference: Reference | Architecture, settings: Settings
) -> Resolved[Architecture]:
    return _resolve("architecture", Architecture, reference, settings)[0]


def _resolve(
    kind: str, model: type[S], reference: Reference | S, settings: Settings
) -> tuple[Resolved[S], list[Layer]]:
    if isinstance(reference, Spec):
        name, spec, layers = kind, reference, []
        if not isinstance(spec, model):
            raise InputError(f"expected a {model.__name__}, not a {type(spec).__name__}")
    else:
        for other, shelf in SHELVES.items():
            if other != kind and reference in shelf.bundled() and not Path(reference).is_file():
                names = ", ".join(SHELVES[kind].bundled())
                raise InputError(f"{reference!r} is a bundled {other}; for the {kind} try {names}")
        layers = SHELVES[kind].layers(reference)
        name, spec = Path(layers[-1].origin).stem, validated(model, layers)
    files = [layer.path for layer in layers if layer.path is not None]
    if any(_key_below(kind, path) for path in settings):
        origin = f"{layers[-1].origin if layers else kind} with --set"
        spec = changed(kind, spec, settings, origin)
        shortened = ("scenario", "duration") in map(split_path, settings)
        layers = [] if shortened else [Layer(origin, spec.table())]
    return Resolved(name, spec, files), layers


def changed(kind: str, spec: S, settings: Settings, origin: str) -> S:
    """The specification with those of the settings that are meant for its kind."""
    changes = {path: key for path in settings if (key := _key_below(kind, path))}
    if not changes:
        return spec
    if ("defaults",) in changes.values():
        raise InputError("scenario.defaults: can be set only in a file")
    table = spec.table()
    for path, key in changes.items():
        try:
            table = with_setting(table, key, settings[path], kind)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    return validated(type(spec), [Layer(origin, table)])


def _key_below(kind: str, path: str) -> Key:
    head, *key = split_path(path) or ("",)
    if head not in SHELVES or not key:
        cause = "a path starts with 'scenario.' or 'architecture.'"
        owners = {"scenario": Scenario.keys(), "architecture": Architecture.keys()}
        meant = [f"{owner}.{path}" for owner, keys in owners.items() if head in keys]
        hint = (
            f"; did you mean {(*meant, nearest(str(head), SHELVES))[0]!r}?" if key or meant else ""
        )
        raise InputError(f"{path}: {cause}{hint}")
    return tuple(key) if head == kind else ()


def _refuse_the_unreachable(scenario: Scenario, layers: list[Layer]) -> None:
    """To shorten an inherited scenario is fine. To write past your own end is a slip."""
    times: list[tuple[Key, int]] = [
        (("script", index, "at"), event.at) for index, event in enumerate(scenario.script)
    ]
    for index, expectation in enumerate(scenario.expect):
        for key, window in (("window", expectation.window), ("versus", expectation.versus)):
            if window is not None:
                times.append((("expect", index, key), window[1]))
    setters = [index for index, layer in enumerate(layers) if "duration" in layer.table]
    for place, time in times if layers else ():
        if time > scenario.duration:
            layer = author(layers, place)
            if layers.index(layer) >= max(setters, default=0):
                raise InputError(
                    f"{layer.origin}: {dotted(place)}: {format_duration(time)} is past the end "
                    f"of the run; `duration` is {format_duration(scenario.duration)}"
                )
