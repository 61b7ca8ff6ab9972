"""Tells one version of a user's class from another of the same name."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import is_dataclass
from types import CodeType, FunctionType
from typing import Any

from minder.spec.errors import InputError
from minder.spec.fields import Spec
from minder.spec.plugins import Plugin


def versions(table: Any) -> dict[str, str]:
    """Of each user's class that a table names. What a class calls outside itself is not seen."""
    found: dict[str, str] = {}
    for plugin in _plugins([table]):
        name, parts = str(plugin), map(_substance, plugin.implementation.__mro__)
        digest = hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]
        found[name] = digest if found.get(name, digest) == digest else found[name] + digest
    return found


def _plugins(values: Iterable[Any]) -> Iterator[Plugin]:
    for value in values:
        if (sort := type(value)) is Plugin:
            yield value
        elif sort is dict or sort is list:
            yield from _plugins(value.values() if sort is dict else value)


def require_versions(place: object, recorded: Mapping[str, str], tables: list[Any]) -> None:
    """A name now stands for whichever class was last given under it, which may be another."""
    for name, digest in versions(tables).items():
        if recorded.get(name, digest) != digest:
            raise InputError(
                f"{place}: was not made with the class that is now called {name!r}: that has "
                "changed since, or the name stood for several, or Python is another version. "
                "Run it afresh with minder.run"
            )


def _substance(value: Any) -> str:
    """The same in any process. Source text would not do, since a notebook's classes have none."""
    value = getattr(value, "__func__", getattr(value, "fget", value))
    if isinstance(value, type):
        foreign = value is object or value.__module__.startswith("minder.")
        own = () if foreign or issubclass(value, Spec) else sorted(vars(value).items())
        return _substance([pair for pair in own if pair[0] == "__init__" or pair[0][:2] != "__"])
    if isinstance(value, FunctionType):
        code = value.__code__
        outer = [value.__globals__.get(name) for name in code.co_names]
        outer += [cell.cell_contents for cell in value.__closure__ or ()]
        constants = [each for each in outer if isinstance(each, int | float | str | tuple)]
        return _substance([code, value.__defaults__, constants])
    if isinstance(value, CodeType):
        return _substance([value.co_code, value.co_consts, value.co_names])
    if isinstance(value, dict):
        return _substance(list(value.items()))
    if isinstance(value, list | tuple | set | frozenset):
        parts = list(map(_substance, value))
        return f"[{','.join(parts if isinstance(value, list | tuple) else sorted(parts))}]"
    if is_dataclass(value):
        return _substance(getattr(value, "__dict__", None))
    return repr(value) if isinstance(value, str | bytes | int | float) else ""
