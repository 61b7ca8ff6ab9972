"""The kinds of specification file, and how to tell one from another."""

from pathlib import Path

from minder.running import catalogue
from minder.running.architecture import Architecture
from minder.running.catalogue import Reference
from minder.spec.errors import InputError, nearest, unknown
from minder.spec.fields import Spec
from minder.spec.files import read_table
from minder.studies.design.specification import Study
from minder.studies.loading import STUDIES
from minder.worlds.life.scenario import LifeScenario
from minder.worlds.tasks.scenario import TaskScenario

SHELVES = catalogue.SHELVES | {"study": STUDIES}
MODELS: dict[str, type[Spec]] = {
    "scenario": LifeScenario,
    "architecture": Architecture,
    "study": Study,
}


def kind_of(reference: Reference) -> str:
    """A file's kind shows in the keys that it uses."""
    kinds = {name: kind for kind, shelf in SHELVES.items() for name in shelf.bundled()}
    known = {kind: model.keys() for kind, model in MODELS.items()}
    known["scenario"] += TaskScenario.keys()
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
        if "world" in table:
            return "scenario"
        # Near misses count, so that a misspelt key is checked against the right kind.
        scores = {
            kind: sum(nearest(key, keys, 0.8) is not None for key in list(table)[:50])
            for kind, keys in known.items()
        }
        if len(set(scores.values())) > 1 or not isinstance(parent, str) or path.resolve() in seen:
            return max(scores, key=scores.__getitem__)
        seen.add(path.resolve())
        reference, beside = parent, path.parent
    return kinds[str(reference)]
