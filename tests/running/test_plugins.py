import subprocess
import sys
from pathlib import Path

import pytest

import minder
from minder.spec import plugins


@pytest.fixture(autouse=True)
def _nothing_registered(monkeypatch):
    monkeypatch.setattr(plugins, "_REGISTERED", {})


def steady(level):
    class Steady(minder.Valuation):
        class Parameters(minder.Valuation.Parameters):
            boost: float = 0.0

        def produce(self, substate, cause):
            return level + self.parameters.boost

    return Steady


DAY = {"duration": "1d"}
QUIET = {"architecture.reactive.noise": 0}


def insistence(result):
    return next(result.trace.events(kind="generate"))["value"]


def test_a_class_has_parameters_that_are_checked_set_recorded_and_forked():
    build = minder.Architecture(value=steady(0.5))
    result = minder.run(
        minder.Scenario(**DAY), build, settings=QUIET | {"architecture.value.boost": 0.25}
    )
    assert insistence(result) == 0.75
    assert result.header.architecture["value"] == {
        "kind": "Steady",
        "discovery": True,
        "boost": 0.25,
    }
    assert minder.verify(result.path)
    fork = minder.fork(result.path, "5h", settings={"architecture.value.boost": 0.0}).trace
    assert next(fork.events("5h", kind="generate"))["value"] == 0.5
    with pytest.raises(minder.InputError, match="did you mean 'boost'"):
        minder.run("mourning", build, settings={"architecture.value.bost": 1})


def test_two_classes_of_one_name_stay_apart_in_a_study_and_a_changed_one_is_not_resumed():
    def compare(low):
        builds = {"low": low, "high": steady(0.9)}
        builds = {name: minder.Architecture(value=kind) for name, kind in builds.items()}
        options = {"seeds": 1, "workers": 1, "output": "out"}
        # Neither a deadline nor unmet hunger may lift a faint motivator over the threshold.
        flat = {"architecture.filter.urgency": False, "architecture.reactive.deprivation": 0}
        return minder.compare(minder.Scenario(**DAY), builds, settings=QUIET | flat, **options)

    assert [rate > 0 for rate in compare(steady(0.1)).runs["surfacings"].to_pylist()] == [
        False,
        True,
    ]
    assert all(compare(steady(0.8)).runs["surfacings"].to_pylist())
    assert minder.rerun("out", 1).header.plugins.keys() == {"Steady"}
    minder.register(steady(0.1))
    with pytest.raises(minder.InputError, match=r"cannot be made again.*code of yours \(Steady"):
        minder.rerun("out", 0)


def test_a_trace_is_not_forked_with_another_class_of_the_same_name():
    path = minder.run(minder.Scenario(**DAY), minder.Architecture(value=steady(0.5))).path
    minder.register(steady(0.5))
    assert minder.fork(path, "5h").parting is None
    minder.register(steady(0.6))
    with pytest.raises(minder.InputError, match=r"cannot be forked.*code of yours \(Steady"):
        minder.fork(path, "5h")


def test_nor_with_one_that_differs_only_after_the_time_of_the_fork():
    late = []

    class Tiring(minder.Valuation):
        def produce(self, substate, cause):
            return 0.4 if late and cause > late[0] else 0.5

    trace = minder.run(minder.Scenario(**DAY), minder.Architecture(value=Tiring)).trace
    late.append(next(trace.events("6h"))["id"])
    with pytest.raises(minder.InputError, match="cannot be forked"):
        minder.fork(trace, "1h")


def test_a_failed_verification_names_the_versions_that_differ(monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("platform.python_version", lambda: "3.1.4")
        trace = minder.run(minder.Scenario(**DAY), minder.Architecture(value=steady(0.5))).trace
    assert {"minder", "python", "numpy", "simpy"} <= trace.header.versions.keys()
    assert minder.verify(trace)
    minder.register(steady(0.6))
    difference = minder.verify(trace).difference
    assert "It was made with python 3.1.4 (here 3." in difference
    assert "numpy" not in difference


def test_a_world_can_be_given_bare_and_have_a_process_a_figure_and_a_key_to_fork():
    class Drip(minder.World):
        class Parameters(minder.World.Parameters):
            ADJUSTABLE = ("size",)
            size: float = 1.0

        figures = "tap"
        measures = {"drops": minder.Measure("Water", reduce="total")}

        def start(self):
            self.clock.process(self.drip())

        def drip(self):
            while True:
                yield self.clock.timeout(3_600_000.4)
                self.note("drops", self.scenario.size, "tap")

    trace = minder.run(Drip, settings={"scenario.duration": "10h 1s"}).trace
    assert (trace.header.scenario_name, trace.measure("drops", "tap")) == ("Drip", 10)
    settings = {"scenario.size": 3.0, "scenario.duration": "12h 1s"}
    assert minder.fork(trace, "5h 1s", settings=settings).measures["drops"] == 5 + 7 * 3


def test_a_file_names_only_what_is_registered_and_a_trace_is_read_without_it():
    Path("a.toml").write_text('[value]\nkind = "mine"')
    with pytest.raises(minder.InputError, match=r"a.toml: value.kind: unknown .*minder\.register"):
        minder.check("a.toml")
    minder.register(steady(0.5), "mine")
    trace = minder.run(minder.Scenario(**DAY), "a.toml").trace
    plugins._REGISTERED.clear()
    assert minder.load(trace.path).measure("goals") > 0
    with pytest.raises(minder.InputError, match="unknown valuation 'mine'"):
        minder.verify(trace.path)


def test_a_file_cannot_have_a_module_imported(monkeypatch):
    Path("bomb.py").write_text("open('ran', 'w').close()")
    monkeypatch.syspath_prepend(".")
    for text in ('world = "bomb:World"', '[value]\nkind = "bomb:V"', '[learner]\nkind = "bomb"'):
        Path("a.toml").write_text(text)
        with pytest.raises(minder.InputError, match="unknown"):
            minder.check("a.toml")
    assert not Path("ran").exists()


def test_an_installed_package_supplies_a_world_by_its_entry_point(monkeypatch):
    Path("void.py").write_text(
        "import minder\nclass Void(minder.World):\n"
        "    measures = {'ticks': minder.Measure('Ticks', reduce='count')}\n"
        "    def start(self): self.note('ticks')\n"
    )
    Path("void-1.dist-info").mkdir()
    Path("void-1.dist-info/METADATA").write_text("Name: void\nVersion: 1\n")
    Path("void-1.dist-info/entry_points.txt").write_text("[minder.worlds]\nvoid = void:Void\n")
    Path("s.toml").write_text('world = "void"\n[[expect]]\nmeasure = "ticks"\nat_least = 1')
    command = [sys.executable, "-m", "minder", "run", "s.toml"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr, "holds  ticks" in done.stdout) == (0, "", True)


def test_a_class_of_the_wrong_sort_or_of_a_bundled_name_is_refused():
    with pytest.raises(minder.InputError, match=r"must be a subclass of minder\.World"):
        minder.Scenario(world=steady(0.5))
    with pytest.raises(minder.InputError, match="give a class as Architecture"):
        minder.run("mourning", steady(0.5))
    with pytest.raises(minder.InputError, match=r"Bare\.Parameters must be a subclass"):
        minder.conform(type("Bare", (minder.World,), {"Parameters": type("Parameters", (), {})}))
    with pytest.raises(ValueError, match="'cle' is a bundled valuation"):
        minder.Architecture(value=type("cle", (minder.Valuation,), {}))


def test_a_new_kind_drops_the_keys_of_the_old():
    def table(kind):
        settings = {"architecture.value.kind": kind, "scenario.duration": "1h"}
        build = minder.Architecture(value={"discovery": False, "brigade": 0.5})
        return minder.run("mourning", build, settings=settings).header.architecture["value"]

    assert table("bodily") == {"kind": "bodily", "discovery": False}
    assert table("fixed")["brigade"] == 0.5


def test_a_world_that_breaks_or_stops_time_says_so_and_leaves_no_false_trace(monkeypatch):
    class Broken(minder.World):
        def start(self):
            self.after(float("nan"), print)

    class Stuck(minder.World):
        def start(self):
            self.after(0, self.start)

    with pytest.raises(minder.InputError, match="Broken: cannot make a call after nan"):
        minder.run(minder.Scenario(world=Broken))
    assert not Path("traces").exists()
    monkeypatch.setattr("minder.worlds.world._MOST_AT_ONCE", 1000)
    with pytest.raises(minder.InputError, match="Stuck: time has stopped at 0d"):
        minder.run(minder.Scenario(world=Stuck), detail="measures")
