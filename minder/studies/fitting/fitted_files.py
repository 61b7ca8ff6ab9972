"""Writes what was fitted as an architecture and a scenario that run."""

import re
from pathlib import Path
from typing import Any

import tomli_w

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
            file.write(f"# Written by `minder fit`.\n{tomli_w.dumps(spec.table())}".encode())
    return names
