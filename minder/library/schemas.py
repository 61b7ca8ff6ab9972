"""The JSON Schemas of the files, drawn from the declarations themselves."""

from typing import Any

from minder.library.kinds import MODELS
from minder.running.architecture import FAMILIES
from minder.spec.errors import InputError, unknown
from minder.spec.fields import Spec
from minder.spec.plugins import Family
from minder.worlds.kinds import WORLDS

Schema = dict[str, Any]


def schema(kind: str) -> Schema:
    """The JSON Schema of a scenario, architecture or study file, or of one world's scenario."""
    if kind not in (known := [*MODELS, *WORLDS.bundled]):
        raise InputError(unknown("kind", kind, known))
    whole = table_schema(MODELS.get(kind) or WORLDS.implementation(kind).Parameters)
    for key, family in FAMILIES.items() if kind == "architecture" else ():
        whole["properties"][key] = {"anyOf": [_nested(m, whole) for m in tables_of(family)]}
    extends = {"type": "string", "description": "A bundled name or a path to take values from."}
    whole["properties"] = {"extends": extends, **whole["properties"]}
    return whole


def table_schema(model: type[Spec]) -> Schema:
    whole = model.model_json_schema()
    # Any entry may be a partial one that merges into a default, so an editor must demand nothing.
    for table in whole.setdefault("$defs", {}).values():
        if "enabled" in table["properties"]:
            table["requiredOnceMerged"] = table.pop("required", [])
    return whole


def _nested(model: type[Spec], outer: Schema) -> Schema:
    inner = table_schema(model)
    outer["$defs"] |= inner.pop("$defs")
    return inner


def tables_of(family: Family) -> dict[type[Spec], list[str]]:
    """The tables of a family, each with the bundled kinds that use it."""
    models: dict[type[Spec], list[str]] = {}
    for kind in family.bundled:
        models.setdefault(family.implementation(kind).Parameters, []).append(kind)
    return models
