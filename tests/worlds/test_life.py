from collections import Counter

import pytest

import minder
from minder.spec.units import DAY, HOUR
from tests.lab import FREE, Life, cue, fact, motive


def times(life, **labels):
    return [event["time"] for event in life.of("cue", **labels)]


def test_cues_come_at_their_rate_in_waking_hours_with_zipf_frequencies():
    life = Life(
        duration="300d",
        day={"awake": "16h"},
        cues={"c": {"rate": "20/d", "variants": 3, "skew": 1}},
    )
    counts = Counter(event["subject"] for event in life.of("cue"))
    assert counts.total() == pytest.approx(6000, rel=0.05)
    assert counts["c.1"] / counts["c.3"] == pytest.approx(3, rel=0.15)
    assert max(time % DAY for time in times(life)) < 16 * HOUR


def test_regular_cues_keep_to_their_hours():
    life = Life(duration="2d", cues={"c": {"rate": "2/d", "regular": True, "hours": ["2h", "6h"]}})
    assert [time / HOUR for time in times(life)] == [3, 5, 27, 29]


def test_anniversaries_count_from_the_meeting_and_outlast_the_figure():
    yearly = {
        "about": "figure",
        "rate": "1/d",
        "regular": True,
        "from": "1y",
        "every": "1y",
        "lasts": "2d",
    }
    life = Life(
        duration="3y",
        figures={"x": {"from": "10d", "contact": "0"}},
        cues={"c": yearly},
        script=[{"at": "500d", "event": "loss", "who": "x"}],
    )
    assert [time // DAY for time in times(life, subject="c")] == [375, 376, 740, 741]


def test_every_architecture_is_shown_the_same_life():
    def shown(architecture):
        life = Life(
            architecture, defaults=True, day={"awake": "16h"}, duration="30d", figures={"x": {}}
        )
        return life.log("cue", "sleep", layer="world")

    assert shown({"value": {"kind": "cle"}}) == shown({"filter": {"threshold": 0.6}})


def test_an_absent_figure_neither_visits_nor_answers_and_overlapping_absences_add_up():
    life = Life(
        duration="10d",
        figures={"x": {"contact": "12/d", "responds": 1}},
        concerns={"a": {"rate": "4/d", "regular": True, "about": "x", "plan": "job"}},
        actions={"toil": {"reaches": "afar"}},
        script=[
            {"at": "2d", "event": "absence", "who": "x", "lasts": "3d"},
            {"at": "4d", "event": "absence", "who": "x", "lasts": "3d"},
        ],
    )
    assert {time // DAY for time in times(life, subject="contact")} == {0, 1, 7, 8, 9}
    assert {event["time"] // DAY for event in life.of("fail")} == {2, 3, 4, 5, 6}
    assert life.log("belief", subject="away", show=["value"]) == ["2d belief 1", "7d belief 0"]


def test_overlapping_tasks_press_with_the_greater_importance():
    life = Life(
        generactivators={"t": motive("task", plan="see-to", insistence=1)},
        plans={"see-to": {"done": "not busy", "rules": [{"do": "toil", "then": "continue"}]}},
        script=[
            {"at": "1h", "event": "task", "importance": 0.4, "lasts": "5h"},
            {"at": "2h", "event": "task", "importance": 1, "lasts": "1h"},
        ],
    )
    assert life.log("threshold", "satisfy", show=["value"]) == [
        "0d threshold 0.25",
        "2h threshold 0.9",
        "3h threshold 0.25",
        "6h satisfy 5",
    ]


def test_a_fact_holds_while_any_spell_of_it_lasts():
    life = Life(
        duration="9d", script=[fact("1d", "ill", lasts="5d"), fact("2d", "ill", lasts="1d")]
    )
    assert life.log("belief", show=["value"]) == ["1d belief 1", "6d belief 0"]


def test_an_account_is_built_round_the_loss_and_no_false_return():
    trips = [{"at": f"{day}d", "event": "absence", "who": "x", "lasts": "2d"} for day in (1, 4, 7)]
    scenario = minder.Scenario(
        duration="12d",
        figures={"x": {}},
        script=[*trips, {"at": "8d", "event": "loss", "who": "x"}],
    )
    account = minder.run(scenario, detail="measures").account
    assert (account.courses[-1].title, account.uncharted) == ("Around the loss (x, 8d)", 2)
    assert account.courses[-1].periods[-1].end == 12 * DAY


def test_a_family_evokes_the_cues_of_others_evenly():
    home = {"rate": "0/d", "variants": 2, "skew": 5}
    tour = {"rate": "900/d", "evokes": ["home", "song"]}
    life = Life(cues={"home": home, "song": {"rate": "0/d"}, "tour": tour})
    counts = Counter(event["subject"] for event in life.of("cue"))
    assert counts == pytest.approx({"home.1": 300, "home.2": 300, "song": 300}, rel=0.2)


def test_a_script_event_repeats_and_a_figure_changes():
    life = Life(
        {"value": FREE},
        figures={"p": {"contact": "0/d", "responds": 1}},
        generactivators={"a": motive("x", about="p")},
        actions={"toil": {"reaches": "afar", "yields": "joy"}},
        reinforcers={"r": {"on": "joy", "pays": 1}},
        script=[
            cue("1h", "x", every="2h", times=3),
            {"at": "4h", "event": "change", "who": "p", "reward": 0.25},
        ],
    )
    assert [time / HOUR for time in times(life)] == [1, 3, 5]
    assert [amount for _, _, amount, _ in life.transfers()] == [1, 1, 0.25]


def test_a_fact_wears_off_after_its_last_setting():
    life = Life(
        generactivators={"a": motive("x")},
        actions={"toil": {"sets": "dosed", "wears_off": "1h"}},
        script=[cue("0d", "x"), cue("30min", "x")],
    )
    assert life.log("belief", show=("value",)) == ["12min belief 1", "1h 42min belief 0"]


def test_a_cue_comes_only_while_its_facts_hold():
    ping = {"rate": "4/d", "regular": True, "when": "not muted"}
    life = Life(cues={"ping": ping}, script=[fact("6h", "muted", lasts="12h")])
    assert life.log("cue") == ["3h cue ping", "21h cue ping"]


@pytest.mark.parametrize(("resumes", "minutes"), [("0d", 10), ("2min", 12), ("1h", 14)])
def test_resuming_takes_time_but_no_more_than_was_spent(resumes, minutes):
    life = Life(
        generactivators={"a": motive("x"), "b": motive("y", importance=0)},
        actions={"toil": {"resumes": resumes}},
        script=[cue("0d", "x"), cue("6min", "y")],
    )
    assert life.log("act", show=("value",)) == [f"{minutes + 4}min act {minutes * 60_000}"]
