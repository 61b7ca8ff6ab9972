from tests.lab import Life, cue, motive

FAINT = {
    "generactivators": {"a": motive("x", insistence=0.125, urgency=0.0625)},
    "script": [cue("1h", "x")],
}


def test_urgency_carries_a_motivator_over_the_threshold_when_nothing_else_happens():
    assert Life(**FAINT).log("surface", show=["value"]) == ["3h surface 0.25"]


def test_without_growth_of_urgency_it_waits_for_ever():
    life = Life({"filter": {"urgency": False}}, **FAINT)
    assert [motivator.state for motivator in life.state.motivators.values()] == ["waiting"]


def test_without_a_filter_it_passes_at_once():
    assert Life({"filter": {"enabled": False}}, **FAINT).log("surface") == ["1h surface a"]


def test_it_lapses_if_its_time_runs_out_first():
    life = Life(
        generactivators={"a": motive("x", insistence=0.125, urgency=0.0625, expires="90min")},
        script=[cue("1h", "x")],
    )
    assert life.log("surface", "lapse") == ["2h 30min lapse a"]


def test_a_steeper_urgency_overtakes():
    life = Life(
        generactivators={
            "slow": motive("x", insistence=0.1875, urgency=0.015625),
            "fast": motive("x", insistence=0, urgency=0.25),
        },
        script=[cue("0d", "x")],
    )
    assert life.log("surface") == ["1h surface fast", "4h surface slow"]


def test_nothing_surfaces_in_sleep_and_the_most_insistent_is_first_on_waking():
    life = Life(
        day={"awake": "16h"},
        duration="25h",
        generactivators={"a": motive("x", insistence=0.5), "b": motive("x", insistence=0.9)},
        script=[cue("20h", "x")],
    )
    assert life.log("sleep", "wake", "surface") == [
        "16h sleep",
        "1d wake",
        "1d surface b",
        "1d surface a",
    ]


def test_idle_time_costs_no_events():
    life = Life(duration="100y", **FAINT)
    assert life.events[-1]["time"] < 86_400_000
    assert life.simulation.env.peek() == float("inf")
