"""What was not measured is None, and a selection that could never match is refused."""

import pytest

import minder
from minder.spec.units import DAY, HOUR
from minder.trace.measures.definitions import MEASURES
from tests.recording import REFERENCE, call, recorded

KIM = {"kim": {"contact": "8/d"}}
COUPLE = {"figures": {"ada": {}, "ben": {}}, "minds": {"ada": {}, "ben": {}}}
VALENCY = {"valence", "intensity", "pain", "perturbed_valence", "calm_valence"}
MONEY = {"cue_flow", "innate_reward", "learnt_reward", "brigade"}
META = {"perturbances", "perturbed_hours", "overloads", "suppressions", "second_order", "deferrals"}


def lived(architecture="cle", settings=None, seed=0, **tables):
    scenario = minder.Scenario(**{"duration": "4d", "figures": KIM} | tables)
    return minder.run(scenario, architecture, settings=settings, seed=seed).trace


def studied(tmp_path, scenario, study):
    (tmp_path / "life.toml").write_text(scenario)
    (tmp_path / "study.toml").write_text(f'scenarios = "life.toml"\n{study}')
    return minder.study(tmp_path / "study.toml", workers=1)


@pytest.mark.parametrize(
    ("architecture", "settings", "empty", "taken"),
    [
        ("cle", {}, {"felt"}, MONEY | META | {"pain", "surfacings", "goals", "threshold"}),
        ("minder1", {}, VALENCY | MONEY | {"felt"}, META | {"surfacings", "goals"}),
        ("frijda", {}, MONEY, {"pain", "felt"}),
        ("hayek", {}, MONEY - {"cue_flow"}, {"cue_flow", "felt"}),
        ("reactive", {}, VALENCY | META | {"surfacings", "rejections"}, {"habits", "goals"}),
        ("cle", {"architecture.meta.enabled": False}, VALENCY | META, {"surfacings"}),
        ("cle", {"architecture.meta.monitoring": False}, VALENCY, META),
        ("cle", {"architecture.filter.enabled": False}, {"threshold"}, {"surfacings"}),
    ],
)
def test_what_an_architecture_lacks_is_not_measured(architecture, settings, empty, taken):
    trace = lived(architecture, settings, duration="2d")
    assert {name for name in empty | taken if trace.measure(name) is None} == empty
    # An older trace lists no faculties, and they are read from its tables.
    assert trace.header.model_copy(update={"equipped": {}}).faculties == trace.header.faculties


def test_valence_is_not_measured_while_monitoring_is_off():
    whole = lived()
    fork = minder.fork(whole, "2d", settings={"architecture.meta.monitoring": False}).trace
    for name in ("valence", "pain", "intensity", "calm_valence"):
        assert fork.measure(name, start="2d") is None
        assert fork.measure(name) == pytest.approx(whole.measure(name, until="2d"))
    assert fork.at("3d").valence is None
    assert fork.header.model_copy(update={"equipped": {}}).faculties == fork.header.faculties


def test_a_figure_is_measured_from_the_meeting_on():
    trace = lived(figures={"kim": {"contact": "8/d", "from": "3d"}, "lee": {"from": "9d"}})
    count = len(list(trace.events(kind="surface", about="kim")))
    assert trace.measure("surfacings", "kim") == count > 0
    assert trace.measure("surfacings", "kim", start="3d") == count
    assert trace.series("1d", "surfacings", about="kim")[2].to_pylist() == [None] * 3 + [count]
    assert trace.measure("surfacings", "lee") is trace.measure("cue_flow", "lee") is None


def test_an_undeclared_topic_is_met_at_its_first_event():
    trace = recorded(
        [
            {"time": HOUR, "kind": "script", "about": "exam"},
            {"time": 12 * HOUR, "kind": "cue", "about": "exam"},
            {"time": 13 * HOUR, "kind": "surface", "about": "exam"},
        ]
    )
    assert trace.measure("surfacings", "exam", until="12h") is None
    assert trace.measure("surfacings", "exam") == 2
    assert trace.measure("surfacings", "exam", start="14h") == 0
    with pytest.raises(minder.InputError, match="did you mean 'exam'"):
        trace.measure("surfacings", "exan")


def test_a_night_has_no_rate_of_what_needs_a_waking_mind():
    trace, night = lived(), {"start": "1d 17h", "until": "1d 23h"}
    assert trace.measure("surfacings", **night) is trace.measure("goals", **night) is None
    assert trace.measure("valence", **night) > 0
    assert trace.measure("intrusions", start="1d 15h 59min 59s", until="1d 23h") == 0


def test_a_dead_mind_is_measured_over_its_life_alone():
    trace = lived(**COUPLE, script=[{"at": "2d 3h", "event": "loss", "who": "ada"}])
    for name in MEASURES:
        assert trace.measure(name, start="2d 3h") is None, name
    for name in ("goals", "valence", "pain", "threshold", "cue_flow", "calm_valence"):
        assert trace.measure(name) == pytest.approx(trace.measure(name, until="2d 3h")), name
    assert trace.of("ben").measure("goals", start="3d") > 5
    assert trace.at("2d 2h").valence is not None and trace.at("3d").valence is None
    last = [e for e in trace.events(kind=["valence"]) if e["agent"] == "ada"][-1]
    assert not {"value", "intensity"} & last.keys()


def test_a_dead_mind_answers_no_prompt(tmp_path):
    result = studied(
        tmp_path,
        'duration = "3d"\nfigures = { ada = {}, ben = {} }\nminds = { ada = {}, ben = {} }\n'
        'script = [{ at = "1d 8h", event = "loss", who = "ada" }]',
        'seeds = 1\n[sampling]\nwindow = ["1d", "3d"]\nprompts = 2\nrecall = "1d"\n'
        'items.ada = { measure = "valence" }\nitems.ben = { measure = "valence", mind = "ben" }',
    )
    answers = result.samples.to_pandas()
    assert list(answers["ada"].notna()) == [True, False, False, False]
    assert answers["ben"].notna().all()


def test_goals_are_those_of_everyday_concerns_alone():
    doubt = {"rate": "10/d", "plan": "check", "insistence": 0.6}
    trace = lived(concerns={"doubt": doubt})
    done = [event["subject"] for event in trace.events(kind="satisfy")]
    ordinary = ("hunger", "work", "chores", "errands", "leisure")
    assert "doubt" in done
    assert trace.measure("goals") == sum(name in ordinary for name in done) / 4
    bare = lived(concerns={"doubt": doubt} | {name: {"enabled": False} for name in ordinary})
    assert bare.measure("goals") is None


def test_a_perturbance_that_has_not_ended_has_its_hours():
    onset = {"kind": "perturbance", "subject": "a"}
    trace = recorded(
        [
            {"time": 2 * HOUR, **onset},
            {"time": 3 * HOUR, "kind": "calm", "detail": "overload"},
            {"time": 5 * HOUR, "kind": "calm", "subject": "a", "detail": "perturbance"},
            {"time": 20 * HOUR, **onset},
        ],
        rows_at_once=1,
    )
    assert trace.measure("perturbed_hours") == 7
    assert trace.measure("perturbed_hours", start="21h") == 24
    assert trace.measure("perturbed_hours", until="2h") == 0


@pytest.mark.parametrize(
    ("selection", "cause"),
    [
        ({"measure": "perturbances", "subject": "seek"}, "subject: .* use `about`"),
        ({"measure": "suppressions", "subject": "compose"}, "subject: .* use `about`"),
        ({"measure": "second_order", "subject": "seek"}, "'seek', which is no norm"),
        ({"measure": "last_resorts", "subject": "compose"}, "which is no last resort"),
        ({"measure": "cue_flow", "subject": "cry"}, "'cry', which is a norm"),
        ({"measure": "goals", "subject": "seek"}, "not an `everyday` concern"),
        ({"measure": "surfacings", "subject": "work", "about": "ben"}, "which it is not about"),
        ({"measure": "cue_flow", "about": "self"}, "about: 'cue_flow' can never count"),
        ({"measure": "surfacings", "about": "ada"}, "the mind 'ada' never meets 'ada'"),
    ],
)
def test_a_selection_that_could_never_match_is_refused(selection, cause):
    with pytest.raises(ValueError, match=cause):
        minder.Scenario(**COUPLE, expect=[selection | {"at_most": 0}])


def test_no_selection_that_has_events_is_refused(short_run):
    trace, accepted = short_run.trace, 0
    motives = trace.header.scope().motives
    seen = {
        (e["kind"], e.get("detail"), e["subject"].split(":")[0].split("/")[0], e.get("about"))
        for e in trace.events()
        if "subject" in e
    }
    for name, measure in MEASURES.items():
        for kind, detail, subject, about in seen:
            counted = kind == measure.kind and detail in (measure.details or [detail])
            if counted and subject in motives and not (measure.whole_mind or measure.is_affect):
                trace.header.scope().query(name, about, (0, DAY), subject)
                accepted += 1
    assert accepted > 100


def test_a_stored_trace_still_has_its_everyday_goals():
    trace = minder.Trace(REFERENCE)
    reached = len(list(trace.events(kind="satisfy", detail="everyday")))
    assert trace.measure("goals") == pytest.approx(reached * DAY / trace.header.end)
    assert trace.measure("goals", subject="work") > 0


def test_the_table_shows_a_loss_that_a_second_bond_hides(capsys, monkeypatch):
    trace = lived(
        duration="37d",
        figures=KIM | {"lee": {"contact": "8/d", "from": "20d"}},
        script=[{"at": "30d", "event": "loss", "who": "kim"}],
    )
    before, after = (period.measures for period in trace.account().courses[0].periods)
    assert after["figure_flow"] < 0 < before["figure_flow"]
    assert after["figure_flow"] == trace.measure("cue_flow", "kim", "30d") < after["cue_flow"]
    printed = call(capsys, monkeypatch, "replay", trace.path)[1]
    assert f"{after['figure_flow']:+.1f}" in printed
