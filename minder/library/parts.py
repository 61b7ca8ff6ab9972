"""Describes the parts of the mind that an architecture can name."""

import inspect
from collections.abc import Iterator
from typing import Any

import tomli_w

from minder.mind.parts.part import Part
from minder.running.kinds import FAMILIES, LISTED
from minder.spec.errors import InputError, KeyFault

_PARTS = {family.noun: (place, family) for place, family in FAMILIES.items()}
_NOUNS = ("filter", "scheduler", "planner", "strategy", "memory")


def bundled_parts() -> Iterator[tuple[str, str, str]]:
    """The sort, name and first line of description of each."""
    for noun in _NOUNS:
        family = _PARTS[noun][1]
        for name in family.bundled:
            yield noun, name, _description(family.implementation(name))


def part_text(reference: str) -> str | None:
    """For a name such as "filter:ratchet", an architecture that has it with all its defaults."""
    noun, colon, name = reference.partition(":")
    if not colon or noun not in _NOUNS:
        return None
    place, family = _PARTS[noun]
    try:
        table: Any = family.validate(name).table()
    except KeyFault as fault:
        raise InputError(fault.cause) from None
    except ValueError:
        raise InputError(f"{reference}: it has keys with no default, so cannot be shown") from None
    table = [table] if place == LISTED else table
    for key in reversed(place):
        table = {key: table}
    return f"# {_description(family.implementation(name))}\n{tomli_w.dumps(table)}"


def _description(part: type[Part]) -> str:
    text = part.__doc__ or inspect.getdoc(part.Parameters) or ""
    return text.partition("\n")[0].removesuffix(".")
