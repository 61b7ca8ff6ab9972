"""Validates layered tables, and traces each fault to the layer that wrote it."""

import re
from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from minder.spec.errors import InputError, Key, KeyFault, dotted, unknown
from minder.spec.fields import Spec
from minder.spec.files import Layer, Table, merged

S = TypeVar("S", bound=Spec)

_MOST_FAULTS = 10
_WORDING = {
    "missing": "this key is required",
    "finite_number": "must be a finite number",
    "float_type": "must be a number",
    "int_type": "must be a whole number",
    "bool_type": "must be true or false",
    "string_type": "must be text, in quotes",
    "dict_type": "must be a table",
    "model_type": "must be a table",
    "list_type": "must be a list (a list of tables has [[double brackets]])",
}


class Document(Spec):
    """A whole file's table. Made in Python, it words its faults as it would a file's."""

    def __init__(self, /, **table: Any) -> None:
        try:
            super().__init__(**table)
        except ValidationError as error:
            faults = map(_fault, error.errors())
            raise refusal([_worded(type(self), table, "", *fault) for fault in faults]) from None

    # Or else pydantic would validate files through it too, and their faults would lose their keys.
    setattr(__init__, "__pydantic_base_init__", True)  # noqa: B010


def validated(model: type[S], layers: Sequence[Layer]) -> S:
    """Merge the layers into one specification, or raise an InputError that lists its faults."""
    nothing: Table = {}
    table = reduce(merged, (layer.table for layer in layers), nothing)
    try:
        model, table = model.chosen(table)
        return model.model_validate(table)
    except KeyFault as fault:
        faults = [(fault.key, fault.cause)]
    except ValidationError as error:
        faults = [_fault(details) for details in error.errors()]
    raise refusal(
        [_worded(model, table, author(layers, key).origin, key, why) for key, why in faults]
    )


def blamed(model: type[Spec], layers: Sequence[Layer], key: Key, why: str) -> str:
    """A fault that was found after the layers were validated."""
    layer = author(layers, key)
    return _worded(model, layer.table, layer.origin, key, why)


def _worded(model: type[Spec], table: Table, origin: str, key: Key, why: str) -> str:
    """A fault in the table as a whole has no key, and one in an object has no origin."""
    place = model.elsewhere(table, key)
    return ": ".join(filter(None, (place, why) if place else (origin, dotted(key), why)))


def refusal(faults: Sequence[str]) -> InputError:
    """One error that lists the first few of them."""
    more = [f"and {len(faults) - _MOST_FAULTS} more"] if len(faults) > _MOST_FAULTS else []
    return InputError("\n".join([*faults[:_MOST_FAULTS], *more]))


def checked(model: type[S], table: Table) -> S:
    """For a table that lies inside another. Raises its first fault, as a KeyFault."""
    try:
        return model.model_validate(table)
    except ValidationError as error:
        raise KeyFault(*_fault(error.errors()[0])) from None


def author(layers: Sequence[Layer], key: Key) -> Layer:
    """The last of the layers that spell out the most of `key`."""
    return max(reversed(layers), key=lambda layer: _depth(layer.table, key))


def _depth(table: Any, key: Key) -> int:
    for depth, part in enumerate(key):
        if isinstance(table, str) and isinstance(part, int):
            # It names a file that holds the list.
            break
        try:
            table = table[part]
        except (LookupError, TypeError):
            return depth
    return len(key)


def _fault(details: ErrorDetails) -> tuple[Key, str]:
    key = tuple(part for part in details["loc"] if part != "[key]")
    context = details.get("ctx", {})
    raised = context.get("error")
    if isinstance(raised, KeyFault):
        return key + raised.key, raised.cause
    if raised is not None:
        return key, str(raised)
    if details["type"] == "literal_error":
        choices = re.findall(r"'([^']*)'", context["expected"])
        return key, unknown("value", str(details["input"]), choices)
    if details["type"] == "too_long":
        return key, f"has more than the limit of {context['max_length']:,} entries"
    if details["type"] == "too_short":
        return key, f"needs {context['min_length']} or more entries"
    cause = _WORDING.get(details["type"], details["msg"].replace("Input should", "must"))
    if not isinstance(given := details["input"], dict | list):
        cause += f", not {repr(given)[:80]}"
    if details["type"] == "int_type" and isinstance(given, float) and given.is_integer():
        cause += f"; write {given:.0f}"
    if details["type"] in ("int_type", "float_type", "bool_type") and isinstance(given, str):
        cause += ", which is text"
    return key, cause
