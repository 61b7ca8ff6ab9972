"""A run whose time stands still or crawls is stopped, and one that is only busy is not."""

from unittest.mock import patch

import pytest

import minder
from tests.lab import cue


@pytest.fixture(autouse=True)
def _short_stretches():
    with (
        patch("minder.running.simulation.BATCH_EVENTS", 500),
        patch("minder.running.stall_guard.STRETCH", 2000),
    ):
        yield


def echoing(duration):
    return minder.Scenario(
        duration=duration,
        defaults=False,
        day={"awake": "24h"},
        alarms={"bell": {"on": "echo", "do": "ring"}},
        actions={"ring": {"takes": "1ms", "raises": "echo"}},
        script=[cue("1s", "echo")],
    )


def test_a_cue_that_raises_itself_for_years_is_named():
    with pytest.raises(minder.InputError, match=r"nearly stopped at \ds.*mostly of 'bell', 'echo'"):
        minder.run(echoing("4y"), output="echo.parquet")
    assert len(minder.load("echo.partial.parquet")) > 2000


def test_the_same_pace_is_allowed_where_the_end_is_in_sight():
    assert minder.run(echoing("5s"), detail="measures").header.events > 12_000


def test_a_live_run_is_judged_by_how_far_it_is_asked_to_go():
    live = minder.Live(echoing("4y"))
    live.advance("5s")
    assert live.time == 5000


def test_a_crawl_that_leaves_no_events_is_stopped_too():
    restless = {"architecture.meta.review": "1ms", "architecture.deliberative.decide": "1y"}
    with pytest.raises(minder.InputError, match="time has nearly stopped"):
        minder.run(minder.Scenario(duration="4y"), settings=restless, detail="measures")


def test_a_process_that_never_lets_time_pass_is_stopped():
    class Stuck(minder.World):
        def start(self):
            self.clock.process(self.spin())

        def spin(self):
            yield self.clock.timeout(1000)
            while True:
                yield self.clock.timeout(0)

    with pytest.raises(minder.InputError, match="time has stopped at 1s"):
        minder.run(minder.Scenario(world=Stuck, duration="1s"), detail="measures")
