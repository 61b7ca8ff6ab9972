"""Puts management's questions of order to the scheduler."""

from minder.core.timer import Timeline
from minder.mind.motivator import Motivator
from minder.mind.parts.part import number
from minder.mind.parts.scheduler import Scheduler
from minder.mind.parts.view import ViewCache


class Scheduling:
    scheduler: Scheduler

    def __init__(self, timeline: Timeline, viewer: ViewCache) -> None:
        self._timeline, self._viewer = timeline, viewer

    def use(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler

    def priority(self, motivator: Motivator) -> float:
        answer: object = self.scheduler.priority(self._viewer.of(motivator), self._timeline.now)
        return number(answer, self.scheduler, "priority")

    def foremost(self, motivators: list[Motivator]) -> tuple[Motivator, float]:
        """With its priority. Of equals, it is the first."""
        priorities = [self.priority(motivator) for motivator in motivators]
        highest = max(priorities)
        return motivators[priorities.index(highest)], highest

    def hindmost(self, motivators: list[Motivator]) -> Motivator:
        return min(motivators, key=self.priority)

    def preempts(self, newcomer: Motivator, current: Motivator | None, step: str) -> bool:
        viewer, now = self._viewer, self._timeline.now
        theirs = None if current is None else viewer.of(current)
        answer: object = self.scheduler.preempts(viewer.of(newcomer), theirs, step, now)
        return bool(answer)
