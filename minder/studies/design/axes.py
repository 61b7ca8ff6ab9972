"""What a study crosses into a grid of conditions."""

from typing import Any, NamedTuple

from minder.running.catalogue import Resolved
from minder.spec.errors import Key
from minder.studies.design.specification import BASELINE, Study

Cell = tuple[int, ...]
"""A condition, as the index of its level on each axis."""


class Level(NamedTuple):
    label: Any
    settings: dict[str, Any]


class Axis(NamedTuple):
    name: str
    levels: list[Level]
    key: Key
    """Where the study's file declares it."""


def axes_of(
    study: Study, scenarios: list[Resolved[Any]], architectures: list[Resolved[Any]]
) -> list[Axis]:
    axes = [
        _axis_of_names("scenario", scenarios),
        _axis_of_names("architecture", architectures),
        *(_factor(name, levels) for name, levels in study.factors.items()),
    ]
    if study.ablations:
        levels = [Level(*level) for level in {BASELINE: {}, **study.ablations}.items()]
        axes.append(Axis("ablation", levels, ("ablations",)))
    return axes


def _axis_of_names(name: str, resolved: list[Resolved[Any]]) -> Axis:
    labels: list[str] = []
    for entry in resolved:
        label, copies = entry.name, 1
        while label in labels:
            copies += 1
            label = f"{entry.name} ({copies})"
        labels.append(label)
    return Axis(name, [Level(label, {}) for label in labels], (f"{name}s",))


def _factor(name: str, levels: list[Any] | dict[str, dict[str, Any]]) -> Axis:
    if isinstance(levels, dict):
        return Axis(name, [Level(*level) for level in levels.items()], ("factors", name))
    return Axis(name, [Level(value, {name: value}) for value in levels], ("factors", name))
