"""A mind with no management: whichever motivator is most insistent drives the body."""

from math import nan
from typing import TYPE_CHECKING

from simpy.events import ProcessGenerator

from minder.core.timer import Timer
from minder.mind.control import Control
from minder.mind.motivator import Motivator
from minder.mind.parameters import MindParameters

if TYPE_CHECKING:
    from minder.mind.mind import Mind


class Reflexes(Control):
    """Nothing is assessed, rejected or remembered. The threshold is what it takes to take over."""

    def __init__(self, mind: "Mind", parameters: MindParameters) -> None:
        self._mind = mind
        self._timeline = mind.timeline
        self._recorder = mind.recorder("reactive")
        self._timer = Timer(mind.timeline)
        self._driver: Motivator | None = None
        self._began: int | None = None
        """When the action under way began."""
        self._halted_until = 0
        self.retune(parameters)
        mind.timeline.clock.process(self._drive())

    def retune(self, parameters: MindParameters) -> None:
        self._base, self._lead = parameters.filter.threshold, parameters.reactive.lead

    def _drive(self) -> ProcessGenerator:
        while True:
            delay = self._begin()
            if delay is None or not self._timeline.skips(delay):
                yield self._timer.wait(delay)
            if self._began is not None and self._driver is not None:
                # What the action brings into view must not displace it as it ends.
                self._began, self._mind.filter.open = None, False
                self._mind.execution.complete_step(self._driver, self._recorder)

    def _begin(self) -> int | None:
        mind, now = self._mind, self._timeline.now
        while not mind.asleep:
            if self._driver is not None and self._driver.state == "ended":
                self._hand_over(None, self._base, self._driver.latest)
            mind.filter.open = True
            mind.filter.sift(now)
            if self._halted_until > now:
                return self._halted_until - now
            if self._driver is None:
                break
            if mind.execution.next_step(self._driver, self._recorder) is not None:
                time, self._began = mind.execution.begin(self._driver), now
                return time
        return None

    def admit(self, motivator: Motivator, insistence: float, now: int) -> None:
        mind, former = self._mind, self._driver
        mind.reactive.make_habit(motivator)
        motivator.surfaced_at = insistence
        # One that has no rule to follow ends here, and disturbs nothing.
        if mind.execution.next_step(motivator, self._recorder) is None:
            return
        if former is not None and former.state != "ended":
            self.reconsider()
            cause = self._recorder.event(
                "preempt", former.name, former.about, motivator.latest, nan, former.id, "act"
            )
            mind.reactive.drop(former, "withdraw", cause)
            mind.schedule.after(1, mind.reactive.recur, former, False, cause)
        self._hand_over(motivator, insistence + self._lead, motivator.latest)
        self._timer.move(0)

    def _hand_over(self, driver: Motivator | None, threshold: float, cause: int) -> None:
        self._driver, self._mind.filter.threshold = driver, threshold
        self._recorder.event("threshold", None, None, cause, threshold, detail="control")

    def lapse(self, motivator: Motivator) -> None:
        if motivator is self._driver:
            self.reconsider()
        self._mind.execution.stop(motivator)
        self._mind.execution.next_step(motivator, self._recorder)

    def halt(self, time: int, cause: int) -> None:
        self._halted_until = max(self._halted_until, self._timeline.now + time)
        self.reconsider()

    def reconsider(self) -> None:
        if self._driver is not None:
            self._mind.execution.stop(self._driver)
        self._began = None
        self._timer.move(0)
