"""The tables of a study file that are keyed by the paths of parameters."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema

from minder.spec.dates import dates_as_text
from minder.spec.errors import dotted
from minder.spec.plugins import Plugin
from minder.studies.design.variation import Range, to_number, unit_of

_TRAIT_KEYS = {"distribution", "low", "high", "mean", "sd", "median", "values"}


def plain(value: Any) -> Any:
    """From Python come NumPy values, tuples, paths and classes; and from TOML, dates."""
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(inner) for inner in value]
    if isinstance(value, type):
        return Plugin(value)
    if isinstance(value, Path):
        return str(value)
    return dates_as_text(value.tolist() if hasattr(value, "tolist") else value)


def _flattened(table: Any) -> Any:
    """TOML reads an unquoted path as nested tables. Join those back into paths."""
    if not isinstance(table, dict):
        return table

    def leaves(key: tuple[str, ...], value: Any) -> dict[str, Any]:
        if not isinstance(value, dict) or value.keys() & _TRAIT_KEYS or not value:
            return {dotted(key): value}
        return {p: v for part in value for p, v in leaves((*key, part), value[part]).items()}

    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= leaves((key,), value) if key in ("scenario", "architecture") else {key: value}
    return flat


def _meaning(level: Any) -> object:
    """Equal for two spellings of one value, such as "1w" and "7d"."""
    try:
        return unit_of(level), to_number(level)
    except ValueError:
        return repr(level)


def _levels(factor: Any) -> Any:
    if isinstance(factor, dict) and all(isinstance(level, dict) for level in factor.values()):
        factor = {name: _flattened(level) for name, level in factor.items()}
    elif not isinstance(factor, list):
        raise ValueError("must be a list of values, or a table of named levels")
    if not factor:
        raise ValueError("needs at least one level")
    if isinstance(factor, list) and len(set(map(_meaning, factor))) < len(factor):
        raise ValueError("lists a level twice")
    return factor


def by_path(unit: str) -> WithJsonSchema:
    return WithJsonSchema({"type": "object", "unit": unit})


Flat = BeforeValidator(_flattened)
Changes = Annotated[dict[str, Any], Flat, by_path("table of path = value")]
Ranges = Annotated[
    dict[str, Range],
    Field(min_length=1, max_length=100),
    Flat,
    by_path("table of path = [low, high]"),
]
Where = Annotated[dict[str, Any], Flat, by_path("table of column = level")]
Levels = Annotated[Any, BeforeValidator(_levels)]
