import pytest

import minder
from minder.spec.units import DAY
from tests.lab import Life


def change(at, **keys):
    return {"at": at, "event": "change", "who": "kim", **keys}


def test_a_change_sets_how_often_a_figure_turns_up():
    life = Life(
        duration="60d",
        figures={"kim": {"contact": "10/d"}},
        script=[change("20d", contact="0/d"), change("40d", contact="40/d")],
    )
    spells = [event["time"] // (20 * DAY) for event in life.of("cue", subject="contact")]
    assert [spells.count(n) for n in range(3)] == pytest.approx([200, 0, 800], rel=0.25)


@pytest.mark.parametrize("keys", [{"responds": 0.0}, {"contact": "0/d"}])
def test_answers_stop_with_responds_or_with_the_contact_that_it_follows(keys):
    life = Life(
        duration="2d",
        figures={"kim": {"contact": "20/d", "visit": "1ms"}},
        concerns={"ring": {"about": "kim", "rate": "4/d", "regular": True, "plan": "job"}},
        actions={"toil": {"reaches": "afar"}},
        script=[change("1d", **keys)],
    )
    assert [event["time"] // DAY for event in life.of("satisfy")] == [0] * 4
    assert {event["time"] // DAY for event in life.of("fail")} == {1}


def test_only_a_figure_has_contact():
    with pytest.raises(minder.InputError, match="unknown figure 'kim'"):
        minder.Scenario(
            concerns={"career": {"about": "kim", "rate": "1/d", "plan": "work"}},
            script=[change("1d", contact="1/d")],
        )
