"""Checks that what a class saves can be loaded, and is not lost on the way."""

import json
from collections.abc import Iterator
from typing import Any

from minder.core.learner import Learner
from minder.running.inheritance import Inheritance
from minder.running.runner import Runner, start
from minder.running.simulation import Simulation
from minder.worlds.world import World


def saves(implementation: type, base: type) -> bool:
    """Saving is optional, so a class that writes none of it has nothing to be checked."""
    methods = ("save_state",) if base is World else ("save", "load")
    return any(getattr(implementation, name) is not getattr(base, name) for name in methods)


def fault_of_saving(grown: Runner, base: type, seed: int) -> str | None:
    """`grown` has come to its end. A run that starts from it is also taken a little way."""
    learnt = grown.learnt()
    learnt.require_saved()
    past = Inheritance(origin="what it saved", data=learnt.packed(rules=False))
    heir = start(grown.scenario, grown.architecture.model_copy(update={"learnt": past}), seed)
    loaded = _savers(heir, base)
    fresh = _savers(start(grown.scenario, grown.architecture, seed), base)
    for place, saver in _savers(grown, base).items():
        # A contest's learner for a topic comes to be only when it is next wanted.
        if place in loaded and place in fresh:
            losses = _losses(saver.save(), loaded[place].save(), fresh[place].save())
            if fault := next(losses, None):
                return fault
    for _ in heir.advance(max(1, heir.duration // 4)):
        pass
    return None


def _savers(runner: Runner, base: type) -> dict[str, Any]:
    """No world is among them, since it moves on as it starts."""
    if base is Learner:
        return runner.learners
    found: dict[str, Any] = {}
    for agent, mind in runner.minds.items() if isinstance(runner, Simulation) else ():
        own: dict[str, object] = {"value": mind.valuation, **mind.parts.by_place}
        found |= {f"{agent}.{place}": each for place, each in own.items() if isinstance(each, base)}
    return found


def _losses(before: dict[str, Any], after: dict[str, Any], fresh: dict[str, Any]) -> Iterator[str]:
    """Loading may reorder, rename and tidy, so the two need not be equal."""
    for key, value in before.items():
        told = f"save()[{key!r}] was {value!r:.60}, and once loaded it is {after.get(key)!r:.60}"
        if _as_json(value) != _as_json(after.get(key)) == _as_json(fresh.get(key)):
            yield f"{told}, as if nothing had been loaded"
        elif _has_keys_but_text(value) and not _has_keys_but_text(after.get(key)):
            yield f"{told}; JSON makes text of every key, so `load` must turn them back"


def _as_json(value: object) -> str:
    return json.dumps(value, default=lambda array: array.tolist())


def _has_keys_but_text(value: object) -> bool:
    if isinstance(value, dict):
        odd = not all(isinstance(key, str) for key in value)
        return odd or any(map(_has_keys_but_text, value.values()))
    return isinstance(value, list | tuple) and any(map(_has_keys_but_text, value))
