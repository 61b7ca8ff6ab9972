"""What a study's runs depend on outside its specification, checked wherever they run."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Self

from minder.running.user_code import user_code
from minder.spec.errors import InputError
from minder.spec.files import read_table
from minder.spec.plugins import carried
from minder.spec.settings import split_path
from minder.spec.versions import differences, versions
from minder.studies.execution.sources import file_of, has_source, source_files

_TOML_KEYS = ("architecture", "extends")
_READ_KEYS = ("maze", "script", "learnt", *_TOML_KEYS)


@dataclass(frozen=True)
class Inputs:
    user_code: list[str]
    """The names of the classes and environments that are not Minder's."""
    has_sources: bool
    """Whether each of those has a source file."""
    modules: dict[str, str]
    """A digest of the whole source of each module that they use."""
    files: dict[str, str]
    """A digest of each file that a setting has Minder read, such as a maze."""
    user_files: dict[str, str]
    """Of each that is named by any other value, and so may be read by the user's code."""
    versions: dict[str, str]
    taken: float

    @classmethod
    def of(cls, specifications: list[Any], table: dict[str, Any]) -> Self:
        """`table` has all the values of the specifications, and all that the study sets."""
        code = list(user_code([specifications, carried(table)]))
        return cls(
            user_code=sorted({each.name for each in code}),
            has_sources=all(map(has_source, code)),
            modules={name: digest(path) for name, path in source_files(code).items()},
            files=files_read(table),
            user_files=_digests(table, keys=None) if code else {},
            versions=versions(),
            taken=time.time(),
        )

    def table(self) -> dict[str, Any]:
        files = self.files | self.user_files
        return {"user_code": self.user_code, "modules": self.modules, "files": files}

    def require_here(self) -> None:
        """For a worker. What it lacks is passed over, since a run that needs that will fail."""
        ours = dict(self.versions)
        # A cluster's Python is seldom the same to the last figure, which only mends faults.
        if ours["python"].split(".")[:2] == versions()["python"].split(".")[:2]:
            del ours["python"]
        if other := differences(ours):
            raise InputError(f"a worker lacks {', '.join(other)}; install the same there")
        for module, wanted in self.modules.items():
            # A script's classes are sent whole.
            if module != "__main__" and _as_imported(module) not in (None, wanted):
                raise _another(f"the module {module}")
        for name, wanted in (self.files | self.user_files).items():
            if not (path := Path(name)).is_file():
                continue
            # The user's code may itself be writing to a file that it is given.
            output = name not in self.files and path.stat().st_mtime > self.taken
            if not output and _until_touched(path) != wanted:
                raise _another(name)


def _another(what: str) -> InputError:
    return InputError(
        f"a worker's copy of {what} differs from the one that this study began with; "
        "give every worker the same, and do not edit it while the study runs"
    )


def digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


@cache
def _as_imported(module: str) -> str | None:
    """Taken once, since a process keeps the module that it first imported."""
    return digest(path) if (path := file_of(module)) else None


def _until_touched(path: Path) -> str:
    status = path.stat()
    return _stamped_digest(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _stamped_digest(path: Path, *stamp: int) -> str:
    return digest(path)


def files_read(table: dict[str, Any]) -> dict[str, str]:
    """A digest of each file that these settings have Minder read, and of those that they name."""
    return _digests(table, _READ_KEYS)


def _digests(table: dict[str, Any], keys: tuple[str, ...] | None) -> dict[str, str]:
    """Of the files that are named under those keys, or under any."""
    found: dict[Path, Path] = {}
    waiting = [(table, Path())]
    while waiting:
        table, beside = waiting.pop()
        for key, text in _texts(table):
            if keys is not None and key not in keys:
                continue
            for name in (text, f"{text}.toml") if key in _TOML_KEYS else (text,):
                path = beside / name
                # Path.is_file would raise on a long text.
                if not os.path.isfile(path) or path.resolve() in found:  # noqa: PTH113
                    continue
                found[path.resolve()] = path
                if key in _TOML_KEYS:
                    # If it is not TOML, it only shares its name with a bundled architecture.
                    with suppress(InputError):
                        waiting.append((read_table(path), path.parent))
    return {path.as_posix(): digest(path) for path in sorted(found.values())}


def _texts(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each text, with the last part of the path that it is a value of."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list):
        for inner in value:
            yield from _texts(inner, key)
    elif isinstance(value, dict):
        for path, inner in value.items():
            # A trait's `values` are those of the path above them.
            last = key if path == "values" else str((split_path(path) or ("",))[-1])
            yield from _texts(inner, last)
