"""Single values changed by path, as `--set` does."""

import re
import tomllib
from typing import Any

from minder.spec.errors import InputError, Key, unknown

_PART = r'"[^"]*"|[^."=\[\]]+'


def parse_setting(text: str) -> tuple[str, Any]:
    """Split PATH=VALUE. The value is read as TOML, and failing that is plain text."""
    match = re.fullmatch(r'((?:"[^"]*"|[^="])+)=(.*)', text, flags=re.DOTALL)
    if match is None:
        raise InputError(f"--set {text}: write PATH=VALUE, such as architecture.meta.enabled=false")
    path, value = (part.strip() for part in match.groups())
    spelt = value.lower() if value.lower() in ("true", "false") else value
    try:
        return path, tomllib.loads(f"value = {spelt}")["value"]
    except (ValueError, RecursionError):
        return path, value


def split_path(path: str) -> Key:
    """The parts of a path such as scenario.script.0.at or scenario.figures."Dr. No".reward."""
    return tuple(part.strip('"') for part in re.findall(_PART, path))


def entry(table: Any, part: str | int) -> Any:
    """What lies under one part of a path, or None."""
    if isinstance(table, list):
        index = _index(table, str(part))
        return None if index is None else table[index]
    return table.get(part) if isinstance(table, dict) else None


def _index(entries: list[Any], part: str) -> int | None:
    """An entry of a list goes by its number or, if no other has the same, by its `kind`."""
    if part.isdecimal():
        return int(part) if int(part) < len(entries) else None
    named = [i for i, e in enumerate(entries) if isinstance(e, dict) and e.get("kind") == part]
    return named[0] if len(named) == 1 else None


def with_setting(table: Any, key: Key, value: Any, above: str = "") -> Any:
    """A copy of `table` with one value changed.

    Only the last part of a key may be new, so that a misspelt figure is not taken for another.
    """
    if not key:
        return value
    head, rest = str(key[0]), key[1:]
    if isinstance(table, list):
        if (index := _index(table, head)) is None:
            raise InputError(f"{above} has {len(table)} entries, counted from 0; not {head!r}")
        changed = list(table)
        changed[index] = with_setting(table[index], rest, value, head)
        return changed
    if not isinstance(table, dict):
        raise InputError(f"{above} is a single value and has no key {head!r}")
    if rest and head not in table:
        raise InputError(unknown("key", head, table))
    return {**table, head: with_setting(table.get(head), rest, value, head)}
