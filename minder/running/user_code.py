"""Finds the code in specifications that is not Minder's: only a rerun can tell what it does now."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel

from minder.spec.plugins import Plugin
from minder.worlds.tasks.scenario import TaskScenario


class UserCode(NamedTuple):
    name: str
    module: str
    definition: object = None
    """The class or function, unless only its module is known."""


def user_code(value: Any) -> Iterator[UserCode]:
    """At any depth of specifications, tables and lists, whatever family a class is of."""
    if isinstance(value, Plugin):
        yield UserCode(str(value), value.implementation.__module__, value.implementation)
    elif isinstance(value, BaseModel):
        model, within = type(value), list(user_code(vars(value)))
        yield from within
        # The `Parameters` of a user's class go by that class's name.
        if not model.__module__.startswith("minder.") and not within:
            yield UserCode(model.__qualname__, model.__module__, model)
        if isinstance(value, TaskScenario):
            yield from _environment(value.id)
    elif isinstance(value, dict):
        yield from user_code([*value, *value.values()])
    elif isinstance(value, list | tuple | set | frozenset):
        for inner in value:
            if type(inner) not in (str, int, float, bool):
                yield from user_code(inner)


def registration(id: str) -> dict[str, Any] | None:
    """All that Gymnasium makes an environment from, if that is plain data and bundled code."""
    import gymnasium

    spec = gymnasium.registry[id]
    if spec.additional_wrappers or not str(spec.entry_point).startswith(("gymnasium.", "minder.")):
        return None
    table = {key: getattr(spec, key) for key in ("entry_point", "kwargs", "max_episode_steps")}
    try:
        json.dumps(table)
    except (TypeError, ValueError):
        return None
    return table


def _environment(id: str) -> Iterator[UserCode]:
    import gymnasium

    if registration(id) is not None:
        return
    spec = gymnasium.registry[id]
    for maker in (spec.entry_point, *(wrapper.entry_point for wrapper in spec.additional_wrappers)):
        if isinstance(maker, str):
            yield UserCode(id, maker.partition(":")[0])
        else:
            yield UserCode(id, getattr(maker, "__module__", ""), maker)
