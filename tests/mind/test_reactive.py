from tests.lab import Life, cue, fact, motive

PRACTISED = {
    "plans": {"job": {"automatic": True}},
    "concerns": {"a": {"rate": "1/h", "regular": True, "plan": "job"}},
}


def test_each_event_of_an_episode_is_caused_by_the_last():
    life = Life(generactivators={"a": motive("x")}, script=[cue("1h", "x")])
    episode = life.of("script", "cue", "generate", "surface", "adopt", "expand", "act", "satisfy")
    assert [event["cause"] for event in episode] == [None, *(event["id"] for event in episode[:-1])]
    assert {event["motivator"] for event in episode[2:]} == {episode[2]["id"]}


def test_a_second_cue_rerates_the_waiting_motivator():
    life = Life(
        generactivators={"a": motive("x", insistence=0.1, urgency=0.01)},
        script=[cue("1h", "x"), cue("2h", "x")],
        duration="3h",
    )
    assert life.log("generate", "rerate", show=["value"]) == ["1h generate 0.1", "2h rerate 0.11"]


def test_a_belief_wakes_a_generactivator_and_its_end_withdraws_the_motivator():
    life = Life(
        generactivators={"a": motive("cold", when="cold", insistence=0.1)},
        script=[fact("1h", "cold", lasts="2h")],
    )
    assert life.log("belief", "generate", "withdraw", show=["subject", "value"]) == [
        "1h belief cold 1",
        "1h generate a 0.1",
        "3h belief cold 0",
        "3h withdraw a",
    ]


def test_withdrawal_in_the_middle_of_deciding_frees_management():
    life = Life(
        generactivators={"a": motive("cold", when="cold"), "b": motive("x")},
        script=[fact("1h", "cold", lasts="30s"), cue("2h", "x")],
    )
    assert life.log("surface", "withdraw", "adopt") == [
        "1h surface a",
        "1h 30s withdraw a",
        "2h surface b",
        "2h 1min adopt b",
    ]


def test_a_generactivator_about_one_figure_ignores_cues_about_another():
    life = Life(
        figures={"p": {"contact": "0"}, "q": {"contact": "0"}},
        generactivators={"a": motive("x", about="figure")},
        script=[cue("1h", "x", who="q"), cue("2h", "x")],
    )
    assert life.log("generate") == ["1h generate a:q", "2h generate a:p", "2h generate a:q"]


def test_an_alarm_acts_without_attention_and_halts_management():
    tables = {
        "generactivators": {"a": motive("x")},
        "alarms": {"duck": {"on": "bang", "do": "duck"}},
        "actions": {"duck": {"takes": "3min"}},
        "script": [cue("0d", "x"), cue("5min", "bang")],
    }
    assert Life(**tables).log("alarm", "preempt", "act", "surface", show=["layer", "subject"]) == [
        "0d surface deliberative a",
        "5min alarm reactive duck",
        "5min preempt deliberative a",
        "8min act reactive duck",
        "15min act deliberative a",
    ]
    assert Life({"reactive": {"alarms": False}}, **tables).log("alarm", "act") == ["12min act a"]


def test_an_unsatisfied_motivator_comes_back_until_it_succeeds():
    life = Life(
        {"reactive": {"persistence": 1}},
        generactivators={"a": motive("x", insistence=1)},
        plans={"job": {"rules": [{"if": "open", "do": "toil"}]}},
        script=[cue("0d", "x"), fact("12h", "open")],
    )
    rejections, returns = life.of("reject"), life.of("generate")[1:]
    assert len(rejections) > 10
    assert [event["cause"] for event in returns] == [event["id"] for event in rejections]
    assert len(life.of("surface", detail="returns")) == len(rejections)
    assert len(life.of("satisfy")) == 1


def test_practice_sinks_a_substate_into_a_habit_that_needs_no_attention():
    life = Life({"reactive": {"practice": 2}}, duration="3h", **PRACTISED)
    assert life.log("surface", "sink", "habit", "satisfy", show=["layer"]) == [
        "30min surface deliberative",
        "42min satisfy deliberative",
        "1h 30min surface deliberative",
        "1h 42min satisfy deliberative",
        "1h 42min sink selection",
        "2h 30min habit reactive",
        "2h 40min satisfy reactive",
    ]
    assert not Life({"reactive": {"practice": 2, "habits": False}}, **PRACTISED).of("habit")


def test_a_habit_that_fails_rises_again():
    life = Life(
        {"reactive": {"practice": 2}},
        concerns=PRACTISED["concerns"],
        plans={"job": {"automatic": True, "rules": [{"if": "not shut", "do": "toil"}]}},
        script=[fact("3h", "shut")],
        duration="5h",
    )
    assert life.log("sink", "fail", "rise", "reject", show=[]) == [
        "1h 42min sink",
        "3h 30min fail",
        "3h 30min rise",
        "4h 31min reject",
    ]


def test_satisfaction_quiets_a_motive_for_a_while():
    life = Life(
        generactivators={"a": motive("x", satiates="1h")},
        script=[cue(at, "x") for at in ("0d", "71min", "72min")],
    )
    assert life.log("generate", "satisfy") == [
        "0d generate a",
        "12min satisfy a",
        "1h 12min generate a",
        "1h 24min satisfy a",
    ]


def test_a_cue_raised_by_an_action_keeps_its_figure():
    life = Life(
        figures={"p": {"contact": "0"}, "q": {"contact": "0"}},
        generactivators={
            "ask": motive("x", about="p", plan="ask"),
            "thank": motive("y", about="figure"),
        },
        plans={"ask": {"rules": [{"do": "ask"}]}},
        actions={"ask": {"raises": "y"}},
        script=[cue("1h", "x")],
    )
    assert [event["subject"] for event in life.of("generate")] == ["ask:p", "thank:p"]


def test_a_live_motivator_has_the_parts_that_the_theory_names():
    life = Life(
        generactivators={"a": motive("x", proposition="it is dry", attitude="keep-true")},
        script=[cue("0d", "x")],
        duration="5min",
    )
    (held,) = life.simulation.minds["mind"].parts.scheduler.agenda.adopted
    assert (held.proposition, held.attitude, held.importance) == ("it is dry", "keep-true", 0.5)
    assert (held.insistence, held.urgency, held.motive, held.takes) == (0.5, 0, "a", 420_000)
