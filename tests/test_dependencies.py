"""What is imported is declared, and what is assumed of SimPy is so."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from simpy import Environment, Timeout
from simpy.events import NORMAL

from tests.lab import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def name_of(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported(files):
    modules = set()
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module)
    tops = {module.partition(".")[0] for module in modules}
    homes = packages_distributions()
    others = tops - sys.stdlib_module_names - {"minder", "tests"}
    return {name_of(homes.get(top, [top])[0]) for top in others}


def test_the_package_declares_what_it_imports_and_nothing_else():
    optional = set(map(name_of, PROJECT["optional-dependencies"]["fit"]))
    needed = imported(ROOT.glob("minder/**/[!.]*.py")) - optional
    assert needed == set(map(name_of, PROJECT["dependencies"]))


def test_the_test_extra_brings_what_the_tests_import():
    files = set(ROOT.glob("tests/**/[!.]*.py")) - set(ROOT.glob("tests/benchmarks/*"))
    extras = PROJECT["optional-dependencies"]
    declared = (*PROJECT["dependencies"], *extras["test"], *extras["fit"], *extras["cluster"])
    assert imported(files) - set(map(name_of, declared)) == set()


def test_simpy_s_queue_is_one_list_whose_first_entry_starts_with_the_next_time():
    clock = Environment()
    queue = clock._queue
    for delay in (30, 10, 20):
        Timeout(clock, delay)
    due = []
    while queue:
        due.append(queue[0][0])
        clock.step()
    assert due == [10, 20, 30] and type(due[0]) is int and clock._queue is queue


def test_simpy_keeps_its_time_in_one_field():
    clock = Environment()
    clock._now = 500
    Timeout(clock, 7)
    assert (clock.now, clock.peek()) == (500, 507)


def test_simpy_reads_callbacks_as_an_event_falls_due_and_takes_a_spent_event_again():
    clock, calls = Environment(), []
    event = Timeout(clock, 1)
    event.callbacks = [lambda _: calls.append(("first", clock.now))]
    clock.step()
    assert event.callbacks is None
    event.callbacks = [lambda _: calls.append(("again", clock.now))]
    clock.schedule(event, NORMAL, 5)
    clock.step()
    assert calls == [("first", 1), ("again", 6)]
