"""What each protocol demands of a class's methods, and of what they return."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from math import isfinite, isnan
from numbers import Real
from types import CodeType
from typing import Any

import numpy as np

from minder.core.learner import Learner
from minder.core.protocols import Outcome
from minder.core.valuation import Valuation
from minder.mind.awaited import is_awaitable
from minder.mind.parts.filter import Filter
from minder.mind.parts.memory import Memory
from minder.mind.parts.planner import Planner
from minder.mind.parts.scheduler import Scheduler
from minder.mind.parts.strategy import Strategy
from minder.spec.errors import nearest
from minder.worlds.world import World


def _amount(value: Any) -> bool:
    return isinstance(value, Real) and isfinite(value) and float(value) >= 0


def _outcome(value: Any) -> bool:
    named = isinstance(value, Outcome) and isinstance(value.signal, str | None)
    return named and _amount(value.magnitude)


def _truth(value: Any) -> bool:
    return isinstance(value, bool | np.bool_)


def _wait(value: Any) -> bool:
    return value is None or (isinstance(value, Real) and not isnan(value))


def _hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def _strategies(value: Any) -> bool:
    return isinstance(value, Sequence) and all(isinstance(each, Strategy) for each in value)


# What every run checks needs no watching here: a choice, threshold, bid, priority, order or plan.
_RETURNS: dict[type, dict[str, tuple[Callable[[Any], bool], str]]] = {
    World: {
        "act": (_outcome, "an Outcome, with a signal that is text and a magnitude from 0"),
        "begin": (
            lambda time: time is None or _amount(time) or is_awaitable(time),
            "None, milliseconds from 0, a SimPy event, a request for a resource, or a generator",
        ),
    },
    Valuation: {
        "strength": (lambda value: _amount(value) and value < 1, "a number from 0 to below 1"),
        "match": (lambda value: value in (True, False), "True or False"),
        "produce": (lambda value: value is None or _amount(value), "None, or a number from 0"),
        "buy": (lambda value: value in (True, False), "True or False"),
    },
    Learner: {},
    Filter: {
        "look_again": (_wait, "None, or milliseconds"),
        "group": (_hashable, "something that can be a key of a dict"),
        "discriminates": (_truth, "True or False"),
    },
    Scheduler: {"preempts": (_truth, "True or False"), "gives_up": (_truth, "True or False")},
    Planner: {},
    Memory: {},
    Strategy: {
        "suits": (_truth, "True or False"),
        "variants": (_strategies, "a list of strategies"),
    },
}
_REQUIRED: dict[type, tuple[str, ...]] = {
    World: ("act",),
    Learner: ("choose", "learn"),
    Scheduler: ("priority",),
    Strategy: ("apply",),
}


def faults_of_form(implementation: type, base: type) -> Iterator[str]:
    """Methods that are missing, misspelt, or cannot be called as the protocol calls them."""
    name = implementation.__name__
    methods = {n: m for n, m in inspect.getmembers(base, inspect.isfunction) if n[0] != "_"}
    for method in _REQUIRED.get(base, ()):
        if getattr(implementation, method) is methods[method]:
            yield f"{name} has no `{method}`"
    for method, declared in methods.items():
        wanted = inspect.signature(declared)
        try:
            inspect.signature(getattr(implementation, method)).bind(*wanted.parameters)
        except TypeError:
            yield f"{name}.{method} must take ({', '.join(wanted.parameters)})"
    unused = [n for n, method in methods.items() if getattr(implementation, n) is method]
    own = {n: m for n, m in vars(implementation).items() if inspect.isfunction(m)}
    called = {word for method in own.values() for word in _names(method.__code__)}
    for helper in own.keys() - methods.keys() - called:
        if helper[0] != "_" and (meant := nearest(helper, unused, cutoff=0.82)):
            yield f"{name}.{helper} is never called; did you mean `{meant}`?"


def _names(code: CodeType) -> set[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*map(_names, inner))


def watch_returns(instance: object, base: type, faults: dict[str, str]) -> None:
    """From now on, note in `faults` the first wrong value that each method gives."""

    def watched(method: str, admits: Callable[[Any], bool], wanted: str) -> Callable[..., Any]:
        original = getattr(instance, method)

        def call(*arguments: Any) -> Any:
            if not admits(value := original(*arguments)):
                owner = type(instance).__name__
                faults.setdefault(method, f"{owner}.{method} gave {value!r}; it must give {wanted}")
            return value

        return call

    for method, rule in _RETURNS[base].items():
        setattr(instance, method, watched(method, *rule))
