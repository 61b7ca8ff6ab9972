"""A study refuses what can have no effect in any condition, and names what else it leaves out."""

from pathlib import Path

import pytest

import minder
from minder.studies.loading import load_design

LASTS = "architecture.modes.lasts"
UNIFORM = '{ distribution = "uniform", low = "1min", high = "1h" }'
EXPECT = '\n[[expect]]\nname = "busy"\nmeasure = "surfacings"\nabove = 0\n'
CLAIM = (
    '[measures]\nn.measure = "surfacings"\n[[claims]]\nname = "some"\nmeasure = "n"\nabove = 0\n'
)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (f'[settings]\n{LASTS} = "1h"', "settings"),
        (f'[factors]\n{LASTS} = ["1h", "2h"]', "factors"),
        (
            f'[factors.k]\na = {{ architecture.modes.enabled = true }}\nb.{LASTS} = "1h"',
            "factors.k.b",
        ),
        (f'[ablations]\nlong.{LASTS} = "1h"', "ablations.long"),
        (f"[population]\n{LASTS} = {UNIFORM}", "population"),
        (f'[sensitivity]\nmethod = "morris"\nsamples = 4\nranges.{LASTS} = ["1h", "2h"]', "sensit"),
        (f'[fit.ranges]\n{LASTS} = ["1h", "2h"]', "fit.ranges"),
        (f'[robustness]\nparameters = "{LASTS}"\n{CLAIM}', "robustness"),
    ],
)
def test_what_is_idle_in_every_condition_is_refused(write_study, text, place):
    words = f"s.toml: {place}.*can have no effect in any condition, as modes.enabled is false"
    with pytest.raises(minder.InputError, match=words):
        minder.check(write_study(text))


@pytest.mark.parametrize(
    "text",
    [
        f'architectures = ["cle", "oatley-johnson-laird"]\n[factors]\n{LASTS} = ["1h", "2h"]',
        f"[population]\n{LASTS} = {UNIFORM}\n"
        'architecture.modes.enabled = { distribution = "choice", values = [true, false] }',
        # Only the far corner of the grid has both.
        '[settings]\narchitecture.meta.valency_memory = "1h"\n[factors]\n'
        "architecture.meta.enabled = [false, true]\narchitecture.meta.monitoring = [false, true]",
    ],
)
def test_one_condition_is_enough(write_study, text):
    assert not [x for x in load_design(write_study(text)).ignored if "architecture" in x.key]


def test_a_learner_needs_a_part_in_one_of_the_scenarios(write_study):
    write_study()
    with pytest.raises(minder.InputError, match="holland: the learner 'holland' has no part"):
        minder.compare("tosses.toml", "cle", "holland")
    study = minder.Study(scenarios=["tosses.toml", "simfrog"], architectures="holland")
    reasons = {entry.key: entry.reason for entry in load_design(study).ignored}
    assert reasons["architecture.learner"].startswith("tosses under holland: the learner")


def test_a_script_that_a_study_sets_must_be_able_to_happen(write_study):
    script = '[settings]\nscenario.script = [{ at = "20h", event = "task", lasts = "1h" }]'
    with pytest.raises(minder.InputError, match=r"settings: scenario\.script\.0: .*sleeps through"):
        minder.check(write_study(script))


def test_the_result_names_idle_keys_events_left_out_and_expectations(write_study):
    Path("mine.toml").write_text('modes.lasts = "1h"')
    text = 'architectures = "mine.toml"\n[factors]\nscenario.duration = ["1d", "11d"]\n'
    name = write_study(text + '[series]\nsince = "midway"', seeds=1)
    with Path("tosses.toml").open("a") as file:
        file.write(EXPECT)
    result = minder.study(name, workers=1)
    assert {entry.key: entry.reason for entry in result.ignored} == {
        LASTS: "in mine, modes.enabled is false",
        "scenario.script.0": "in 1 of the conditions (with scenario.duration = 1d), the fact "
        "'midway' at 10d is left out, as the run is over by then",
    }
    assert [(verdict.name, verdict.tested) for verdict in result.untested] == [("busy", False)]


def test_a_fit_lists_its_claims_as_untested(write_study):
    pytest.importorskip("optuna")
    Path("data.csv").write_text("from,to,value\n0d,1d,12\n")
    plan = '[fit]\nmeasure = "surfacings"\ntrials = 10\nrecoveries = 0\n'
    plan += (
        'ranges.scenario.actions.toss.succeeds = [0.1, 0.9]\n[settings]\nscenario.duration = "1d"\n'
    )
    result = minder.fit(write_study(plan + CLAIM, seeds=1), "data.csv", workers=1)
    assert [verdict.name for verdict in result.untested] == ["some"]
    assert result.to_dict()["untested"][0]["note"].startswith("a fit tests no claims")


def test_the_folder_and_its_page_keep_what_was_ignored_and_untested(shared_workers):
    fall = '{ at = "1min", event = "fall", who = "minibot-1", every = "1min", times = 2 }'
    Path("n.toml").write_text(f'world = "nursery"\nduration = "3min"\nscript = [{fall}]{EXPECT}')
    result = minder.study(minder.Study(scenarios="n.toml", seeds=2))
    reason = "in 2 of the runs, 'fall' at 2min is left out, as minibot-1 is already fallen"
    assert [entry.reason for entry in result.ignored] == [reason]
    stored = minder.load(result.folder)
    assert stored.rows("ignored") == [{"key": "scenario.script", "reason": reason}]
    assert [(row["name"], row["tested"]) for row in stored.rows("untested")] == [("busy", False)]
    page = stored.page().html
    assert "minibot-1 is already fallen" in page and "<li>busy</li>" in page
    assert minder.study(minder.Study(scenarios="n.toml", seeds=2)).ignored == result.ignored


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("balanced = true", ["balanced"]),
        ("classes = { all = {}, busy = { n.above = 1 } }", ["classes.busy"]),
        ("classes = { busy = { n.above = 1 }, rest = {} }", []),
        ("ablations.calm.architecture.meta.suppression = true", ["ablations.calm"]),
        ("ablations.calm.architecture.meta.suppression = false", []),
    ],
)
def test_parts_of_a_study_that_can_do_nothing_are_named(write_study, text, keys):
    design = load_design(
        write_study(f'measures.n.measure = "surfacings"\nseries.since = "midway"\n{text}')
    )
    assert [entry.key for entry in design.ignored] == keys
