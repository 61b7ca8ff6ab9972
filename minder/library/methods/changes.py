"""Finds the values in a stored table that are not the defaults.

It reads plain tables, so it serves for those of an older release and of a user's absent classes.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple, get_args

from minder.running.architecture import Architecture
from minder.running.kinds import FAMILIES, LISTED
from minder.spec.errors import Key, dotted
from minder.spec.fields import Spec
from minder.spec.files import Layer, Table
from minder.spec.validation import validated
from minder.studies.design.variation import to_number, unit_of
from minder.worlds.scenario import Scenario

_NO_BEARING = ("description", "expect")
_MOST_EVENTS = 40


class Change(NamedTuple):
    key: str
    value: str
    default: str
    """Empty where there is none."""


def in_scenario(table: Table) -> list[Change]:
    world = table.get("world", "life")
    model: type[Spec] = Scenario
    usual: Table = {}
    # A user's world may not be here, and then its keys have no defaults that are known.
    with suppress(ValueError):
        model = Scenario.chosen({"world": world})[0]
        if table.get("defaults", True):
            usual = validated(Scenario, [Layer("defaults", {"world": world})]).table()
    own = {k: v for k, v in table.items() if k not in (*_NO_BEARING, "script", "minds", "world")}
    found = [Change("world", world, "life")] * (world != "life") + list(changes(own, usual, model))
    for name, mind in table.get("minds", {}).items():
        keys = {key: value for key, value in mind.items() if key != "architecture"}
        found += changes({"minds": {name: keys}}, {}, model)
        for change in in_architecture(mind["architecture"]) if "architecture" in mind else ():
            found.append(change._replace(key=f"minds.{name}.architecture.{change.key}"))
    return found + _script(table.get("script", []), usual.get("script"), _model_of(model, "script"))


def _script(events: list[Table], usual: list[Table] | None, model: type[Spec]) -> list[Change]:
    if events == usual:
        return []
    if len(events) <= _MOST_EVENTS:
        return [Change(f"script.{n}", in_brief(event, model), "") for n, event in enumerate(events)]
    kinds = [event["event"] for event in events if event.get("enabled", True)]
    counts = ", ".join(f"{kinds.count(kind):,} {kind}" for kind in dict.fromkeys(kinds))
    return [Change("script", f"{len(kinds):,} entries: {counts}", "")]


def in_architecture(table: Table) -> list[Change]:
    own = {key: value for key, value in table.items() if key not in (*_NO_BEARING, "learnt")}
    found = list(changes(own, Architecture().table(), Architecture, ("architecture",)))
    found = [change._replace(key=change.key.removeprefix("architecture.")) for change in found]
    return found + ([Change("learnt", table["learnt"]["origin"], "")] if "learnt" in table else [])


def changes(table: Table, usual: Table, model: type[Spec], place: Key = ()) -> Iterator[Change]:
    """`usual` has the defaults that `model` does not declare, such as those of a world."""
    if place[1:] in FAMILIES and place[:1] == ("architecture",) and "kind" in table:
        usual = _of_its_kind(place[1:], table, usual)
    for key, value in table.items():
        default = usual.get(key, _default(model, key))
        inner, here = _model_of(model, key), (*place, key)
        if isinstance(value, str) and here[0] == "architecture" and here[1:] in FAMILIES:
            # Older releases stored the name of a part alone.
            value = {"kind": value}
        if here[1:] == LISTED and here[0] == "architecture":
            yield from _strategies(
                here, [value] if isinstance(value, dict) else value, default or []
            )
        elif isinstance(value, dict) and _holds_entries(model, key):
            for name, entry in value.items():
                if name in (default or {}):
                    yield from changes(entry, default[name], inner, (*here, name))
                else:
                    yield Change(dotted((*here, name)), in_brief(entry, inner) or "added", "")
        elif isinstance(value, dict):
            yield from changes(value, default if isinstance(default, dict) else {}, inner, here)
        elif _meaning(value) != _meaning(default):
            yield Change(dotted(here), spelt(value), "" if default is None else spelt(default))


def _of_its_kind(place: Key, table: Table, usual: Table) -> Table:
    """Each kind of part has defaults of its own."""
    if table["kind"] == usual.get("kind"):
        return usual
    own: Table = {}
    with suppress(ValueError):
        own = FAMILIES[place].validate(table["kind"]).table()
    return own | {"kind": usual.get("kind")}


def _strategies(place: Key, given: list[Any], usual: list[Table]) -> Iterator[Change]:
    tables = [each if isinstance(each, dict) else {"kind": each} for each in given]
    kinds, expected = ([table["kind"] for table in listed] for listed in (tables, usual))
    if kinds != expected:
        yield Change(dotted(place), spelt(kinds), spelt(expected))
    for table in tables:
        own = _of_its_kind(LISTED, table, {}) | {"kind": table["kind"]}
        yield from changes(table, own, Spec, (*place, table["kind"]))


def in_brief(table: Table, model: type[Spec]) -> str:
    """The keys of one entry that are not at their defaults, on one line."""
    return ", ".join(f"{each.key} = {each.value}" for each in changes(table, {}, model))


def spelt(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(spelt, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key} = {spelt(entry)}' for key, entry in value.items())}}}"
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")


def _meaning(value: Any) -> Any:
    """Equal for two spellings of one value, such as "1w" and "7d", or "work" and ["work"]."""
    if isinstance(value, list):
        meanings = list(map(_meaning, value))
        return meanings[0] if len(meanings) == 1 else meanings or None
    with suppress(ValueError):
        return unit_of(value), to_number(value)
    return None if value == "" else value


def _field(model: type[Spec], key: str) -> Any:
    return next((f for name, f in model.model_fields.items() if (f.alias or name) == key), None)


def _default(model: type[Spec], key: str) -> Any:
    field = _field(model, key)
    return None if field is None or field.is_required() or field.default_factory else field.default


def _within(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _within(argument)


def _model_of(model: type[Spec], key: str) -> type[Spec]:
    """That of the table under a key, or of each of its entries."""
    kinds = _within(getattr(_field(model, key), "annotation", None))
    return next((k for k in kinds if isinstance(k, type) and issubclass(k, Spec)), Spec)


def _holds_entries(model: type[Spec], key: str) -> bool:
    """Whether the keys of the table under a key are names that a user chooses."""
    kinds = _within(getattr(_field(model, key), "annotation", None))
    is_dict = any(getattr(kind, "__origin__", None) is dict for kind in kinds)
    return is_dict and _model_of(model, key) is not Spec
