"""Each public name teaches its own use, compiled or not, and each class name means one thing."""

import ast
import doctest
import inspect
import re
from collections import defaultdict
from functools import cached_property

import pytest

import minder
from minder.compilation import MODULES, PACKAGE

# `engine` is a text, which can hold no docstring. The package's own tells of it.
PUBLIC = {name: getattr(minder, name) for name in minder.__all__ if name != "engine"}
CLASSES = {name: value for name, value in PUBLIC.items() if inspect.isclass(value)}


def arguments(value):
    """Those of a function, or of a constructor that is written out in our source."""
    if inspect.isclass(value):
        value = value.__init__
        if not inspect.isfunction(value) or str(PACKAGE) not in value.__code__.co_filename:
            return []
    return [name for name in inspect.signature(value).parameters if name != "self"]


@pytest.mark.parametrize("name", PUBLIC)
def test_it_describes_its_arguments_and_what_it_returns(name):
    value = PUBLIC[name]
    described = re.findall(r"^ +(\w+): ", inspect.cleandoc(value.__doc__), re.MULTILINE)
    assert [argument for argument in arguments(value) if argument not in described] == []
    assert name in CLASSES or "Returns:" in value.__doc__


@pytest.mark.parametrize("name", ["minder", *PUBLIC])
def test_its_example_runs(name, shared_workers, monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})
    text = PUBLIC.get(name, minder).__doc__
    example = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, name, None, 0)
    failed, tried = doctest.DocTestRunner(verbose=False).run(example)
    assert tried and not failed


@pytest.mark.parametrize("name", CLASSES)
def test_its_methods_are_described_in_source_that_is_not_compiled(name):
    """The compiler drops docstrings, so this fails even where the engine is interpreted."""
    members = {}
    for base in reversed(CLASSES[name].__mro__):
        if base.__module__.startswith("minder."):
            members |= {key: (base, member) for key, member in vars(base).items() if key[0] != "_"}
    methods = {
        key: base
        for key, (base, member) in members.items()
        if inspect.isroutine(member) or isinstance(member, property | cached_property)
    }
    assert [key for key, base in methods.items() if not inspect.getdoc(getattr(base, key))] == []
    assert [key for key, base in methods.items() if base.__module__ in MODULES] == []


def test_no_public_name_is_compiled():
    assert [name for name, value in PUBLIC.items() if value.__module__ in MODULES] == []


def test_no_class_name_is_defined_twice():
    homes = defaultdict(list)
    for path in PACKAGE.rglob("[!.]*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(str(path.relative_to(PACKAGE)))
    twice = {name: paths for name, paths in homes.items() if len(paths) > 1}
    assert twice == {}
