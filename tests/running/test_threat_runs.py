from pathlib import Path

import pytest

import minder

EXAM = {"at": "1d 2h", "event": "threat", "about": "exam", "due": "10d", "amount": 100}
THEORIES = ["cle", "q-learning", "xcs", "hayek", "governors", "appraisal", "frijda"]


def exam(duration="14d", **keys):
    return minder.Scenario(duration=duration, script=[EXAM | keys])


def total(trace, kind):
    return sum(event["value"] for event in trace.events(kind=kind))


@pytest.mark.parametrize("scenario", ["worry", "checking"])
def test_the_bundled_scenarios_meet_their_expectations(scenario):
    assert {verdict.holds for verdict in minder.run(scenario).expectations} == {True}


@pytest.mark.parametrize("theory", THEORIES)
def test_each_theory_that_can_feel_harm_finds_the_eve_more_painful(theory):
    trace = minder.run(exam(), theory).trace
    early, eve = (
        trace.measure("pain", start=a, until=b) for a, b in [("3d", "6d"), ("10d", "11d")]
    )
    assert eve > 3 * early and eve > 0.2


@pytest.mark.parametrize(
    "mind", [*THEORIES, "selection-network", "simon", "oatley-johnson-laird", "minder1", "reactive"]
)
def test_under_every_theory_checking_is_relieved_and_a_grown_mind_is_saved(mind):
    short = {"scenario.duration": "4d"}
    result = minder.run("checking", mind, settings=short)
    assert result.trace.measure("escapes") >= 0.75
    result.learnt.save("grown.json")
    assert (
        minder.run("checking", mind, settings=short, learnt="grown.json").trace.measure("dread") > 0
    )


@pytest.mark.parametrize("theory", ["q-learning", "xcs", "hayek"])
def test_theories_of_prediction_feel_as_much_relief_as_dread(theory):
    trace = minder.run("checking", theory, settings={"scenario.duration": "10d"}).trace
    signals = [e for e in trace.events(kind="signal") if e["detail"] in ("dread", "relief")]
    assert len(signals) >= 20
    assert sum(event["value"] for event in signals) == pytest.approx(0, abs=1e-6)


def test_a_theory_that_knows_nothing_of_threats_hears_what_they_are_worth():
    class Literal(minder.Valuation):
        def credit(self, outcome, chain, aides, cause):
            if outcome.signal in ("@dread", "@relief", "@setback"):
                self.feel("worth", self.repertoire.worth(outcome), chain[0], cause)

    for comes, expected in [(True, -100), (False, 0)]:
        trace = minder.run(exam(comes=comes), minder.Architecture(value=Literal)).trace
        assert total(trace, "signal") == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("comes", [True, False])
def test_an_open_threat_is_saved_with_its_provision(comes):
    first = minder.run(exam("6d", comes=comes))
    first.learnt.save("grown.json")
    later = minder.run(minder.Scenario(duration="8d"), learnt="grown.json").trace
    (end,) = later.events(kind="blow" if comes else "relief")
    assert (end["time"], end["value"]) == (122 * 3_600_000, 100 if comes else 50)
    assert total(first.trace, "dread") + total(later, "dread") == pytest.approx(50)
    assert later.at("8d").balances.get("@provision", 0) == 0


def test_credence_is_saved():
    minder.run(exam(comes=True)).learnt.save("grown.json")
    assert minder.run(exam(), learnt="grown.json").trace.measure("credence") == pytest.approx(0.55)


def test_a_fork_goes_on_with_the_open_threat():
    trace = minder.run(exam(), output="exam.parquet").trace
    fork = minder.fork(trace, at="6d", settings={"architecture.threat.credence": 1}).trace
    assert [event["value"] for event in fork.events(kind="relief")] == [100]


def test_why_leads_from_a_worry_back_to_the_threat():
    trace = minder.run(exam()).trace
    *_, worry = trace.events(kind="generate", about="exam")
    chain = minder.why(trace, worry["id"]).chain
    assert [event["kind"] for event in chain[:4]] == ["script", "threat", "dread", "cue"]
    assert chain[1]["text"] == "attachment.fear:exam fears a loss of 100 CUE (exam), in 10d"


def test_the_account_counts_down_to_the_day():
    (course,) = minder.run(exam()).account.courses
    assert course.title == "Under threat (exam, due at 11d)"
    assert [period.name for period in course.periods] == [
        "no threat yet", "from 10d before", "from 5d before", "from 2d before", "from 1d before",
        "from when it is due", "from 1d after",
    ]  # fmt: skip


def test_a_world_can_threaten_and_say_later_what_comes_of_it():
    class Clinic(minder.World):
        def start(self):
            self.after("1h", self.threaten, "scan", "5d", 80)
            self.after("2d", self.end_threats, "scan", True)
            self.after("3d", self.set_back, "bill", 7)

    trace = minder.run(minder.Scenario(world=Clinic, duration="7d")).trace
    assert [(e["time"], e["value"]) for e in trace.events(kind="blow")] == [(172_800_000, 80)]
    assert not list(trace.events(kind="relief"))
    assert trace.measure("negative_affect") * 7 == pytest.approx(87)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("scan", 0, 1), "cannot be due after 0"),
        (("scan", "1d", -1), "amount: must be from 0"),
        (("scan", "1d", float("nan")), "amount: must be from 0"),
        ((None, "1d", 1), "about: a topic's name"),
        (("scan", "1d", 1, 0.1), "comes: must be True or False, not 0.1"),
    ],
)
def test_a_world_is_told_of_a_threat_that_makes_no_sense(arguments, complaint):
    class Clinic(minder.World):
        def start(self):
            self.threaten(*arguments)

    with pytest.raises(minder.InputError, match=complaint):
        minder.run(minder.Scenario(world=Clinic, duration="1d"))


def test_a_minder_in_the_nursery_can_avert_a_threat():
    cram = {"about": "exam", "on": "threat-looms", "plan": "cram", "importance": 1}
    scenario = minder.Scenario(
        world="nursery",
        duration="30min",
        script=[EXAM | {"at": "1min", "due": "20min", "comes": True}],
        generactivators={"cram": cram},
        plans={"cram": {"rules": [{"do": "revise"}]}},
        actions={"revise": {"takes": "5s", "averts": True}},
    )
    ends = minder.run(scenario).trace.events(kind=["relief", "blow"])
    assert [event["detail"] for event in ends] == ["averted"]


@pytest.mark.parametrize("change", [{"comes": True}, {"amount": 5}, {"due": "2d"}])
def test_a_fork_cannot_alter_a_threat_that_has_been_made(change):
    trace = minder.run(exam("4d")).trace
    settings = {f"scenario.script.0.{key}": value for key, value in change.items()}
    with pytest.raises(minder.InputError, match=r"script\.0: this changes what happened before"):
        minder.fork(trace, "2d", settings=settings)


def test_a_fork_at_the_announcement_parts_only_when_the_threat_is_due():
    trace = minder.run(exam("4d", due="2d")).trace
    fork = minder.fork(trace, "1d 2h", settings={"scenario.script.0.comes": True})
    assert fork.parting.time == trace.ticks("3d 2h")


def test_a_setting_can_change_what_a_threat_is_about():
    trace = minder.run(exam("2d"), settings={"scenario.script.0.about": "viva"}).trace
    assert [event["about"] for event in trace.events(kind="threat")] == ["viva"]


def test_a_fork_can_alter_the_repeats_that_are_to_come():
    trace = minder.run(exam("4d", due="1h", every="1d", times=3)).trace
    fork = minder.fork(trace, "2d", settings={"scenario.script.0.comes": True}).trace
    assert len(list(fork.events(kind="blow"))) == 2


@pytest.mark.parametrize("world", ["nursery", "pond"])
def test_any_world_can_script_them(world):
    script = [EXAM | {"at": "1min", "due": "10min", "comes": True}]
    trace = minder.run(minder.Scenario(world=world, duration="1h", script=script)).trace
    assert [event["time"] for event in trace.events(kind="blow")] == [660_000]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('script = [{ at = "1h", event = "threat", about = "x", amount = 1 }]', "due"),
        ('script = [{ at = "1h", event = "setback", about = "x", amount = 1, due = "1d" }]', "due"),
        (
            'concerns.apprehension = { rate = "1/d", plan = "work" }',
            "concerns.apprehension: this name is already used by the default generactivators",
        ),
        ("actions.flinch.averts = true", "an alarm cannot avert"),
        ("actions.tidy.averts = true", "has no `about`"),
        ("generactivators.apprehension.spreads = true", "needs an `about`"),
    ],
)
def test_a_file_that_makes_no_sense_is_refused(text, complaint):
    Path("bad.toml").write_text(text)
    with pytest.raises(minder.InputError, match=complaint):
        minder.check("bad.toml")


def test_a_key_of_threat_is_refused_where_nothing_threatens():
    with pytest.raises(minder.InputError, match="nothing threatens"):
        minder.run(minder.Scenario(duration="1d"), settings={"architecture.threat.horizon": 1})


def test_it_is_accepted_where_threats_only_recur():
    bills = {"event": "threat", "about": "bill", "amount": 8, "due": "1h", "rate": "9/d"}
    scenario = minder.Scenario(duration="2d", happenings={"bills": bills})
    trace = minder.run(scenario, settings={"architecture.threat.credence": 1}).trace
    assert next(trace.events(kind="credence"))["value"] == 1
