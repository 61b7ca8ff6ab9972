"""All that a study's runs depend on, so that those of two studies are never mixed."""

from typing import Any, NamedTuple

from minder.running.catalogue import Resolved
from minder.running.simulation import MODEL_VERSION
from minder.running.user_code import registration
from minder.spec.versions import versions
from minder.studies.design.axes import Axis
from minder.studies.design.numbered_runs import Design
from minder.studies.execution.inputs import Inputs
from minder.studies.fingerprint import fingerprint
from minder.worlds.tasks.scenario import TaskScenario

VARIED = (
    "seeds", "first_seed", "settings", "factors", "ablations", "population", "balanced",
    "sensitivity", "robustness", "sampling", "past",
)  # fmt: skip
_EXTRAS = {"fit": "optuna", "sensitivity": "SALib"}


class Provenance(NamedTuple):
    specification: dict[str, Any]
    """What makes it this study, and not another."""
    inputs: Inputs
    """What may change under the same study, and outdate its runs."""


def provenance(design: Design, **more: Any) -> Provenance:
    """Claims and descriptions are no part of it."""
    table = design.study.table()
    extras = [library for key, library in _EXTRAS.items() if key in table]
    if design.study.fit and design.study.fit.is_of_diary:
        extras = ["scikit-learn"]
    found = {
        "model_version": MODEL_VERSION,
        "code": fingerprint(),
        "versions": versions(*extras),
        "scenarios": _tables(design.axes[0], design.scenarios),
        "architectures": _tables(design.axes[1], design.architectures),
        **{key: table.get(key) for key in VARIED},
        "measures": {name: probe.table() for name, probe in design.probes.items()},
        "series": design.series.table(),
    }
    specs = [*(life.spec for life in design.scenarios), *(b.spec for b in design.architectures)]
    if ids := [spec.id for spec in specs if isinstance(spec, TaskScenario)]:
        found["environments"] = {id: registration(id) for id in ids}
    return Provenance(found | more, Inputs.of(specs, found))


def _tables(axis: Axis, resolved: list[Resolved[Any]]) -> dict[str, Any]:
    return {level.label: r.spec.table() for level, r in zip(axis.levels, resolved, strict=True)}
