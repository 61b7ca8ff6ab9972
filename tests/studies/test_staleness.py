"""Stored runs are reused only when they are known to be current."""

import importlib
import json
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import gymnasium
import pytest

import minder
from minder.running.catalogue import resolve_scenario
from minder.running.user_code import UserCode, user_code
from minder.spec import plugins, versions
from minder.studies.execution.dispatch import execute
from minder.studies.execution.pools import Processes
from minder.studies.execution.provenance import provenance
from minder.studies.execution.sources import has_source, source_files
from minder.studies.loading import load_design

LEVERS = """
import json, pathlib
import gymnasium

class Levers(gymnasium.Env):
    observation_space = gymnasium.spaces.Discrete(1)
    action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, arm="a"):
        self.extra = json.loads(pathlib.Path("extra.json").read_text()).get(arm, 0)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        from pay import PAY
        return 0, PAY[0] + self.extra, True, False, {}
"""
STUDY = """
scenarios = "levers.toml"
seeds = 4
factors."scenario.options.arm" = ["a", "b", "c"]
measures.paid = { measure = "return" }
"""
FIT = """
scenarios = "levers.toml"
seeds = 1
[fit]
trials = 12
recoveries = 0
ranges."architecture.learner.rate" = [0.1, 0.9]
"""
MAZES = """
scenarios = "maze.toml"
seeds = 1
factors."scenario.maze" = ["m.txt"]
measures.taken = { measure = "steps" }
"""


def pay(amount):
    Path("pay.py").write_text(f"PAY = [{amount}]\n")
    sys.modules.pop("pay", None)


@pytest.fixture
def levers(monkeypatch):
    """A user's environment, which is paid by a helper module and by a file that no spec names."""
    # Python itself overlooks an edit that keeps a file's size and second.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("levers.py").write_text(LEVERS)
    Path("extra.json").write_text("{}")
    Path("levers.toml").write_text('world = "gymnasium:Levers-v0"\nepisodes = 3')
    Path("s.toml").write_text(STUDY)
    pay(1)
    monkeypatch.syspath_prepend(Path.cwd())
    gymnasium.register("Levers-v0", "levers:Levers")
    yield
    del gymnasium.registry["Levers-v0"]
    for module in ("levers", "pay"):
        sys.modules.pop(module, None)


def stop_late(share):
    if share > 0.7:
        raise KeyboardInterrupt


def stopped(**options):
    with pytest.raises(KeyboardInterrupt):
        minder.study("s.toml", workers=1, progress=stop_late, **options)


def paid(result):
    return result.table()["paid"].to_pylist()


def test_a_finished_study_of_user_code_is_done_again_and_keeps_its_folder(levers, caplog):
    first = minder.study("s.toml", workers=1)
    Path("extra.json").write_text('{"b": 2}')
    second = minder.study("s.toml", workers=1)
    assert (paid(first), paid(second)) == ([1] * 12, [1] * 4 + [3] * 4 + [1] * 4)
    assert (second.resumed, second.folder.name) == (0, f"{first.folder.name}-2")
    assert "code of yours (Levers-v0)" in second.afresh
    assert caplog.messages == [second.afresh]
    assert minder.rerun(first.folder, 0).measures["return"] == 1
    with pytest.raises(minder.InputError, match=r"its paid was 1\.0, and is now 3\.0.*Levers-v0"):
        minder.rerun(first.folder, 5)


def test_a_stopped_study_of_user_code_resumes(levers):
    stopped()
    result = minder.study("s.toml", workers=1)
    assert (result.resumed, result.afresh, paid(result)) == (9, None, [1] * 12)


def test_it_starts_afresh_after_an_edit_to_a_helper(levers):
    stopped(output="out")
    pay(5)
    result = minder.study("s.toml", workers=1, output="out")
    assert (result.resumed, paid(result)) == (0, [5] * 12)
    assert "the source of pay has changed" in result.afresh


def test_it_starts_afresh_after_a_change_that_only_one_condition_shows(levers):
    stopped(output="out")
    Path("extra.json").write_text('{"b": 2}')
    result = minder.study("s.toml", workers=1, output="out")
    assert (result.resumed, paid(result)) == (0, [1] * 4 + [3] * 4 + [1] * 4)
    # Its runs are repeated side by side, so any of that condition's may be the first to differ.
    assert re.search("run [4-7] no longer gives what was stored", result.afresh)


def test_a_stopped_fit_starts_afresh_too(levers):
    Path("s.toml").write_text(FIT)
    Path("data.csv").write_text("measure,value,error\nreturn,3,1\n")
    with pytest.raises(KeyboardInterrupt):
        minder.fit("s.toml", "data.csv", workers=1, progress=stop_late)
    Path("extra.json").write_text('{"a": 2}')
    result = minder.fit("s.toml", "data.csv", workers=1)
    assert (result.loss, "no longer gives" in result.afresh) == (0, True)


def test_a_class_with_no_source_has_every_stored_run_repeated(levers):
    # Only the second seed is paid otherwise, which a sample of the runs would miss.
    session = f"""{LEVERS}
import minder, sys
class Typed(Levers):
    def reset(self, *, seed=None, options=None):
        self.extra = self.extra or (seed == odd) * 2
        return super().reset(seed=seed)
def stop(share):
    if share > 0.7:
        raise KeyboardInterrupt
seeds = []
class Spy(Levers):
    def reset(self, *, seed=None, options=None):
        seeds.append(seed)
        return super().reset(seed=seed)
gymnasium.register("Levers-v0", Spy)
minder.run("levers.toml", seed=1, detail="measures")
del gymnasium.registry["Levers-v0"]
gymnasium.register("Levers-v0", Typed)
odd = -1
try:
    minder.study("s.toml", workers=1, progress=stop)
except KeyboardInterrupt:
    odd = next(seed for seed in reversed(seeds) if seed is not None)
print(minder.study("s.toml", workers=1).runs["paid"].to_pylist())
"""
    done = subprocess.run([sys.executable, "-c", session], capture_output=True, text=True)
    assert json.loads(done.stdout) == [1, 3, 1, 1] * 3
    assert "run 1 no longer gives" in done.stderr


def test_a_worker_that_holds_an_old_module_is_refused(levers):
    design = load_design("s.toml")
    with closing(Processes(1)) as pool:
        list(execute(pool, [design.job(0)], provenance(design).inputs))
        pay(5)
        with pytest.raises(minder.InputError, match="a worker's copy of the module pay differs"):
            list(execute(pool, [design.job(0)], provenance(design).inputs))


def test_a_dask_worker_that_has_imported_an_old_module_gives_new_results(levers):
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        with Client(cluster, set_as_default=False) as client:
            held = client.run(lambda: importlib.import_module("pay").PAY)
        assert list(held.values()) == [[1]]
        for amount in (5, 7):
            pay(amount)
            result = minder.study("s.toml", scheduler=cluster.scheduler_address)
            assert paid(result) == [amount] * 12


@pytest.fixture
def mazes():
    Path("maze.toml").write_text(
        'world = "gymnasium:minder/Maze-v0"\nmaze = "first.txt"\nepisodes = 2'
    )
    Path("first.txt").write_text("SG\n")
    Path("m.txt").write_text("SG\n")
    Path("s.toml").write_text(MAZES)


def test_an_edited_maze_outdates_a_study_whose_results_are_set_aside(mazes):
    before = minder.study("s.toml", workers=1, output="out").runs
    assert minder.study("s.toml", workers=1, output="out").resumed == 1
    Path("m.txt").write_text("S.........G\n")
    with pytest.raises(minder.InputError, match=r"m\.txt has changed"):
        minder.rerun("out", 0)
    result = minder.study("s.toml", workers=1, output="out")
    assert (result.resumed, result.runs["taken"][0].as_py() >= 10) == (0, True)
    assert result.afresh.endswith(str(Path("out", "earlier-1")))
    assert minder.load("out/earlier-1").table() == before != result.runs


def test_a_file_that_is_edited_under_a_running_study_stops_it(mazes):
    Path("s.toml").write_text(MAZES.replace("seeds = 1", "seeds = 9"))
    with pytest.raises(minder.InputError, match=r"a worker's copy of m\.txt differs"):
        minder.study("s.toml", workers=1, progress=lambda _: Path("m.txt").write_text("S.G\n"))


def test_the_files_that_a_setting_leads_to_are_followed():
    Path("own").mkdir()
    Path("own/top.toml").write_text('extends = "base"')
    Path("own/base.toml").write_text('extends = "cle"')
    mind = next(iter(resolve_scenario("couple", {}).spec.minds))
    Path("s.toml").write_text(
        f'scenarios = "couple"\n[ablations.other]\nscenario.minds.{mind}.architecture = "own/top"'
    )
    assert list(provenance(load_design("s.toml")).inputs.files) == ["own/base.toml", "own/top.toml"]


def test_a_bundled_environment_that_is_registered_anew_is_another_study(shared_workers):
    Path("s.toml").write_text('scenarios = "lake.toml"\nseeds = 1\nmeasures.paid.measure = "steps"')
    Path("lake.toml").write_text('world = "gymnasium:Lake-v0"\nepisodes = 2')
    for limit in (1, 2):
        with patch.dict(gymnasium.registry):
            lake = "gymnasium.envs.toy_text.frozen_lake:FrozenLakeEnv"
            gymnasium.register("Lake-v0", lake, max_episode_steps=limit, kwargs={"desc": ["SFFG"]})
            assert paid(minder.study("s.toml")) == [limit]


def test_a_study_is_not_resumed_across_a_change_of_library(write_study, shared_workers):
    path = minder.study(write_study(seeds=1), output="out").folder / "study.json"
    manifest = json.loads(path.read_text())
    assert manifest["versions"]["gymnasium"] == gymnasium.__version__
    manifest["versions"]["numpy"] = "1.0"
    path.write_text(json.dumps(manifest))
    with pytest.raises(minder.InputError, match=r"versions\. It was made with numpy 1\.0 \(here"):
        minder.study("s.toml", output="out")


def test_a_study_that_moves_for_a_new_library_says_so(write_study, shared_workers):
    name = write_study(seeds=1)
    old = minder.study(name).folder.rename("traces/s-0123abcd")
    manifest = json.loads((old / "study.json").read_text())
    manifest["versions"]["numpy"] = "1.0"
    (old / "study.json").write_text(json.dumps(manifest))
    result = minder.study(name)
    assert "made with numpy 1.0 (here" in result.afresh and result.afresh.endswith(str(old))
    assert result.resumed == 0
    assert minder.study(name).afresh is None
    assert minder.study(name, seeds=2).afresh is None


def test_a_worker_with_other_libraries_is_refused(write_study, shared_workers):
    with (
        patch.object(versions, "_installed", return_value="1.0"),
        pytest.raises(minder.InputError, match=r"a worker lacks .*numpy 1\.0"),
    ):
        minder.study(write_study(seeds=1))


def test_user_code_is_found_at_any_depth_and_of_any_family(monkeypatch):
    monkeypatch.setattr(plugins, "_REGISTERED", {})
    part = minder.register(type("Part", (), {}))
    table = plugins.carried({"meta": {"strategies": ["suppress", {"kind": "Part"}]}})
    assert [code.definition for code in user_code(table)] == [part]
    assert list(user_code([minder.Scenario(), minder.Architecture()])) == []


def test_sources_are_followed_through_a_package_and_not_into_libraries(monkeypatch):
    texts = {
        "lab/__init__.py": "",
        "lab/mind.py": "import json, numpy, minder\nfrom .parts.deep import RATE",
        "lab/parts/deep.py": "def late():\n    from .. import tables",
        "lab/tables.py": "",
        "lab/unused.py": "",
    }
    for name, text in texts.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    monkeypatch.syspath_prepend(Path.cwd())
    code = UserCode("Mind", "lab.mind")
    assert list(source_files([code])) == ["lab", "lab.mind", "lab.parts.deep", "lab.tables"]
    assert has_source(code)
    assert not has_source(UserCode("Made", "abc", type("Made", (), {})))
