import shlex
import sys
import tomllib

import pytest

import minder
from tests.lab import ROOT

RANGES = "ranges.scenario.actions.toss.succeeds = [0.1, 0.9]"


@pytest.mark.parametrize(
    ("extra", "module", "text", "options"),
    [
        ("cluster", "distributed", "", {"scheduler": "tcp://127.0.0.1:0"}),
        ("fit", "SALib.sample.morris", f'[sensitivity]\nmethod="morris"\nsamples=4\n{RANGES}', {}),
    ],
)
def test_a_missing_extra_gives_the_command_that_installs_its_libraries_here(
    write_study, monkeypatch, tmp_path, extra, module, text, options
):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(minder.InputError) as refusal:
        minder.study(write_study(text), **options)
    words = shlex.split(str(refusal.value).partition("run: ")[2])
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    libraries = project["optional-dependencies"][extra]
    assert sys.executable in words
    assert words[-len(libraries) :] == libraries
    assert not (tmp_path / "traces").exists()
