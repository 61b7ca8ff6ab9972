"""Finds the source files of a user's code, and of all the user's own modules that it imports."""

import ast
import inspect
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

from minder.running.user_code import UserCode

_INSTALLED = {"site-packages", "dist-packages"}


def source_files(code: Iterable[UserCode]) -> dict[str, Path]:
    """By module. Of installed packages, only those that hold the code itself are followed."""
    waiting = [each.module for each in code]
    homes = {_package(module) for module in waiting} - {"gymnasium"}
    files: dict[str, Path] = {}
    seen = {""}
    while waiting:
        if (module := waiting.pop()) in seen or _package(module) == "minder":
            continue
        seen.add(module)
        if (path := file_of(module)) is None:
            waiting += _used_by_notebook() if module == "__main__" else ()
        elif _package(module) in homes or not _is_library(path):
            files[module] = path
            waiting += [module.rpartition(".")[0], *_imports(module, path)]
    return dict(sorted(files.items()))


def has_source(code: UserCode) -> bool:
    """Not so if it was typed at a prompt or in a notebook, or made from a string."""
    path = file_of(code.module)
    if path is None or _package(code.module) in ("gymnasium", *sys.stdlib_module_names):
        return False
    # A prompt can add classes to a script that has a file.
    members = [code.definition, *getattr(code.definition, "__dict__", {}).values()]
    places = {member.__code__.co_filename for member in members if inspect.isfunction(member)}
    return not places or any(Path(place).resolve() == path.resolve() for place in places)


def file_of(module: str) -> Path | None:
    """Found without importing anything."""
    if module in sys.modules:
        origin = getattr(sys.modules[module], "__file__", None)
    else:
        origin = spec.origin if (spec := _spec(module)) and spec.has_location else None
    return Path(origin) if origin and Path(origin).is_file() else None


def _spec(module: str) -> ModuleSpec | None:
    parent, _, name = module.rpartition(".")
    if module in sys.modules:
        return getattr(sys.modules[module], "__spec__", None)
    if not parent:
        return find_spec(name) if name else None
    folders = above.submodule_search_locations if (above := _spec(parent)) else None
    # By its last name alone, since the full one would need its parent to be imported.
    spec = PathFinder.find_spec(name, list(folders)) if folders else None
    if spec and not spec.has_location:
        spec.submodule_search_locations = [str(Path(folder, name)) for folder in folders or ()]
    return spec


def _package(module: str) -> str:
    return module.partition(".")[0]


def _is_library(path: Path) -> bool:
    return bool(_INSTALLED & set(path.parts)) or path.is_relative_to(sysconfig.get_path("stdlib"))


def _imports(module: str, path: Path) -> Iterator[str]:
    """Those within functions too. Some are names in a module, and not modules."""
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        # A compiled module, or one in the midst of an edit. Its own bytes still count.
        return
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    if module == "__main__":
        package = sys.modules[module].__package__ or ""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            try:
                base = resolve_name("." * node.level + (node.module or ""), package)
            except ImportError:
                continue
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))


def _used_by_notebook() -> Iterator[str]:
    for value in list(vars(sys.modules["__main__"]).values()):
        if inspect.ismodule(value):
            yield value.__name__
        elif inspect.isclass(value) or inspect.isfunction(value):
            yield value.__module__ or ""
