"""A mind with no management: whichever motivator is most insistent drives the body."""

from math import nan

from simpy.events import ProcessGenerator

from minder.core.events import Recorder
from minder.core.timer import Schedule, Timeline, Timer
from minder.mind.execution import Execution
from minder.mind.motivator import Motivator
from minder.mind.parameters import MindParameters
from minder.mind.reactive.layer import ReactiveLayer
from minder.mind.roles import Control, Gate


class Reflexes(Control):
    """Nothing is assessed, rejected or remembered. The threshold is what it takes to take over."""

    def __init__(
        self,
        timeline: Timeline,
        schedule: Schedule,
        recorder: Recorder,
        reactive: ReactiveLayer,
        gate: Gate,
        execution: Execution,
    ) -> None:
        self._timeline, self._schedule, self._recorder = timeline, schedule, recorder
        self._reactive, self._gate, self._execution = reactive, gate, execution
        self._timer = Timer(timeline)
        self._driver: Motivator | None = None
        self._acting = self._asleep = False
        self._halted_until = 0
        self._base = self._lead = 0.0
        timeline.clock.process(self._drive())

    def retune(self, parameters: MindParameters) -> None:
        self._base, self._lead = parameters.filter.threshold, parameters.reactive.lead

    def _drive(self) -> ProcessGenerator:
        while True:
            delay = self._begin()
            if delay is None or not self._timeline.skips(delay):
                yield self._timer.wait(delay)
            if self._acting and self._driver is not None:
                # What the action brings into view must not displace it as it ends.
                self._acting = False
                self._gate.close()
                self._execution.complete_step(self._driver, self._recorder)

    def _begin(self) -> int | None:
        now = self._timeline.now
        while not self._asleep:
            if self._driver is not None and self._driver.state == "ended":
                self._hand_over(None, self._base, self._driver.latest)
            # The threshold may have fallen, so they are sifted even if it was open.
            self._gate.close()
            self._gate.open()
            if self._halted_until > now:
                return self._halted_until - now
            if (driver := self._driver) is None:
                break
            if self._execution.next_step(driver, self._recorder) is not None:
                time, self._acting = self._execution.begin(driver), True
                if time is None:
                    self._execution.await_end(driver, self._timer.move, 0)
                return time
        return None

    def admit(self, motivator: Motivator, insistence: float) -> None:
        reactive, former = self._reactive, self._driver
        reactive.make_habit(motivator)
        motivator.surfaced_at = insistence
        # One that has no rule to follow ends here, and disturbs nothing.
        if self._execution.next_step(motivator, self._recorder) is None:
            return
        if former is not None and former.state != "ended":
            self._break_off()
            cause = self._recorder.event(
                "preempt", former.name, former.about, motivator.latest, nan, former.id, "act"
            )
            reactive.drop(former, "withdraw", cause)
            self._schedule.after(1, reactive.recur, former, False, cause)
        self._hand_over(motivator, insistence + self._lead, motivator.latest)
        self._timer.move(0)

    def _hand_over(self, driver: Motivator | None, threshold: float, cause: int) -> None:
        self._driver = driver
        self._gate.set_level(threshold)
        self._recorder.event("threshold", None, None, cause, threshold, detail="control")

    def lapse(self, motivator: Motivator) -> None:
        self._break_off()
        self._execution.next_step(motivator, self._recorder)

    def halt(self, time: int, cause: int) -> None:
        self._halted_until = max(self._halted_until, self._timeline.now + time)
        self._break_off()

    def reconsider(self) -> None:
        driver = self._driver
        # One that awaits the world would lose its place in the queue.
        if driver is None or driver.awaited is None or not self._execution.still_right(driver):
            self._break_off()

    def sleep(self, asleep: bool) -> None:
        self._asleep = asleep
        self._break_off()

    def _break_off(self) -> None:
        if self._driver is not None:
            self._execution.stop(self._driver)
        self._acting = False
        self._timer.move(0)
