import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import minder
from minder.spec.units import HOUR

RUNS = [
    ("nursery", "cle", {"scenario.duration": "6h"}),
    ("couple", "cle", {"scenario.duration": "2d"}),
    ("woods1", "q-learning", {"scenario.episodes": 8}),
]


def bare(events):
    return [{key: value for key, value in e.items() if key != "text"} for e in events]


@pytest.mark.parametrize(("scenario", "architecture", "changes"), RUNS)
def test_however_it_is_stepped_it_has_the_events_and_states_of_a_run(
    scenario, architecture, changes
):
    trace = minder.run(scenario, architecture, settings=changes, detail="everything").trace
    whole = list(trace.events())

    @settings(max_examples=4)
    @given(st.lists(st.none() | st.floats(0, 0.3), max_size=6))
    def stepped(moves):
        live, events = minder.Live(scenario, architecture, settings=changes), []
        for move in moves:
            events += (
                live.step()
                if move is None
                else live.advance(trace.header.time(int(move * trace.header.end)))
            )
            assert live.state() == trace.at(live.time)
        events += live.advance(trace.header.end)
        assert (bare(events), live.finished, live.step()) == (whole, True, [])

    stepped()


def test_a_step_is_one_moment_and_a_poke_happens_at_the_pause():
    live = minder.Live(minder.Scenario(world="pond", flies={"rate": "0/d"}))
    assert {event["time"] for event in live.step()} == {0}
    live.advance("5h")
    live.world().show("fly")
    cue = next(live.advance("1s"))
    assert (cue["time"], cue["text"]) == (5 * HOUR, "cue: fly")
    assert [event["kind"] for event in live.step()] == ["adopt", "transfer"]
    assert repr(live) == "<Live run at 5h 1min of 60d>"


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda live: live.advance_to("1h"), "already at 2h"),
        (lambda live: live.advance(-1), "-1 has no unit"),
        (lambda live: live.advance("5 episodes"), "episodes"),
        (lambda live: live.state("mnd"), "did you mean 'mind'"),
    ],
)
def test_misuse_is_explained(misuse, message):
    live = minder.Live("simfrog")
    live.advance("2h")
    with pytest.raises(minder.InputError, match=message):
        misuse(live)
