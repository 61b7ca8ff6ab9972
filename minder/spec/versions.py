"""The versions of Minder, Python and the libraries that a result depends on."""

import platform
from collections.abc import Mapping
from functools import cache

_LIBRARIES = ("gymnasium", "numba", "numpy", "pyarrow", "scipy", "simpy")


def versions(*extras: str) -> dict[str, str]:
    """`extras` are the optional libraries that this result depends on too."""
    libraries = {name: _installed(name) for name in (*_LIBRARIES, *extras)}
    return {"minder": _installed("minder-sim"), "python": platform.python_version(), **libraries}


def differences(recorded: Mapping[str, str], here: Mapping[str, str] | None = None) -> list[str]:
    """Such as "numpy 2.0.0 (here 2.3.1)", for each recorded version that is not the one in use."""
    here = here or versions()
    return [
        f"{name} {version} (here {ours})"
        for name, version in recorded.items()
        if version != (ours := here.get(name, version))
    ]


@cache
def _installed(distribution: str) -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(distribution)
    except PackageNotFoundError:
        return "unknown"
