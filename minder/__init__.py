"""Minder: a laboratory for minds with limited attention."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from minder.running.architecture import Architecture
    from minder.running.library import bundled, check, new, show
    from minder.running.reference import reference, schema
    from minder.running.run import Interrupted, Result, run
    from minder.running.verify import Verification, verify
    from minder.spec.errors import InputError
    from minder.trace.reader import Trace, load
    from minder.trace.state import State
    from minder.worlds.life.scenario import Scenario

__all__ = [
    "Architecture", "InputError", "Interrupted", "Result", "Scenario", "State", "Trace",
    "Verification", "bundled", "check", "load", "new", "reference", "run", "schema", "show",
    "verify",
]  # fmt: skip

# Each name is imported when first used, so that `minder --help` need not wait for Arrow.
_HOMES = {
    "running.architecture": ("Architecture",),
    "running.library": ("bundled", "check", "new", "show"),
    "running.reference": ("reference", "schema"),
    "running.run": ("Interrupted", "Result", "run"),
    "running.verify": ("Verification", "verify"),
    "spec.errors": ("InputError",),
    "trace.reader": ("Trace", "load"),
    "trace.state": ("State",),
    "worlds.life.scenario": ("Scenario",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"minder.{home}"), name)
    raise AttributeError(f"module 'minder' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
