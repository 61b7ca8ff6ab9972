"""Turns names, paths, typed objects and settings into validated specifications."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from minder.running.architecture import Architecture
from minder.spec.errors import InputError, Key, dotted, nearest, unknown
from minder.spec.fields import Spec
from minder.spec.files import Layer, Shelf, read_table
from minder.spec.settings import split_path, with_setting
from minder.spec.units import format_duration
from minder.spec.validation import author, validated
from minder.worlds.life.scenario import Scenario

S = TypeVar("S", bound=Spec)
Reference = str | Path
Settings = Mapping[str, Any]

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the architectures inside the package. A checkout has them beside it.
_ARCHITECTURES = _PACKAGE / "architectures"
if not _ARCHITECTURES.is_dir():
    _ARCHITECTURES = _PACKAGE.parent / "architectures"

SHELVES = {
    "scenario": Shelf("scenario", _PACKAGE / "scenarios"),
    "architecture": Shelf("architecture", _ARCHITECTURES),
}
MODELS: dict[str, type[Spec]] = {"scenario": Scenario, "architecture": Architecture}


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
        layers = SHELVES[kind].layers(reference)
        name, spec = Path(layers[-1].origin).stem, validated(model, layers)
    files = [layer.path for layer in layers if layer.path is not None]
    changes = {path: key for path in settings if (key := _key_below(kind, path))}
    if changes:
        table = spec.table()
        for path, key in changes.items():
            try:
                table = with_setting(table, key, settings[path], kind)
            except InputError as error:
                raise InputError(f"--set {path}: {error}") from None
        layers = [Layer(f"{layers[-1].origin if layers else kind} with --set", table)]
        spec = validated(model, layers)
        if ("duration",) in changes.values():
            layers = []
    return Resolved(name, spec, files), layers


def _key_below(kind: str, path: str) -> Key:
    head, *key = split_path(path) or ("",)
    if head not in MODELS or not key:
        cause = "a path starts with 'scenario.' or 'architecture.'"
        hint = "" if head in MODELS else f"; {unknown('start', str(head), MODELS)}"
        raise InputError(f"--set {path}: {cause}{hint}")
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


def kind_of(reference: Reference) -> str:
    """Whether a name or a file is a scenario or an architecture, by the keys that it uses."""
    kinds = {name: kind for kind, shelf in SHELVES.items() for name in shelf.bundled()}
    seen: set[Path] = set()
    beside = Path()
    while reference not in kinds:
        try:
            path = SHELVES["scenario"].find(reference, beside)
        except InputError:
            if seen:
                return kinds[nearest(str(reference), kinds) or "mourning"]
            names = [*kinds, *map(str, Path(reference).parent.glob("*.toml"))]
            raise InputError(unknown("name or file", str(reference), names)) from None
        table = read_table(path)
        parent = table.pop("extends", None)
        # Near misses count, so that a misspelt key is checked against the right kind.
        scores = {
            kind: sum(nearest(key, model.keys(), 0.8) is not None for key in list(table)[:50])
            for kind, model in MODELS.items()
        }
        if len(set(scores.values())) > 1 or not isinstance(parent, str) or path.resolve() in seen:
            return max(scores, key=scores.__getitem__)
        seen.add(path.resolve())
        reference, beside = parent, path.parent
    return kinds[str(reference)]
