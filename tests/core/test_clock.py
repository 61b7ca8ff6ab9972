"""A user's exception comes through SimPy whole."""

import json
import traceback

import pytest

import minder


def run(begin):
    class Faulty(minder.World):
        defaults = 'duration = "1d"'
        start = begin

    return minder.run(minder.Scenario(world=Faulty), detail="measures")


def parse():
    json.loads("{")


def failing(clock, fail):
    yield clock.timeout(5)
    fail()


def waiting(clock, fail):
    yield clock.process(failing(clock, fail))


@pytest.mark.parametrize(
    "begin",
    [
        lambda world: world.after("1h", parse),
        lambda world: world.clock.process(failing(world.clock, parse)),
        lambda world: world.clock.process(waiting(world.clock, parse)),
    ],
)
def test_it_keeps_its_type_its_fields_and_its_frames(begin):
    with pytest.raises(json.JSONDecodeError) as caught:
        run(begin)
    assert (caught.value.doc, caught.value.pos) == ("{", 1)
    assert "parse" in [frame.name for frame in traceback.extract_tb(caught.tb)]


def test_a_process_can_still_catch_the_failure_of_another():
    caught = []

    def careful(clock):
        try:
            yield from waiting(clock, lambda: 1 / 0)
        except ZeroDivisionError:
            caught.append(clock.now)

    run(lambda world: world.clock.process(careful(world.clock)))
    assert caught == [5]
