"""What a mind must have for a measure to be taken of it, and when in its life it has that."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from minder.spec.errors import InputError
from minder.spec.files import Table
from minder.spec.settings import split_path, with_setting
from minder.trace.measures.declared_motives import motives_in

LACKING = {
    "currency": "the theory of value has no currency",
    "wealth": "substates hold no money under this theory of value",
    "filter": "the filter is switched off",
    "management": "the mind has no management",
    "meta": "the mind has no meta-management",
    "monitoring": "the mind does not read its valence",
    "everyday": "the scenario has no everyday concern",
}
"""Each faculty, and what to say of a mind without it."""

Faculties = list[tuple[int, list[str]]]
"""Those that a mind has from each time on. The first time is 0."""


def faculties_of(scenario: Mapping[str, Any], architecture: Table, has_currency: bool) -> list[str]:
    """It takes plain tables, since those are all that a trace has."""

    def on(table: str, key: str = "enabled") -> bool:
        return bool(architecture.get(table, {}).get(key, True))

    meta = on("deliberative") and on("meta")
    has = {
        "currency": has_currency,
        # In Hayek's markets the accounts are those of bidders, which are no substates.
        "wealth": has_currency and architecture.get("value", {}).get("kind") != "hayek",
        # With no management it is the filter that decides what drives the body.
        "filter": on("filter") or not on("deliberative"),
        "management": on("deliberative"),
        "meta": meta,
        "monitoring": meta and on("meta", "monitoring"),
        "everyday": any(motive.everyday for motive in motives_in(scenario).values()),
    }
    return [name for name in LACKING if has[name]]


def inferred(
    tables: Table, changes: Iterable[tuple[int, Mapping[str, Any]]], agent: str, has_currency: bool
) -> Faculties:
    """For a trace that does not list them: from its scenario, architecture and forks' settings."""
    found: Faculties = []
    for time, settings in [(0, {}), *changes]:
        for path, value in settings.items():
            # A path that leads into a file's own defaults cannot be followed here.
            with suppress(InputError):
                tables = with_setting(tables, split_path(path), value)
        scenario = tables["scenario"]
        own = scenario.get("minds", {}).get(agent, {}).get("architecture", tables["architecture"])
        found.append(
            (time, faculties_of(scenario, own if isinstance(own, dict) else {}, has_currency))
        )
    return found
