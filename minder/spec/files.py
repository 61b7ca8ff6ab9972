"""Finds and reads TOML files, following `extends`."""

import os
import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from minder.spec.errors import InputError, unknown

MAX_BYTES = 8_000_000
MAX_EXTENDS = 32
MAX_NESTING = 16

Table = dict[str, Any]

# The parser's time grows with the square of a key's parts, so a long one must not reach it.
_DEEP_KEY = re.compile(r"""(?:^|[\[{,])(?:[\w "'-]++\.){100,}+[\w "'-]++[=\]]""", re.MULTILINE)
_PATHS = (
    "extends", "maze", "script", "learnt", "data", "scenarios", "architectures", "architecture",
)  # fmt: skip


@dataclass(frozen=True)
class Layer:
    """One source of values: a file, or a setting made over it."""

    origin: str
    table: Table
    path: Path | None = None


@dataclass(frozen=True)
class Shelf:
    """A folder of bundled files of one kind."""

    kind: str
    folder: Path
    paths: tuple[str, ...] = ()
    """The keys that name another file, relative to the one that holds them."""

    def anchored(self, table: Table, beside: Path) -> Table:
        named = (key for key in self.paths if isinstance(table.get(key), str))
        return table | {key: str(beside / table[key]) for key in named}

    def bundled(self) -> dict[str, Path]:
        return _listing(self.folder)

    def find(self, reference: str | Path, beside: Path = Path()) -> Path:
        """A bare bundled name means the bundled file; anything else is a path."""
        bundled = self.bundled()
        if isinstance(reference, str) and reference in bundled:
            return bundled[reference]
        path = beside / reference
        try:
            for candidate in (path, Path(f"{path}.toml")):
                if candidate.is_file():
                    return candidate
        except OSError as error:
            raise InputError(f"{str(path)[:200]}: {error.strerror}") from None
        neighbours = [str(Path(reference).parent / p.name) for p in path.parent.glob("*.toml")]
        raise InputError(unknown(f"{self.kind} or file", str(reference), [*bundled, *neighbours]))

    def layers(self, reference: str | Path) -> list[Layer]:
        """The file and all that it extends, the most basic first."""
        path = self.find(reference)
        chain: dict[Path, Layer] = {}
        while True:
            table = self.anchored(read_table(path), path.parent)
            parent = table.pop("extends", None)
            chain[path.resolve()] = Layer(str(path), table, path)
            if parent is None:
                return list(reversed(chain.values()))
            place = f"{path}: extends"
            if not isinstance(parent, str):
                raise InputError(f"{place}: must be one name or path, in quotes")
            try:
                path = self.find(parent, beside=path.parent)
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
            if path.resolve() in chain:
                route = " -> ".join([*(layer.origin for layer in chain.values()), str(path)])
                raise InputError(
                    f"{place}: these files form a cycle: {route}; end the chain at a file "
                    f"that extends nothing, or at one of {', '.join(self.bundled())}"
                )
            if len(chain) > MAX_EXTENDS:
                raise InputError(f"{place}: the chain is longer than the limit of {MAX_EXTENDS}")


@cache
def _listing(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def plain_name(name: str) -> str:
    """A file's name as text that can be stored, even if its bytes are not UTF-8."""
    return os.fsencode(name).decode(errors="replace")


def read_text(path: Path, most: int = MAX_BYTES) -> str:
    try:
        if path.stat().st_size > most:
            raise InputError(f"{path}: larger than the limit of {most // 10**6} MB")
        if not path.is_file():
            raise InputError(f"{path}: is not an ordinary file")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start}: not UTF-8 text; save it as UTF-8") from None


def read_table(path: Path) -> Table:
    text = read_text(path)
    try:
        table: Table = _joined(_parsed(text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return table


def _joined(value: Any, key: str = "") -> Any:
    """A copy in which an accent that was saved apart from its letter is joined to it.

    A name must be the same either way. A path must not, since the disk may tell the two apart.
    """
    if isinstance(value, list):
        return [_joined(entry, key) for entry in value]
    if isinstance(value, dict):
        table: Table = {}
        for written, entry in value.items():
            if (name := _composed(written)) in table:
                raise InputError(f"{name!r} is there twice, with its accent saved in two ways")
            table[name] = _joined(entry, name)
        return table
    if not isinstance(value, str) or (text := _composed(value)) == value:
        return value
    # A user's own parameter may be a path too. Path.is_file would raise on a long text.
    is_path = key.rpartition(".")[2] in _PATHS or os.path.isfile(value)  # noqa: PTH113
    return value if is_path else text


def _composed(text: str) -> str:
    # Normalising also splits some letters and swaps others, which would change a valid name.
    return min(text, unicodedata.normalize("NFC", text), key=len)


# To check a file is to read it twice, since its kind shows only in its keys.
@lru_cache(maxsize=8)
def _parsed(text: str) -> Table:
    too_deep = InputError(f"nested deeper than the limit of {MAX_NESTING} levels")
    if _DEEP_KEY.search(text):
        raise too_deep
    try:
        table = tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}{_excerpt(text, str(error))}") from None
    except RecursionError:
        raise too_deep from None
    if _deeper_than(table, MAX_NESTING):
        raise too_deep
    return table


def _excerpt(text: str, fault: str) -> str:
    """The line at fault. A character that only looks like a space or a quote is named."""
    if (place := re.search(r"line (\d+), column (\d+)\)$", fault)) is None:
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
    excerpt, found = line[max(0, column - 60) : column + 40].strip(), line[column : column + 1]
    if found.isascii():
        return f": {excerpt}"
    if found.isalpha():
        return f": {excerpt} (text or a key with {found!r} in it goes in quotes)"
    name = unicodedata.name(found, ascii(found)).lower()
    return f": {excerpt} (it has a {name} there; type the plain character)"


def _deeper_than(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(child, levels - 1) for child in children)


def merged(base: Table, over: Table) -> Table:
    """Tables merge key by key; any other value, a list included, replaces the one below."""
    result = dict(base)
    for key, value in over.items():
        below = result.get(key)
        both_tables = isinstance(value, dict) and isinstance(below, dict)
        result[key] = merged(result[key], value) if both_tables else value
    return result
