"""Writes what was fitted as an architecture and a scenario that run."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from minder.running.catalogue import from_table
from minder.spec.errors import InputError
from minder.spec.fields import Spec
from minder.spec.files import Table, merged
from minder.studies.checking import typical_traits
from minder.studies.design.numbered_runs import Design
from minder.trace.storage.safe_writing import writing


def write_fitted(folder: Path, design: Design, number: int, settings: dict[str, Any]) -> list[str]:
    """Of the architecture with that number. Gives the two files' names, the scenario's first."""
    cell = (0, number, *design.baseline[2:])
    specs = design.specified(cell, typical_traits(design) | settings)
    stems = [re.sub(r"[^\w-]", "-", Path(each.name).stem) for each in design.architectures]
    stem = stems[number] + f"-{number + 1}" * (stems.count(stems[number]) > 1)
    names = [f"scenario-for-{stem}.toml", f"fitted-{stem}.toml"]
    for name, spec in zip(names, specs, strict=True):
        with writing(folder / name) as file:
            file.write(f"# Written by `minder fit`.\n{tomli_w.dumps(_as_written(spec))}".encode())
    return names


def _as_written(spec: Spec) -> Table:
    """Without the defaults, which a run would list by the dozen as having had no effect.

    Expectations go too: they are about the life before it was fitted, and perhaps shortened.
    """
    whole = spec.table()
    whole.pop("expect", None)
    chosen = {key: whole[key] for key in ("world", "defaults") if key in whole} | _kinds(whole)
    with suppress(InputError):
        usual = from_table(type(spec), chosen, "defaults").table()
        own = spec.model_dump(by_alias=True, exclude_none=True, exclude_defaults=True)
        brief = merged(chosen, _differences(whole, usual, own))
        short, full = (from_table(type(spec), each, "fitted") for each in (brief, whole))
        if short.table() == full.table():
            return brief
    return whole


def _kinds(table: Table) -> Table:
    """The keys that decide what the defaults of the others are."""
    inner = {key: _kinds(value) for key, value in table.items() if isinstance(value, dict)}
    found = {key: value for key, value in inner.items() if value}
    return found | ({"kind": table["kind"]} if "kind" in table else {})


def _differences(table: Table, usual: Table, own: Table) -> Table:
    """`usual` has the defaults of a world. `own` lacks those of any entry that is added to it."""
    found = {}
    for key, value in table.items():
        differs = value != usual[key] if key in usual else key in own
        if differs and isinstance(value, dict) and isinstance(usual.get(key, {}), dict):
            found[key] = _differences(value, usual.get(key, {}), own.get(key, {}))
        elif differs:
            found[key] = value
    return found
