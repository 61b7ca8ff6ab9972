from minder.core.timer import Clock, Schedule, Timer


def test_a_moved_wait_wakes_once_at_the_new_time():
    clock, woken = Clock(), []
    timer = Timer(clock)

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
    clock.run()
    assert woken == [4, 25, 30]


def test_calls_come_in_order_and_the_last_millisecond_is_included():
    clock, calls = Clock(), []
    schedule = Schedule(clock)
    clock.process(schedule.process())
    for delay, name in ((7, "late"), (5, "first"), (5, "second"), (8, "beyond")):
        schedule.after(delay, lambda name: calls.append((clock.now, name)), name)
    assert clock.run_through(7, [], 100)
    assert calls == [(5, "first"), (5, "second"), (7, "late")]


def test_a_distant_call_keeps_one_place_in_the_queue_however_often_it_is_overtaken():
    clock, calls = Clock(), []
    schedule = Schedule(clock)
    clock.process(schedule.process())
    schedule.after(10_000, calls.append, "distant")

    def overtake():
        for _ in range(100):
            yield clock.timeout(10)
            schedule.after(1, calls.append, "near")

    clock.process(overtake())
    clock.run(until=9_999)
    assert clock.run_through(10_000, [], 1)
    assert calls == ["near"] * 100 + ["distant"]
