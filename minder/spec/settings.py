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


def with_setting(table: Any, key: Key, value: Any, above: str = "") -> Any:
    """A copy of `table` with one value changed.

    Only the last part of a key may be new, so that a misspelt figure is not taken for another.
    """
    if not key:
        return value
    head, rest = str(key[0]), key[1:]
    if isinstance(table, list):
        if not head.isdecimal() or int(head) >= len(table):
            raise InputError(f"{above} has {len(table)} entries, counted from 0; not {head!r}")
        changed = list(table)
        changed[int(head)] = with_setting(table[int(head)], rest, value, head)
        return changed
    if not isinstance(table, dict):
        raise InputError(f"{above} is a single value and has no key {head!r}")
    if rest and head not in table:
        raise InputError(unknown("key", head, table))
    return {**table, head: with_setting(table.get(head), rest, value, head)}
