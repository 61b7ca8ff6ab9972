"""All that a study's runs depend on, so that those of two studies are never mixed."""

from typing import Any

from minder.running.catalogue import Resolved
from minder.running.simulation import MODEL_VERSION
from minder.spec.plugins import carried
from minder.spec.versions import versions
from minder.studies.axes import Axis
from minder.studies.design import Design
from minder.studies.fingerprint import fingerprint

_VARIED = (
    "seeds", "first_seed", "settings", "factors", "ablations", "population", "balanced",
    "sensitivity", "robustness", "sampling",
)  # fmt: skip


def provenance(design: Design) -> dict[str, Any]:
    """Claims and descriptions are no part of it."""
    table = design.study.table()
    found = {
        "model_version": MODEL_VERSION,
        "code": fingerprint(),
        "scenarios": _tables(design.axes[0], design.scenarios),
        "architectures": _tables(design.axes[1], design.architectures),
        **{key: table.get(key) for key in _VARIED},
        "measures": {name: probe.table() for name, probe in design.probes.items()},
        "series": design.series.table(),
    }
    plugins = versions(carried(found))
    return found | {"plugins": plugins} if plugins else found


def _tables(axis: Axis, resolved: list[Resolved[Any]]) -> dict[str, Any]:
    return {level.label: r.spec.table() for level, r in zip(axis.levels, resolved, strict=True)}
