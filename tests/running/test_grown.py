import json
import statistics
from pathlib import Path

import pytest

import minder
from minder.spec.plugins import Kind
from minder.spec.units import DAY
from minder.trace.learnt import sealed
from minder.value.kinds import VALUATIONS
from minder.value.libidinal import LibidinalEconomy

ROBIN = {"robin": {"contact": "6/d"}}


def life(duration, *script, **more):
    return minder.Scenario(
        **{"duration": duration, "figures": ROBIN, "script": list(script)} | more
    )


def loss(at):
    return {"at": at, "event": "loss", "who": "robin"}


def grown(scenario, architecture="cle", seed=0):
    return minder.run(scenario, architecture, seed=seed, detail="measures").learnt


def kinds(trace, *wanted):
    return [event for event in trace.events() if event["kind"] in wanted]


def strengths(live):
    mind = live.mind()
    valued = [s for s in mind.graph.substates.values() if s.role not in ("norm", "reinforcer")]
    return {substate.name: mind.valuation.strength(substate) for substate in valued}


@pytest.fixture(scope="module")
def bonded():
    return grown(life("20d"))


@pytest.mark.parametrize("theory", VALUATIONS.bundled)
def test_under_every_theory_a_mind_is_loaded_as_it_was_saved(theory):
    build = minder.Architecture(value={"kind": theory})
    before = minder.Live(life("17d", loss("15d")), build)
    before.advance("17d")
    path = before.learnt().save("grown.json")
    with minder.Live(life("3d"), build, learnt=path, output="after.parquet") as after:
        # XCS adds up its rules in another order.
        assert strengths(after) == pytest.approx(strengths(before), rel=1e-12)
        was, now = before.state().to_dict(), after.state().to_dict()
        assert now["graph"] == was["graph"] and now["beliefs"] == ["robin.gone"]
        assert any(node["assumes"] for node in now["graph"]["nodes"])
        # Hayek's agents are numbered afresh.
        held = [sorted(v for k, v in s["balances"].items() if k[0] != "@") for s in (was, now)]
        assert held[0] == held[1]
        after.advance("3d")
    trace = minder.Trace("after.parquet")
    assert trace.at("3d") == after.state() and minder.verify(trace)
    assert not kinds(trace, "meet")
    assert not [cue for cue in kinds(trace, "cue") if cue["subject"] == "contact"]


@pytest.mark.parametrize("theory", sorted(VALUATIONS.bundled.keys() - {"xcs", "hayek"}))
def test_saving_what_was_loaded_gives_the_same_again(theory):
    build = minder.Architecture(value={"kind": theory})
    first = grown(life("10d"), build)
    # Only a cue of this run could change it, and none comes in its first millisecond.
    assert minder.Live(life("1d"), build, learnt=first).learnt().minds == first.minds


@pytest.mark.parametrize("theory", ["cle", "hayek"])
def test_loaded_wealth_is_no_gain(theory):
    build = minder.Architecture(value={"kind": theory})
    trace = minder.run(life("1d"), build, learnt=grown(life("20d"), build)).trace
    loaded = [e for e in kinds(trace, "transfer") if e["time"] == 0]
    assert sum(e["amount"] for e in loaded if e["source"] == "@capital") > 100e6
    assert trace.measure("cue_flow", until="1s") == 0
    assert max(abs(event["value"]) for event in kinds(trace, "valence")) < 50


def test_a_loaded_mind_mourns_as_one_that_lived_straight_through():
    def mourning(trace, start):
        window = f"{start}ms", f"10d {start}ms"
        return [trace.measure(name, "robin", *window) for name in ("surfacings", "cue_flow")]

    straight, loaded, newborn = [], [], []
    for seed in range(6):
        whole = minder.run(life("51d", loss("41d")), seed=seed)
        straight.append(mourning(whole.trace, 41 * DAY))
        for found, past in ((loaded, grown(life("40d"), seed=seed)), (newborn, None)):
            rest = minder.run(life("11d", loss("1d")), seed=seed, learnt=past)
            found.append(mourning(rest.trace, DAY))
    for measure in range(2):
        ours, theirs, control = ([row[measure] for row in x] for x in (loaded, straight, newborn))
        spread, usual = statistics.stdev(theirs), statistics.mean(theirs)
        assert (
            abs(statistics.mean(ours) - usual) < 2 * spread < abs(statistics.mean(control) - usual)
        )


def test_anniversaries_keep_their_dates_and_absences_run_their_course():
    def birthdays(trace, offset):
        cues = [e for e in kinds(trace, "cue") if e["subject"].startswith("birthday")]
        return [e["time"] + offset for e in cues if e["time"] + offset >= 7 * DAY]

    season = {"cues": {"birthday": {"from": "2d", "every": "10d", "lasts": "1d"}}}
    away = {"at": "6d", "event": "absence", "who": "robin", "lasts": "3d"}
    whole = minder.run(life("15d", away, **season)).trace
    rest = minder.run(life("8d", **season), learnt=grown(life("7d", away, **season))).trace
    assert birthdays(rest, 7 * DAY) == birthdays(whole, 0) != []
    assert "robin.away" in rest.at("1d").beliefs - rest.at("2d").beliefs
    visits = [e["time"] for e in kinds(rest, "cue") if e["subject"] == "contact"]
    assert 2 * DAY <= min(visits) < 4 * DAY


def test_passing_beliefs_do_not_stick_and_lasting_ones_do():
    script = [
        {"at": "1h", "event": "fact", "fact": "retired"},
        {"at": "1h", "event": "fact", "fact": "ill", "lasts": "1d"},
        {"at": "1h", "event": "task", "lasts": "1d"},
        {"at": "110min", "event": "cue", "cue": "contact", "who": "robin"},
    ]
    before = minder.Live(life("2h", *script))
    before.advance("2h")
    assert before.state().beliefs == {"retired", "ill", "busy", "robin.near"}
    after = minder.Live(life("1d"), learnt=before.learnt())
    assert after.state().beliefs == after.world().facts == {"retired"}


def test_a_second_loss_and_a_second_meeting_are_named_as_without_effect():
    scenario = life("2d", loss("1d"), figures={"robin": {"from": "1h"}})
    result = minder.run(scenario, learnt=grown(life("2d", loss("1d"))))
    assert [entry.key for entry in result.ignored] == [
        "scenario.figures.robin.from",
        "scenario.script",
    ]
    assert "robin is already gone" in result.ignored[1].reason


def test_the_account_does_not_tell_the_past_as_news():
    result = minder.run(life("1min"), learnt=grown(life("30d", loss("29d"))).save("past.json"))
    told = [line.text for line in result.account.story if line.time == 0]
    assert told == ["The mind already knows robin, from past.json."]


def test_a_contests_learner_comes_with_its_mind_or_alone():
    build = minder.Architecture(learner={"kind": "q-learning"})
    past = minder.run("simfrog", build, settings={"scenario.duration": "2d"}).learnt
    (name,) = past.learners
    for start, age in ((past, 2 * DAY), (past.only(name), 0)):
        again = minder.Live("simfrog", build, learnt=start).learnt()
        assert again.rules() == past.rules() != [] and again.minds["mind"]["age"] == age
    assert json.loads(past.only(name).encoded()).keys() == {"format", "version", "learners"}


def test_several_minds_are_carried_in_one_file_and_the_dead_stay_dead():
    couple = {
        "minds": {"ada": {}, "ben": {"architecture": {"value": {"kind": "q-learning"}}}},
        "figures": {"ada": {}, "ben": {}},
    }
    death = {"at": "5d", "event": "loss", "who": "ben"}
    past = grown(minder.Scenario(duration="6d", script=[death], **couple))
    trace = minder.run(minder.Scenario(duration="2d", **couple), learnt=past).trace
    assert minder.verify(trace) and "ben.gone" in trace.at("2d").beliefs
    assert trace.measure("surfacings", "ben") > 0 and trace.of("ben").measure("goals") is None
    assert [node for node in trace.of("ben").at(0).graph if node.startswith("seek")]
    alone = minder.Scenario(duration="2d", minds={"ada": {}}, figures=couple["figures"])
    with pytest.raises(minder.InputError, match="it holds ada, ben, and would be loaded into ada"):
        minder.run(alone, learnt=past)
    assert minder.run(alone, learnt=past.only("ada")).trace.measure("surfacings", "ben") > 0


def test_a_minibot_that_fell_stays_fallen():
    fall = {"at": "10min", "event": "fall", "who": "minibot-1"}
    past = grown(minder.Scenario(world="nursery", duration="3h", script=[fall]))
    live = minder.Live(minder.Scenario(world="nursery", duration="3h"), learnt=past)
    live.advance("3h")
    assert live.world().floor.minibots["minibot-1"].fate == "fallen"


def test_it_goes_into_forks_studies_and_reruns(bonded):
    bonded.save("married.json")
    Path("married.toml").write_text('learnt = "married.json"')
    Path("widowed.toml").write_text(
        'duration = "4d"\n[figures.robin]\n[[script]]\nat = "1d"\nevent = "loss"\nwho = "robin"'
    )
    study = minder.compare("widowed.toml", ["married.toml", "cle"], seeds=2, workers=2)
    Path("married.json").unlink()
    trace = minder.rerun(study.folder, 0).trace
    assert len(trace.at(0).graph) == len(bonded.minds["mind"]["mind"]["growth"]["substates"])
    spared = minder.fork(trace, "12h", drop="loss")
    assert spared.parting.time == DAY and minder.verify(spared.path)


@pytest.mark.parametrize(
    ("scenario", "architecture", "message"),
    [
        (life("1d"), "minder1", "it grew under value.kind = 'cle', and this is 'fixed'"),
        (life("1d", figures={"kim": {}}), "cle", "it knows the figure 'robin'"),
        (life("1d", concerns={"seek": {"enabled": False}}), "cle", "the motive 'seek' about"),
        (life("1d", concerns={"seek": {"plan": "visit"}}), "cle", "uses the plan 'call'"),
        (
            life(
                "1d",
                alarms={"startle": {"enabled": False}},
                generactivators={"safety": {"on": "danger"}},
            ),
            "cle",
            "the alarm 'startle'",
        ),
        ("simfrog", "cle", "it grew in the world 'life'"),
        ("chain", "q-learning", "holds a grown mind"),
    ],
)
def test_a_mind_that_does_not_fit_is_refused(bonded, scenario, architecture, message):
    with pytest.raises(minder.InputError, match=f"married.json: .*{message}"):
        minder.run(scenario, architecture, learnt=bonded.save("married.json"))
    assert not Path("traces").exists()


def test_a_file_that_is_edited_cut_short_or_too_new_is_refused(bonded):
    text = bonded.encoded().decode()
    for spoilt, message in (
        (text.replace('"doubt"', '"doubts"').replace('"age": 1', '"age": 2'), "its checksum"),
        (text[:-99], "truncated"),
        (text.replace('"version": 2', '"version": 3'), "needs a newer Minder"),
    ):
        Path("bad.json").write_text(spoilt)
        with pytest.raises(minder.InputError, match=f"bad.json: .*{message}"):
            minder.run(life("1d"), learnt="bad.json")


def places(plain, path=()):
    """Of each sort of value. Rows of a long table are alike, so its last two stand for it."""
    if isinstance(plain, dict | list):
        keys = list(plain) if isinstance(plain, dict) else list(range(len(plain)))
        for key in keys[-2:] if len(keys) > 15 else keys:
            yield (*path, key)
            yield from places(plain[key], (*path, key))


@pytest.mark.parametrize("theory", ["cle", "governors", "appraisal", "hayek", "concerns"])
def test_nonsense_under_a_right_checksum_is_refused_or_harmless(theory):
    build, scenario = minder.Architecture(value={"kind": theory}), life("3h")
    past, refused = grown(life("3d"), build), 0
    whole = past.minds["mind"]
    chosen = [p for p in places(whole) if theory == "cle" or p[:2] == ("mind", "value")]
    for number, path in enumerate(chosen):
        table = mind = json.loads(json.dumps(whole))
        for key in path[:-1]:
            table = table[key]
        table[path[-1]] = [-1, "x", float("nan"), 10**30, [], None, {"x": 1}][number % 7]
        try:
            spoilt = past.model_copy(update={"minds": {"mind": sealed(mind)}})
            minder.run(scenario, build, learnt=spoilt, detail="measures")
        except minder.InputError:
            refused += 1
    assert refused > 0.7 * len(chosen)


class Tallying(minder.Valuation):
    def start(self):
        self.wins = {}

    def credit(self, outcome, chain, aides, cause):
        self.wins[chain[0].name] = self.wins.get(chain[0].name, 0) + outcome.succeeded


class Keeping(Tallying):
    def save(self):
        return {"wins": self.wins}

    def load(self, saved):
        self.wins = saved["wins"]


class Thrifty(LibidinalEconomy):
    class Parameters(LibidinalEconomy.Parameters):
        kind: Kind

    def act(self, producer, cause):
        pass


class Hoarding(Thrifty):
    def act(self, producer, cause):
        self.last = producer.name


class Counting(minder.Scheduler):
    asked = 0

    def priority(self, motivator, now):
        self.asked += 1
        return motivator.insistence

    def save(self):
        return {"asked": self.asked}

    def load(self, saved):
        self.asked = saved["asked"]


@pytest.mark.parametrize(("theory", "kept"), [(Tallying, "wins"), (Hoarding, "last")])
def test_a_theory_with_state_and_no_save_runs_but_is_not_saved(theory, kept):
    build = minder.Architecture(value=theory)
    result = minder.run(life("1d"), build)
    for use in (
        lambda: result.learnt.save("a.json"),
        lambda: minder.Live(life("1d"), build, learnt=result.path),
    ):
        with pytest.raises(minder.InputError, match=f"{theory.__name__} keeps {kept}, and has no"):
            use()
    assert grown(life("1d"), minder.Architecture(value=Thrifty)).save("b.json").exists()


def test_a_users_theory_and_part_carry_what_they_have_learnt():
    build = minder.Architecture(value=Keeping, deliberative={"order": Counting})
    before = minder.Live(life("3d"), build)
    before.advance("3d")
    past = before.learnt()
    for _ in range(2):
        after = minder.Live(life("1d"), build, learnt=past)
        assert after.mind().valuation.wins == before.mind().valuation.wins != {}
        assert after.mind().parts.scheduler.asked == before.mind().parts.scheduler.asked > 0
        after.advance("1d")
    with pytest.raises(minder.InputError, match="its order, Counting, has learnt something"):
        minder.Live(life("1d"), minder.Architecture(value=Keeping), learnt=past)


class Kennel(minder.World):
    defaults = """
    generactivators.pat = { on = "bark", about = "topic", plan = "pat" }
    plans.pat = { hopeless = "topic.dead", rules = [{ do = "pat" }] }
    actions.pat = {}
    """

    def start(self):
        self.dead = self.saved_state.get("dead", False)
        if not self.dead:
            self.after("1h", self.show, "bark", "rex")
            self.after("2h", self.die)

    def die(self):
        self.dead = True
        self.tell("dead", True, "rex")

    def act(self, action, about, cause):
        return minder.Outcome(True)


class Mindful(Kennel):
    def save_state(self):
        return {"dead": self.dead}


def test_a_users_world_must_know_of_a_loss_for_its_mind_to_be_saved():
    assert grown(minder.Scenario(world=Kennel, duration="90min")).save("early.json").exists()
    with pytest.raises(minder.InputError, match="it has lost rex, and Kennel has no `save_state`"):
        grown(minder.Scenario(world=Kennel, duration="3h")).save("late.json")
    scenario = minder.Scenario(world=Mindful, duration="3h")
    trace = minder.run(scenario, learnt=grown(scenario)).trace
    assert trace.at("3h").beliefs == {"rex.dead"} and not kinds(trace, "cue")
