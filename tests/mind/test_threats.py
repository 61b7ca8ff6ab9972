import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minder.spec.files import merged
from tests.lab import FREE, Life, cue, motive

# Nearly all of the expected loss is set aside at once.
AT_ONCE = {"horizon": 1000}
CHECKER = {
    "generactivators": {"doubt": motive("threat-looms", about="stove", insistence=1, importance=1)},
    "actions": {"toil": {"averts": True}},
}


def threat(at="1h", about="stove", due="8h", amount=100, **keys):
    return {"at": at, "event": "threat", "about": about, "due": due, "amount": amount, **keys}


def life(*script, mind=None, **tables):
    return Life(merged({"value": FREE}, mind or {}), script=list(script), **tables)


def felt(lived, about=None):
    """In ledger units: what was gained, and what was lost."""
    gained = lost = 0
    for event in lived.of("transfer"):
        ends = event["source"], event["target"]
        if "@capital" not in ends and about in (None, event["about"]):
            gained += event["amount"] * (ends[0][0] == "@" and ends[1][0] != "@")
            lost += event["amount"] * (ends[1][0] == "@" and ends[0][0] != "@")
    return gained, lost


def credences(lived, detail="expected"):
    return [round(event["value"], 4) for event in lived.of("credence", detail=detail)]


@pytest.mark.parametrize("motives", [0, 1, 3, 7])
def test_a_setback_is_felt_to_the_last_unit_however_many_share_it(motives):
    sharers = {f"m{n}": motive("overdue", about="topic", capital=n) for n in range(motives)}
    setback = {"at": "1h", "event": "setback", "about": "car", "amount": 100}
    assert felt(life(setback, generactivators=sharers), "car") == (0, 100_000_000)


def test_dread_builds_as_the_time_nears_and_all_of_it_comes_back():
    lived = life(threat(due="2h", amount=40), mind={"threat": {"horizon": 0.125}})
    # Half of 40 is expected, and 1/8, 1/7, ... 1/1 of that is called for by the end of each step.
    assert lived.log("threat", "dread", "relief", show=("value",)) == [
        "1h threat 40",
        "1h dread 2.5",
        "1h 15min dread 0.357143",
        "1h 30min dread 0.47619",
        "1h 45min dread 0.666667",
        "2h dread 1",
        "2h 15min dread 1.66667",
        "2h 30min dread 3.33333",
        "2h 45min dread 10",
        "3h relief 20",
    ]
    assert felt(lived) == (20_000_000, 20_000_000)
    assert lived.state.balances.get("@provision", 0) == 0


def test_a_blow_is_felt_once():
    lived = life(threat(comes=True))
    assert lived.log("blow", "relief", show=("value",)) == ["9h blow 100"]
    assert lived.transfers()[-3:] == [
        ("@provision", "@penalty", 50, "blow"),
        ("@capital", "attachment.belief:stove", 50, "shortfall"),
        ("attachment.belief:stove", "@penalty", 50, "setback"),
    ]
    assert felt(lived) == (0, 100_000_000)
    assert [event["value"] for event in lived.of("memorise")] == [-100]


def test_until_it_is_due_the_mind_cannot_tell_whether_it_comes():
    lives = [life(threat(comes=comes), duration="8h 59min") for comes in (True, False)]
    assert lives[0].events == lives[1].events


def test_without_anticipation_the_blow_just_falls():
    lived = life(threat(comes=True), mind={"threat": {"anticipation": False}})
    assert not lived.of("dread") + lived.of("cue", subject="threat-looms")
    assert felt(lived) == (0, 100_000_000)


def test_a_far_threat_costs_few_events():
    assert len(life(threat(due="10y"), duration="11y").of("dread")) < 200


def test_nothing_is_dreaded_in_sleep_and_it_comes_back_on_waking():
    lived = life(threat(at="15h", due="10h"), day={"awake": "16h"}, duration="2d")
    times = [line.split(" dread")[0] for line in lived.log("dread")]
    assert times == ["15h", "15h 37min 30s", "1d", "1d 30min"]


def test_a_threat_that_is_slept_through_teaches_little():
    lived = life(threat(at="15h 50min", due="2h"), day={"awake": "16h"})
    assert lived.log("relief", show=()) == ["17h 50min relief"]
    assert credences(lived, "learnt") == [0.4949]


def test_credence_falls_when_it_passes_and_rises_when_it_comes():
    daily = {"every": "1d", "times": 3}
    assert credences(life(threat(**daily), duration="3d")) == [0.5, 0.45, 0.405]
    assert credences(life(threat(comes=True, **daily), duration="3d")) == [0.5, 0.55, 0.595]


@pytest.mark.parametrize(("context", "expected"), [(True, 0.5), (False, 0.25)])
def test_safety_stays_in_the_place_where_it_was_learnt(context, expected):
    cues = {"home": {"rate": "48/d", "until": "2d"}, "away": {"rate": "48/d", "from": "2d"}}
    mind = {"threat": {"learning_rate": 0.5, "context": context}}
    home, away = (
        life(threat(at="6h"), threat(at=at), cues=cues, duration="4d", mind=mind)
        for at in ("1d 6h", "3d")
    )
    assert (credences(home), credences(away)) == ([0.5, 0.25], [0.5, expected])


def test_escape_averts_the_blow_enriches_the_actor_and_teaches_nothing():
    script = threat(comes=True, every="1d", times=2)
    lived = life(script, mind={"threat": AT_ONCE}, duration="2d", **CHECKER)
    assert lived.log("relief", "blow", show=("subject", "detail")) == [
        "1h 12min relief doubt:stove averted",
        "1d 1h 12min relief doubt:stove averted",
    ]
    gained, lost = felt(lived)
    assert gained == lost == lived.state.balances["doubt:stove"] == pytest.approx(100e6, rel=0.001)
    assert credences(lived) == [0.5, 0.5]
    assert not lived.of("memorise")


def test_without_reinforcement_the_actor_gains_nothing():
    lived = life(threat(), mind={"threat": AT_ONCE | {"reinforcement": False}}, **CHECKER)
    assert lived.of("relief", detail="averted")
    assert (
        lived.state.balances.get("doubt:stove", 0) == lived.state.balances.get("@provision", 0) == 0
    )


def test_an_action_averts_only_what_threatens_its_own_topic():
    lived = life(threat(), threat(), threat(about="exam"), mind={"threat": AT_ONCE}, **CHECKER)
    assert lived.log("relief", show=("about", "detail")) == [
        "1h 12min relief stove averted",
        "9h relief exam past",
    ]


@pytest.mark.parametrize("evocation", [True, False])
def test_avoidance_spreads_to_a_cue_which_then_evokes_the_threat(evocation):
    tables = merged(CHECKER, {"generactivators": {"doubt": {"spreads": True}}})
    lived = life(
        cue("30min", "kettle"),
        threat(),
        cue("5h", "kettle"),
        cues={"kettle": {"rate": "0/d"}},
        mind={"threat": AT_ONCE | {"evocation": evocation}, "selection": {"fertility": 1}},
        **tables,
    )
    assert lived.of("substate", subject="doubt/kettle:stove")
    evoked = ["5h threat doubt/kettle:stove"] * evocation
    assert lived.log("threat") == ["1h threat attachment.fear:stove", *evoked]
    assert len(lived.of("relief", detail="averted")) == 1 + evocation


def test_worry_that_is_still_waiting_is_withdrawn_when_the_threat_ends():
    faint = {"faint": motive("threat-looms", insistence=0.01)}
    assert life(threat(), generactivators=faint).log("withdraw") == ["9h withdraw faint"]


def test_a_feared_topic_is_not_forgotten():
    assert not life(threat(), duration="60d").of("deselect")


hours = st.integers(1, 60).map("{}h".format)
threats = st.builds(
    threat,
    at=hours,
    about=st.sampled_from(["stove", "exam"]),
    due=hours | st.just("1ms"),
    amount=st.floats(0, 500),
    comes=st.booleans(),
)


@settings(max_examples=40)
@given(st.lists(threats, min_size=1, max_size=5), st.booleans(), st.booleans())
def test_what_is_felt_in_the_end_is_the_blows_and_what_is_still_set_aside(script, checks, sleeps):
    tables = (CHECKER if checks else {}) | {"day": {"awake": "16h" if sleeps else "24h"}}
    lived = life(*script, duration="3d", **tables)

    def total(kind):
        return sum(round(event["value"] * 1e6) for event in lived.of(kind))

    (gained, lost), balances = felt(lived), lived.state.balances
    assert gained == total("relief")
    assert lost - gained == total("blow") + balances.get("@provision", 0)
    assert 0 <= balances.get("@provision", 0) <= total("threat") - total("blow")
    assert sum(balances.values()) == 0
