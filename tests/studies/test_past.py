"""Studies whose lives start from minds that are grown once."""

import json
import sqlite3
from pathlib import Path

import numpy as np
import pytest

import minder
from minder.spec.errors import InputError
from minder.studies.analysis import intervals, shared_pasts
from minder.studies.design.past import PastJob
from minder.studies.execution import dispatch, pasts
from minder.studies.loading import load_design
from minder.studies.scorecard import _moved_past

WIDOWED = """
duration = "3d"
figures.robin.contact = "6/d"
script = [{ at = "1d", event = "loss", who = "robin" }]
"""
REWARD, WISHING = "scenario.figures.robin.reward", "architecture.reactive.wishing"
UNIFORM = {"distribution": "uniform", "low": 0.3, "high": 1}
THOUGHTS = {"thoughts": {"measure": "surfacings", "about": "robin", "window": ["1d", "3d"]}}


def study(past=None, **keys):
    Path("widowed.toml").write_text(WIDOWED)
    table = {"scenarios": "widowed.toml", "seeds": 4, "measures": THOUGHTS}
    return minder.Study(**table | keys, past={"duration": "20d", "minds": 2} | (past or {}))


@pytest.fixture
def grown(monkeypatch):
    """The pasts that are sent to be grown, in a process that has grown none."""
    sent, execute = [], dispatch.execute

    def watched(pool, jobs, inputs=None):
        jobs = list(jobs)
        sent.extend(job for job in jobs if isinstance(job, PastJob))
        return execute(pool, jobs, inputs)

    monkeypatch.setattr(pasts, "_grown", {})
    monkeypatch.setattr(dispatch, "execute", watched)
    return sent


def test_a_life_is_the_run_that_saving_and_loading_would_give(grown):
    plan = study({"traits": REWARD}, population={REWARD: UNIFORM, WISHING: UNIFORM})
    result = minder.study(plan, workers=1)
    rows = result.runs.to_pylist()
    assert [row["past"] for row in rows] == [0, 1, 0, 1]
    assert [len({row[path] for row in rows}) for path in (REWARD, WISHING)] == [2, 4]
    row = rows[3]
    married = minder.Scenario(
        duration="20d", figures={"robin": {"contact": "6/d", "reward": row[REWARD]}}
    )
    mind = minder.run(married, seed=row["past_seed"], detail="measures").learnt
    own = {path: row[path] for path in (REWARD, WISHING)}
    for run in (
        minder.run("widowed.toml", seed=3, learnt=mind, settings=own),
        minder.rerun(result.folder, 3),
    ):
        assert run.header.events == row["events"]
        assert run.trace.measure("surfacings", "robin", "1d", "3d") == row["thoughts"]
    assert minder.run("widowed.toml", seed=3, settings=own).header.events != row["events"]


def test_only_what_shapes_a_past_has_it_grown_again(grown):
    timing = {"scenario.script.0.at": ["1d", "2d"], "scenario.duration": ["3d", "4d"]}
    minder.study(study(factors=timing), workers=1)
    assert len(grown) == 2
    minder.study(study({"later": "architecture.reactive"}, factors={WISHING: [0, 1]}), workers=1)
    assert len(grown) == 2
    result = minder.study(study(factors={REWARD: [1.0, 0.0]}), workers=1)
    assert [growth.settings[REWARD] for growth in grown[2:]] == [0, 0]
    assert {row.verdict for row in result.comparisons} == {"too few pasts"}


def test_resuming_grows_only_the_pasts_of_the_missing_runs(grown):
    whole = minder.study(study(), workers=1, output="out").runs
    with sqlite3.connect("out/journal.sqlite") as journal:
        journal.execute("DELETE FROM runs WHERE run = 3")
    journal.close()
    pasts._grown.clear()
    again = minder.study(study(), workers=1, output="out")
    assert (again.resumed, again.runs) == (3, whole)
    assert [growth.number for growth in grown] == [0, 1, 1]
    with pytest.raises(InputError, match="differs in: past"):
        minder.study(study({"duration": "21d"}), workers=1, output="out")


def test_a_past_that_the_life_cannot_take_fails_its_runs(grown):
    other = {"settings": {"scenario.figures.sam": {"contact": "6/d"}}}
    result = minder.study(study(other, seeds=2), workers=1)
    assert result.failed == 2
    assert "past 1: does not fit this run: it knows the figure 'sam'" in result.failures[1]


def test_a_claim_and_a_curve_rest_on_the_pasts(grown):
    claim = {"name": "c", "measure": "thoughts", "statistic": "correlation", "other": REWARD}
    keys = {"population": {REWARD: UNIFORM}, "claims": [claim | {"above": -1}], "seeds": 12}
    few = minder.study(study({"traits": REWARD}, **keys), workers=1)
    assert (few.claims[0].holds, few.claims[0].note) == (None, "too few pasts; it needs 6")
    assert few.summary[0].low is None
    assert set(few.curves()["low"].to_pylist()) == {None}
    enough = minder.study(study({"traits": REWARD, "minds": 6}, **keys), workers=1)
    assert enough.claims[0].interval is not None
    assert None not in enough.curves()["low"].to_pylist()


def test_intervals_cover_the_truth_when_lives_of_one_past_are_alike():
    rng, numbers = np.random.default_rng(0), np.arange(200) % 12
    covered = {"mean": 0, "share": 0, "area": 0, "as if independent": 0}
    for _ in range(200):
        values = rng.normal(size=12)[numbers] + rng.normal(size=200)
        members, trait = (values > 0).astype(float), rng.normal(size=12)[numbers]

        def among(kept, members=members, trait=trait):
            return intervals.chance_of_more(members[kept], trait[kept])

        apart = intervals.area(members, trait)
        for name, truth, (low, high) in (
            ("mean", 0, shared_pasts.mean_over_pasts(values, numbers).interval),
            ("share", 0.5, shared_pasts.share_over_pasts(members, numbers).interval),
            ("area", 0.5, shared_pasts.allowing_for_pasts(apart, among, numbers).interval),
            ("as if independent", 0.5, apart.interval),
        ):
            covered[name] += low <= truth <= high
    assert covered.pop("as if independent") < 160
    assert min(covered.values()) >= 182, covered


def test_pasts_of_unequal_size_keep_the_mean_of_the_lives():
    values = np.array([1.0, 2, 3, 10, np.nan])
    found = shared_pasts.by_past(values, np.array([0, 0, 0, 1, 2]))
    np.testing.assert_array_equal(found, [1, 7, np.nan])


def test_balanced_traits_of_the_life_are_spread_within_each_past():
    plan = study({"minds": 4}, population={WISHING: UNIFORM}, balanced=True, seeds=32)
    by_past = load_design(plan).draws[WISHING].reshape(8, 4)
    assert (np.ptp(by_past, axis=0) > 0.5).all()


def test_studies_of_different_sizes_share_their_past_on_any_seed_of_the_scorecard():
    assert [_moved_past(study(seeds=n), 5) for n in (4, 9)] == [{"first_seed": 10}] * 2
    moved = load_design(study(), past=_moved_past(study(), 5))
    assert moved.past_seeds == range(10, 12)
    assert json.dumps(moved.job(0).past.settings["scenario.duration"]) == '"20d"'


@pytest.mark.parametrize(
    ("past", "keys", "message"),
    [
        ({"traits": REWARD}, {}, "past.traits: unknown trait"),
        ({"later": WISHING}, {}, "past.later: no factor, ablation or range sets"),
        ({"settings": {"scenario.duration": "1d"}}, {}, "give it as past.duration"),
        ({"settings": {"scenario.figures.robin.rewrd": 1}}, {}, "past: .*rewrd"),
        (
            {"traits": REWARD, "settings": {REWARD: 1}},
            {"population": {REWARD: UNIFORM}},
            "no draw would reach it",
        ),
        ({}, {"scenarios": "dyna-maze", "measures": {}}, "a step task has none"),
        ({}, {"measures": {"past": {"measure": "goals"}}}, "another column"),
    ],
)
def test_faults_are_found_before_any_mind_is_grown(past, keys, message):
    with pytest.raises(InputError, match=message):
        load_design(study(past, **keys))


def test_a_past_may_name_a_fact_that_only_the_script_sets(tmp_path):
    design = minder.Study(
        scenarios="craving",
        settings={"scenario.duration": "2d", "scenario.script.0.at": "1d", "scenario.expect": []},
        past={"duration": "3d", "minds": 1},
        measures={"longing": {"measure": "yearning", "window": ["0d", "1d"]}},
    )
    runs = minder.study(design, seeds=1, workers=1, output=tmp_path / "study").runs
    assert runs["longing"].to_pylist() == [0]
