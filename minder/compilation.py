"""Imports the engine as mypyc compiled it at installation, if that was from this very source."""

import hashlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

PACKAGE = Path(__file__).parent
BUILDS = PACKAGE / "_compiled"
SUFFIX = EXTENSION_SUFFIXES[0]
LIBRARY = "_minder_engine"

# The three protocols stay interpreted, and so keep their docstrings and their ordinary attributes.
_ENGINE = {
    "core": "conditions events journal ledger protocols streams substate timer",
    "mind": "agenda attachment beliefs contest control deliberative execution filter meta mind "
    "modes motivator perturbance plans reactive reflexes revision selection valency",
    "value": "insistence libidinal",
    "worlds.life": "calendar company deeds routine whereabouts",
    "worlds.nursery": "body floor geometry sight",
}
MODULES = [f"minder.{home}.{name}" for home, names in _ENGINE.items() for name in names.split()]
# Compiled code also takes in the constants and types of what it imports.
_SEEN = ("core", "mind", "spec", "value", "worlds")


def build_folder() -> Path:
    """Where a build of the source as it stands belongs, for this Python."""
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for package in _SEEN:
        # Editors leave files such as `.#mind.py`, which may be links to nothing.
        for path in sorted((PACKAGE / package).rglob("[!.]*.py")):
            digest.update(path.read_bytes())
    return BUILDS / f"{sys.implementation.cache_tag}-{digest.hexdigest()[:16]}"


def _files(folder: Path) -> dict[str, Path]:
    names = (*MODULES, f"{LIBRARY}__mypyc")
    return {name: folder / (name.replace(".", "/") + SUFFIX) for name in names}


def is_built(folder: Path) -> bool:
    """Whether it holds a whole build, for this kind of machine."""
    return all(file.is_file() for file in _files(folder).values())


class _Finder:
    def __init__(self, folder: Path) -> None:
        self._files = _files(folder)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        return spec_from_file_location(name, self._files[name]) if name in self._files else None


def engage() -> str:
    """Call it before any of the engine is imported. It says how the engine will run, and why."""
    if os.environ.get("MINDER_INTERPRETED"):
        return "interpreted, since MINDER_INTERPRETED is set"
    if not any(BUILDS.glob("*-*")):
        return "interpreted, since it was not compiled at installation"
    if not is_built(folder := build_folder()):
        return "interpreted, since the source or Python has changed since installation"
    sys.meta_path.insert(0, _Finder(folder))
    return "compiled"
