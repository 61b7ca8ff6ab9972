from hypothesis import given
from hypothesis import strategies as st

from minder.core.clock import Clock
from minder.core.timer import Schedule, Timer


def test_a_moved_wait_wakes_once_at_the_new_time():
    clock, woken = Clock(), []
    timer = Timer(clock.timeline)

    def sleeper():
        for delay in (10, None, 5):
            yield timer.wait(delay)
            woken.append(clock.now)

    def mover():
        yield clock.timeout(3)
        timer.move(1)
        yield clock.timeout(20)
        timer.move(2)

    clock.process(sleeper())
    clock.process(mover())
    assert clock.timeline.run_through(100, 100)
    assert woken == [4, 25, 30]


def test_calls_come_in_order_and_the_last_millisecond_is_included():
    clock, calls = Clock(), []
    schedule = Schedule(clock.timeline)
    clock.process(schedule.process())
    for delay, name in ((7, "late"), (5, "first"), (5, "second"), (8, "beyond")):
        schedule.after(delay, lambda name: calls.append((clock.now, name)), name)
    assert clock.timeline.run_through(7, 100)
    assert calls == [(5, "first"), (5, "second"), (7, "late")]


def test_a_distant_call_keeps_one_place_in_the_queue_however_often_it_is_overtaken():
    clock, calls = Clock(), []
    schedule = Schedule(clock.timeline)
    clock.process(schedule.process())
    schedule.after(10_000, calls.append, "distant")

    def overtake():
        for _ in range(100):
            yield clock.timeout(10)
            schedule.after(1, calls.append, "near")

    clock.process(overtake())
    assert clock.timeline.run_through(9_999, 1000)
    assert clock.timeline.run_through(10_000, 1)
    assert calls == ["near"] * 100 + ["distant"]


def wakings(plans, pause, skipping):
    clock, log = Clock(), []

    def process(name, delays):
        timer = Timer(clock.timeline)
        for delay in delays:
            if not (skipping and clock.timeline.skips(delay)):
                yield timer.wait(delay)
            log.append((name, clock.now, clock.timeline.now))

    for name, delays in enumerate(plans):
        clock.process(process(name, delays))
    for last in (pause, 1000):
        while not clock.timeline.run_through(last, 1):
            log.append("stretch")
        log.append("pause")
    return log


@given(st.lists(st.lists(st.integers(0, 6), max_size=8), max_size=3), st.integers(0, 20))
def test_skipping_a_wait_changes_no_order_and_no_time(plans, pause):
    assert wakings(plans, pause, True) == wakings(plans, pause, False)


def test_a_wait_is_skipped_only_if_nothing_else_is_due_by_its_end():
    clock, answers = Clock(), []

    def process():
        answers.extend(clock.timeline.skips(delay) for delay in (6, 4, 3))
        answers.append(clock.now)
        yield clock.timeout(0)

    clock.timeout(10)
    clock.process(process())
    clock.timeline.run_through(100, 100)
    assert answers == [True, False, True, 9]
