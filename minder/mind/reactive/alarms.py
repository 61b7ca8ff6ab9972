"""Alarms act on a cue at once, and halt whatever has charge of the body."""

from collections.abc import Mapping
from math import nan

from minder.core.events import NO_EVENT, Recorder
from minder.core.repertoire import Action
from minder.core.substate import Substate
from minder.core.timer import Schedule
from minder.mind.execution import Execution
from minder.mind.junctures import Junctures
from minder.mind.plans import Step
from minder.mind.roles import Control


class AlarmSubstate(Substate):
    """The substate of one declared alarm."""

    __slots__ = ("ringing", "step")

    def __init__(self, name: str, step: Step) -> None:
        super().__init__(name, "alarm", innate=True)
        self.step = step
        self.ringing = False


class Alarms:
    def __init__(
        self, schedule: Schedule, recorder: Recorder, execution: Execution, junctures: Junctures
    ) -> None:
        self._schedule, self._recorder = schedule, recorder
        self._execution, self._junctures = execution, junctures
        self._bells: dict[str, list[AlarmSubstate]] = {}
        self._enabled = True

    def arm(self, bell: AlarmSubstate, triggers: tuple[str, ...]) -> None:
        for trigger in triggers:
            self._bells.setdefault(trigger, []).append(bell)

    def retune(self, enabled: bool, actions: Mapping[str, Action]) -> None:
        self._enabled = enabled
        for bells in self._bells.values():
            for bell in bells:
                bell.step.retime(actions[bell.step.action])

    def sound(self, trigger: str, about: str | None, control: Control, cause: int) -> None:
        if not self._bells or trigger not in self._bells or not self._enabled:
            return
        for bell in self._bells[trigger]:
            if not bell.ringing:
                bell.ringing, step = True, bell.step
                event = self._recorder.event(
                    "alarm", bell.name, about, cause, nan, NO_EVENT, step.action
                )
                control.halt(step.takes, event)
                self._junctures.meet("alarm", bell, None, event)
                self._schedule.after(step.takes, self._fall_silent, bell, about, event)

    def _fall_silent(self, bell: AlarmSubstate, about: str | None, cause: int) -> None:
        bell.ringing = False
        self._execution.perform(
            bell.step, bell.step.takes, bell, about, (), NO_EVENT, cause, self._recorder
        )
