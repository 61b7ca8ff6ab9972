"""Refuses a study that varies one parameter in two ways."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from itertools import product
from typing import Any

from minder.spec.errors import InputError, Key, dotted
from minder.spec.settings import split_path
from minder.studies.design.axes import Axis
from minder.studies.design.specification import Study


def refuse_overlaps(
    study: Study, axes: Sequence[Axis], blame: Callable[[Key], AbstractContextManager[None]]
) -> None:
    """If two things set one parameter, a column would name a value that the run never had."""
    ranged = study.sensitivity or study.fit
    claims: list[tuple[Key, Any]] = [(("population",), study.population)]
    claims += [(("ranges",), ranged.ranges if ranged else ())]
    if study.robustness is not None:
        for path in study.robustness.parameters:
            if split_path(path) in map(split_path, (*study.population, *study.factors)):
                with blame(("robustness", "parameters")):
                    raise InputError(f"{path} is already varied")
    claims += [
        (axis.key, {path for level in axis.levels for path in level.settings}) for axis in axes
    ]
    owners: dict[Key, tuple[Key, str]] = {}
    for key, paths in claims:
        parts = {split_path(path): path for path in sorted(paths)}
        for mine, (theirs, (owner, other)) in product(parts, owners.items()):
            if mine[: len(theirs)] == theirs[: len(mine)]:
                with blame(key):
                    raise InputError(f"{other} is already varied under {dotted(owner)}")
        owners |= {mine: (key, path) for mine, path in parts.items()}
