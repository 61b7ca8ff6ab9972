"""Reads the tables of a saved theory of value, which may have been edited."""

from collections.abc import Container, Iterable
from typing import Any

from minder.learners.saved import real

LARGEST = 1e100
"""Beyond what any life can earn, and far from where sums and products overflow."""


def names(saved: Iterable[Any], known: Container[str]) -> list[str]:
    """The entries of a list, or the keys of a table, each of which must be a substate's name."""
    for name in saved:
        if name not in known:
            raise ValueError(f"{name!r} is no substate of this mind")
    return list(saved)


def numbers(table: Any, known: Container[str], least: float = -LARGEST) -> dict[str, float]:
    """One for each substate that the table names."""
    return {name: real(table, name, least, LARGEST) for name in names(table, known)}


def truth(table: Any, key: str) -> bool:
    if not isinstance(value := table[key], bool):
        raise ValueError(f"{key} must be true or false, not {value!r}")
    return value
