"""A build that will not load gives way to the source."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import librt.base64
import pytest

import minder
from minder.compilation import LIBRARY, PACKAGE, SUFFIX, build_folder, seal
from minder.native.stand_ins import stand_ins

compiled_only = pytest.mark.skipif(
    minder.engine != "compiled" and not os.environ.get("MINDER_REQUIRE_COMPILED"),
    reason=f"the engine is {minder.engine}",
)
SHARED = f"{LIBRARY}__mypyc{SUFFIX}"
PART = f"minder/core/timer{SUFFIX}"
REPORT = """
import sys, minder.core.events
print(minder.engine)
print([name for name, module in sys.modules.items() if "_compiled" in repr(module)])
"""


@pytest.fixture
def build():
    """In a copy of the package, which Python finds first since it is in the working folder."""
    shutil.copytree(PACKAGE, "minder")
    return build_folder().relative_to(PACKAGE.parent)


def python(*arguments):
    env = os.environ | {"MINDER_INTERPRETED": ""}
    done = subprocess.run([sys.executable, *arguments], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines(), done.stderr.splitlines()


def assert_gives_way(cause, first=""):
    (engine, compiled), (warning,) = python("-c", first + REPORT)
    assert engine.startswith("interpreted") and cause in engine and compiled == "[]"
    assert engine in warning


@compiled_only
def test_a_sound_build_is_used_without_a_word(build):
    (engine, compiled), warnings = python("-c", REPORT)
    assert (engine, warnings) == ("compiled", []) and "minder.core.events" in compiled


@compiled_only
@pytest.mark.parametrize("name", [SHARED, PART, "checksums.txt"])
def test_a_file_that_is_cut_short_or_missing(build, name):
    os.truncate(file := build / name, file.stat().st_size // 2)
    assert_gives_way("is not the file that was built")
    file.unlink()
    assert_gives_way(f"{file.name}: No such file")


@compiled_only
@pytest.mark.skipif(sys.platform != "linux", reason="it edits a library as Linux has them")
def test_a_build_for_another_machine_or_another_python(build):
    whole = (file := build / SHARED).read_bytes()
    # These two bytes of the header name the processor.
    file.write_bytes(whole[:18] + b"\x02\x00" + whole[20:])
    seal(build)
    assert_gives_way(SHARED)
    file.write_bytes(whole.replace(b"PyList_New\0", b"PyList_Old\0"))
    seal(build)
    assert_gives_way("undefined symbol: PyList_Old")
    shutil.copy(librt.base64.__file__, file)
    seal(build)
    assert_gives_way("does not define module export function")
    (version,), _ = python("-m", "minder", "--version")
    assert "engine interpreted, since the compiled one will not load" in version


@compiled_only
@pytest.mark.parametrize("home", stand_ins())
def test_a_librt_that_does_not_match_the_build(build, home):
    assert_gives_way(f"{home}._C_API", f"import {home}; {home}._C_API = None")


def test_help_does_not_wait_for_the_engine():
    _, imports = python("-X", "importtime", "-m", "minder", "--help")
    assert "minder.cli.main" in str(imports) and "minder.native" not in str(imports)


def test_a_librt_that_lacks_a_name():
    assert_gives_way("write_i64_le", "import librt.strings; del librt.strings.write_i64_le")


def test_without_librt_a_run_has_the_same_events(short_run):
    code = "import sys; sys.modules['librt'] = None; from minder.cli.main import main; main()"
    _, (warning,) = python("-c", code, "replay", str(short_run.trace.path), "--verify")
    assert "interpreted, since librt will not load" in warning


def test_whatever_is_used_of_librt_has_a_stand_in_and_is_probed():
    def taken(files):
        nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
        imports = [n for n in nodes if isinstance(n, ast.ImportFrom) and "librt" in str(n.module)]
        return {(node.module, alias.name) for node in imports for alias in node.names}

    supplied = {(home, name) for home, names in stand_ins().items() for name in names}
    assert taken(PACKAGE.rglob("[!.]*.py")) == supplied
    assert {home for home, _ in taken([Path(PACKAGE, "native/probe.py")])} == set(stand_ins())
