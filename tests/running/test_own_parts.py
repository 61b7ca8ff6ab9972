"""A user's parts in files, settings, forks, studies and fits."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import minder
from tests.recording import call

SOURCE = """
import minder


def dial(base):
    class Parameters(base.Parameters):
        dial: float = 0.0

    return Parameters


class Steep(minder.Filter):
    Parameters = dial(minder.Filter)

    def threshold(self, motivator, now):
        return self.attention.level + self.parameters.dial


class ByAge(minder.Scheduler):
    Parameters = dial(minder.Scheduler)

    def priority(self, motivator, now):
        return (self.parameters.dial - 0.1) * motivator.born


class Loafer(minder.Planner):
    Parameters = dial(minder.Planner)

    def plan(self, motivator, prospect):
        loafs = self.draw() < self.parameters.dial
        return ["relax"] if loafs else super().plan(motivator, prospect)


class Shrug(minder.Strategy):
    Parameters = dial(minder.Strategy)

    def apply(self, state, now):
        self.levers.reappraise(state.topic, 1 - self.parameters.dial, "1d")
"""
MIND = """
filter.kind = "Steep"
deliberative = { order = "ByAge", planner = { kind = "Loafer", dial = 0.01 } }
meta.strategies = ["Shrug", "norms"]
"""
LIFE = """
duration = "3d"
concerns.worry = { rate = "30/d", plan = "reflect", insistence = 0.9, importance = 0.01 }
"""
GROUPS = {"Steep": "filters", "ByAge": "schedulers", "Loafer": "planners", "Shrug": "strategies"}
PLACES = ["filter", "deliberative.order", "deliberative.planner", "meta.strategies.Shrug"]
DIALS = [f"architecture.{place}.dial" for place in PLACES]


@pytest.fixture(autouse=True)
def _files(monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})
    Path("mind.toml").write_text(MIND)
    Path("life.toml").write_text(LIFE)
    notebook = {"__name__": "__main__"}
    exec(SOURCE, notebook)
    for name in GROUPS:
        minder.register(notebook[name])


def test_an_installed_package_supplies_each_by_its_entry_point():
    Path("own.py").write_text(SOURCE)
    Path("own-1.dist-info").mkdir()
    Path("own-1.dist-info/METADATA").write_text("Name: own\nVersion: 1\n")
    points = (f"[minder.{group}]\n{name} = own:{name}\n" for name, group in GROUPS.items())
    Path("own-1.dist-info/entry_points.txt").write_text("".join(points))
    settings = [word for dial in DIALS for word in ("--set", f"{dial}=0.2")]
    line = [sys.executable, "-m", "minder", "run", "life.toml", "-a", "mind.toml", *settings]
    done = subprocess.run([*line, "-o", "t.parquet"], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert {event["value"] for event in minder.load("t.parquet").events(kind="reappraise")} == {0.8}


@pytest.mark.parametrize(
    "change",
    [
        *({dial: 0.5} for dial in DIALS),
        {"architecture.filter": "ratchet"},
        {"architecture.deliberative.order.kind": "importance"},
        {"architecture.meta.strategies": ["suppress"]},
    ],
    ids=str,
)
def test_a_fork_changes_a_parameter_or_the_kind_from_its_time_on(change):
    trace = minder.run("life.toml", "mind.toml").trace
    fork = minder.fork(trace, "1d", settings=change)
    assert fork.parting.time >= 86_400_000
    assert minder.verify(fork.trace)
    assert minder.why(fork.trace, list(fork.trace.events(kind="surface"))[-1]["id"]).passage


def test_factors_reach_each_part_in_any_number_of_workers():
    levels = {"none": {}} | {f"dial-{n}": {dial: 0.5} for n, dial in enumerate(DIALS)}
    study = minder.Study(
        scenarios="life.toml", architectures="mind.toml", seeds=2, factors={"turned": levels}
    )
    one, two = (
        minder.study(study, workers=workers, output=f"out-{workers}").runs.to_pydict()
        for workers in (1, 2)
    )
    assert one["goal_delay"] == two["goal_delay"]
    assert len(set(one["goal_delay"])) == 10


def test_a_fit_finds_a_parts_parameter():
    truth = minder.run("life.toml", "mind.toml", settings={DIALS[0]: 0.3}, detail="measures")
    Path("fit.toml").write_text(
        'scenarios = "life.toml"\narchitectures = "mind.toml"\nseeds = 1\n'
        "[fit]\ntrials = 20\nrecoveries = 0\n"
        f"[fit.ranges]\n{DIALS[0]} = [0, 1]\n"
    )
    Path("data.csv").write_text(f"measure,value,se\nsurfacings,{truth.measures['surfacings']},1\n")
    found = minder.fit("fit.toml", "data.csv", workers=1).settings[DIALS[0]]
    assert found == pytest.approx(0.3, abs=0.15)


def test_a_setting_reaches_into_a_table_of_the_kind_that_another_chooses():
    settings = {"architecture.filter.thresholds.worry": 9, "architecture.filter": "topics"}
    trace = minder.run("life.toml", settings=settings).trace
    assert list(trace.events(kind="surface", subject="worry")) == []


def test_a_misspelt_key_of_a_part_is_refused():
    with pytest.raises(minder.InputError, match="did you mean 'dial'"):
        minder.run(
            "life.toml", "mind.toml", settings={"architecture.meta.strategies.Shrug.dail": 1}
        )


def test_a_threshold_for_a_topic_that_nothing_is_about_is_named():
    Path("topics.toml").write_text(
        'filter = { kind = "topics", thresholds = { wory = 1, work = 1 } }'
    )
    (entry,) = minder.run("life.toml", "topics.toml", detail="measures").ignored
    assert entry.key == "architecture.filter.thresholds.wory"
    assert "did you mean 'worry'" in entry.reason
    with pytest.raises(minder.InputError, match=r"thresholds\.robn: can have no effect"):
        minder.run("mourning", "topics.toml", settings={"architecture.filter.thresholds.robn": 1})


def test_the_commands_know_the_bundled_parts(capsys, monkeypatch):
    listed = json.loads(call(capsys, monkeypatch, "list", "--json")[1])
    assert [e["name"] for e in listed if e["kind"] == "filter"] == [
        "threshold",
        "topics",
        "ratchet",
    ]
    for entry in listed:
        if entry["kind"] in ("filter", "scheduler", "planner", "strategy"):
            Path("shown.toml").write_text(minder.show(f"{entry['kind']}:{entry['name']}"))
            assert entry["description"] and isinstance(
                minder.check("shown.toml"), minder.Architecture
            )
    assert "notch = 0.15" in minder.show("filter:ratchet")
    assert "notch" in json.dumps(minder.schema("architecture"))
    with pytest.raises(minder.InputError, match="did you mean 'ratchet'"):
        minder.show("filter:rachet")
