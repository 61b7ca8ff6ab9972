"""The tables of an architecture whose keys depend on their `kind`."""

from functools import reduce
from typing import Any

from minder.learners.kinds import LEARNERS
from minder.mind.parts.kinds import FILTERS, MEMORIES, PLANNERS, SCHEDULERS, STRATEGIES
from minder.spec.errors import Key
from minder.spec.files import Table
from minder.spec.plugins import Family
from minder.spec.settings import entry, with_setting
from minder.value.kinds import VALUATIONS

FAMILIES: dict[Key, Family] = {
    ("filter",): FILTERS,
    ("deliberative", "order"): SCHEDULERS,
    ("deliberative", "planner"): PLANNERS,
    ("meta", "strategies"): STRATEGIES,
    ("memory",): MEMORIES,
    ("value",): VALUATIONS,
    ("learner",): LEARNERS,
}
LISTED = ("meta", "strategies")
"""The one that holds several."""


def table_chosen_by(key: Key, value: Any) -> Key | None:
    """The table whose kind a setting chooses, if that is what it does."""
    if key[-1:] == ("kind",):
        key = key[:-1]
    elif not isinstance(value, str | type):
        return None
    return key if key[:-1] == LISTED or (key in FAMILIES and key != LISTED) else None


def with_kind(architecture: Table, place: Key, kind: Any) -> Table:
    """It keeps the keys that every kind has. The rest would mean something else, or nothing."""
    family = FAMILIES.get(place) or FAMILIES[LISTED]
    model, table = family.chosen({"kind": kind})
    if former := reduce(entry, place, architecture):
        kept = model.keys() if family.chosen(former)[0] is model else family.base.Parameters.keys()
        table = {key: former[key] for key in kept if key in former} | table
    # A further setting may reach into one of the new kind's own tables.
    for name, field in model.model_fields.items():
        if isinstance(field.default, dict):
            table.setdefault(field.alias or name, field.default)
    changed: Table = with_setting(architecture, place, table, "architecture")
    return changed


def spelt_out(kind: str, key: Key, value: Any) -> Any:
    """A list of strategies as tables, so that a further setting can reach into one."""
    if (kind, *key) != ("architecture", *LISTED):
        return value
    given = [value] if isinstance(value, str | type) else value
    if not isinstance(given, list):
        return value
    return [STRATEGIES.chosen({"kind": e})[1] if isinstance(e, str | type) else e for e in given]
