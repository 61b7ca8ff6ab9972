import pytest

from tests.lab import Life, cue, fact, motive

STEPS = ("surface", "preempt", "adopt", "reject", "postpone", "schedule", "expand", "satisfy")
RIVALS = {
    "generactivators": {"a": motive("x", importance=0.3), "b": motive("y", importance=0.6)},
    "script": [cue("0d", "x"), cue("6min", "y")],
}


def test_each_step_takes_time_and_an_interrupted_action_resumes_where_it_was():
    assert Life(**RIVALS).log(*STEPS) == [
        "0d surface a",
        "1min adopt a",
        "2min expand a",
        "6min surface b",
        "6min preempt a",
        "8min adopt b",
        "9min schedule b",
        "10min expand b",
        "20min satisfy b",
        "26min satisfy a",
    ]


def test_without_preemption_the_newcomer_waits_for_the_step_to_end():
    life = Life({"deliberative": {"preemption": False}}, **RIVALS)
    assert life.log("preempt", "satisfy") == ["12min satisfy a", "24min satisfy b"]


def test_only_a_more_insistent_motivator_breaks_into_a_decision():
    def order(insistence):
        life = Life(
            generactivators={"a": motive("x"), "b": motive("y", insistence=insistence)},
            script=[cue("0d", "x"), cue("30s", "y")],
        )
        return life.log("preempt", "adopt")

    assert order(0.4) == ["1min adopt a", "2min adopt b"]
    assert order(0.6) == ["30s preempt a", "2min 30s adopt b", "3min 30s adopt a"]


def test_management_holds_three_and_postpones_the_least_important():
    importances = {"a": 0.5, "b": 0.3, "c": 0.6, "d": 0.2}
    life = Life(
        generactivators={name: motive("x", importance=i) for name, i in importances.items()},
        script=[cue("0d", "x")],
    )
    assert life.log("surface", "postpone", "satisfy") == [
        "0d surface a",
        "0d surface b",
        "0d surface c",
        "3min postpone b",
        "3min surface d",
        "4min postpone d",
        "16min satisfy c",
        "16min surface b",
        "29min satisfy a",
        "29min surface d",
        "42min satisfy b",
        "53min satisfy d",
    ]


@pytest.mark.parametrize(
    ("importance", "plan", "reason"),
    [
        (0.1, {}, "unimportant"),
        (0.5, {"done": "so"}, "achieved"),
        (0.5, {"hopeless": "so"}, "hopeless"),
        (0.5, {"rules": [{"if": "not so", "do": "toil"}]}, "impossible"),
    ],
)
def test_reasons_for_rejection(importance, plan, reason):
    life = Life(
        generactivators={"a": motive("x", importance=importance)},
        plans={"job": plan},
        script=[fact("0d", "so"), cue("1h", "x")],
    )
    assert life.log("adopt", "reject", show=["detail"]) == [f"1h 1min reject {reason}"]


def test_a_plan_is_read_from_the_top_when_the_world_undoes_its_work():
    life = Life(
        generactivators={"a": motive("x")},
        plans={"job": {"rules": [{"if": "hot", "do": "pour"}, {"do": "boil", "then": "continue"}]}},
        actions={"boil": {"takes": "5min", "sets": "hot"}, "pour": {"takes": "4min"}},
        script=[cue("0d", "x"), fact("9min", "hot", holds=False)],
    )
    assert life.log("act", "satisfy", show=["detail"]) == [
        "7min act boil",
        "14min act boil",
        "18min act pour",
        "18min satisfy generactivator",
    ]


def test_a_goal_that_comes_about_by_itself_ends_the_plan():
    life = Life(
        generactivators={"a": motive("x")},
        plans={"job": {"done": "so"}},
        script=[cue("0d", "x"), fact("5min", "so")],
    )
    assert life.log("act", "satisfy") == ["5min satisfy a"]
    assert life.events[life.of("satisfy")[0]["cause"]]["kind"] == "belief"


def test_sleep_suspends_an_action():
    life = Life(
        day={"awake": "16h"},
        duration="25h",
        generactivators={"a": motive("x")},
        script=[cue("15h 55min", "x")],
    )
    assert life.log("satisfy") == ["1d 7min satisfy a"]


def test_a_postponed_motivator_comes_back_to_an_idle_mind_whatever_the_load_was():
    faint = motive("x", importance=0.2, insistence=0.26)
    life = Life(
        {"filter": {"load_gain": 0.2}},
        generactivators={"a": motive("x"), "b": motive("x"), "c": faint},
        actions={"toil": {"takes": "3h"}},
        script=[cue("0d", "x")],
    )
    assert [event["subject"] for event in life.of("postpone", "satisfy")] == ["c", "a", "b", "c"]


def test_a_goal_already_achieved_does_not_come_back():
    life = Life(
        {"reactive": {"persistence": 1}},
        generactivators={"a": motive("x", insistence=1)},
        plans={"job": {"done": "so"}},
        script=[fact("0d", "so"), cue("1h", "x")],
    )
    assert life.log("reject") == ["1h 1min reject a"]


def test_a_change_of_belief_does_not_let_in_one_that_may_not_preempt():
    life = Life(
        {"deliberative": {"preemption": False}},
        generactivators={"a": motive("x"), "b": motive("y", importance=0.7)},
        script=[cue("0h", "x"), cue("4min", "y"), fact("6min", "raining")],
    )
    assert life.log("adopt", "satisfy")[:3] == ["1min adopt a", "12min satisfy a", "13min adopt b"]
