"""What goes wrong in a study's worker reaches the user whole."""

import importlib
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import minder
from minder.cli.main import app
from minder.spec import plugins

MODULE = """
import sys
import minder

class Odd(Exception):
    def __init__(self, *, bed, ward):
        super().__init__(f"bed {{bed}} of {{ward}}")

@minder.register
class Ward(minder.World):
    defaults = 'duration = "1d"'

    def start(self):
        self.after("1h", self.make_rounds)

    def make_rounds(self):
        try:
            {{}}["chart"]
        except KeyError as missing:
            {fault}

    def act(self, *arguments):
        return minder.Outcome(True)
"""


@pytest.fixture
def study_that(monkeypatch):
    def write(fault):
        Path("ward.py").write_text(MODULE.format(fault=fault))
        monkeypatch.setattr(plugins, "_REGISTERED", {})
        monkeypatch.syspath_prepend(Path.cwd())
        importlib.import_module("ward")
        Path("life.toml").write_text('world = "Ward"')
        Path("s.toml").write_text('scenarios = "life.toml"\nseeds = 1')
        return "s.toml"

    yield write
    sys.modules.pop("ward", None)


def test_an_exception_that_cannot_be_rebuilt_comes_with_its_frames_and_its_cause(study_that):
    name = study_that('raise Odd(bed=9, ward="east") from missing')
    result = minder.study(name, workers=1)
    assert result.failures == {0: "Odd: bed 9 of east"}
    assert 'ward.py", line 20, in make_rounds' in result.tracebacks[0]
    assert "KeyError: 'chart'" in result.tracebacks[0]
    said = CliRunner().invoke(app, ["study", name, "--workers", "1"])
    assert said.exit_code == 1 and "line 20, in make_rounds\n" in said.output


def test_an_exit_fails_its_run_and_does_not_end_the_study_as_a_success(study_that):
    result = minder.study(study_that("sys.exit(0)"), workers=1)
    assert (result.failures, result.holds) == ({0: "SystemExit: 0"}, False)
