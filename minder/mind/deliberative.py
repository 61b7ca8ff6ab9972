"""Management: serial and scarce. It takes timed steps, each open to pre-emption."""

from collections import deque
from collections.abc import Callable
from math import inf, nan
from typing import TYPE_CHECKING, Final, Literal

from simpy.events import ProcessGenerator

from minder.core.protocols import Outcome
from minder.core.timer import Timer
from minder.mind.control import Control
from minder.mind.motivator import Motivator
from minder.mind.parameters import DeliberativeParameters, MindParameters
from minder.spec.units import DAY

if TYPE_CHECKING:
    from minder.mind.mind import Mind

Task = Literal["halt", "decide", "revise", "schedule", "expand", "act"]

# Deciding keeps a millisecond, so that time always advances.
_UNLIMITED: Final = {"capacity": 1_000_000, "decide": 1, "preemption": False}


class Management(Control):
    def __init__(self, mind: "Mind", parameters: MindParameters) -> None:
        self._mind = mind
        self._timeline = mind.timeline
        self._agenda = mind.agenda
        self._undecided = mind.agenda.undecided
        self._adopted = mind.agenda.adopted
        self._postponed = mind.agenda.postponed
        self._take(parameters.deliberative)
        self._recorder = mind.recorder("deliberative")
        self._timer = Timer(mind.timeline)

        self._task: Task | None = None
        """The step under way. None when idle."""
        self._current: Motivator | None = None
        self._began = 0
        self._restarting = False
        self._halted_until = 0
        self._chosen: Motivator | None = None
        """The commitment to work on. None if that has to be scheduled anew."""
        self._revisions: deque[Callable[[], None]] = deque()
        mind.timeline.clock.process(self._manage())

    def _take(self, parameters: DeliberativeParameters) -> None:
        if parameters.unlimited:
            parameters = parameters.model_copy(update=_UNLIMITED)
        self._parameters = parameters
        self._unlimited = parameters.unlimited
        self._capacity = parameters.capacity
        self._commitments = max(1, parameters.capacity - 1)
        self._decide_time = parameters.decide
        self._expand_time = parameters.expand
        self._schedule_time = parameters.schedule
        self._worth = parameters.worth
        self._order = parameters.order
        self._preemption, self._interrupt = parameters.preemption, parameters.interrupt

    def retune(self, parameters: MindParameters) -> None:
        """What it already holds, it keeps."""
        capacity = self._capacity
        self._take(parameters.deliberative)
        if self._capacity != capacity:
            self._mind.filter.open = False
            self.resume()

    def _manage(self) -> ProcessGenerator:
        while True:
            delay = self._begin()
            if delay is None or not self._timeline.skips(delay):
                yield self._timer.wait(delay)
            self._finish()

    def _finish(self) -> None:
        task, self._task = self._task, None
        if self._current is not None:
            self._current.attended += self._timeline.now - self._began
        if task == "decide":
            self._decide()
        elif task == "expand":
            self._expand()
        elif task == "act":
            self._act()
        elif task == "schedule":
            self._schedule()
        elif task == "revise":
            self._revisions.popleft()()

    def _begin(self) -> int | None:
        """Take up the next step, and say how long it lasts."""
        mind = self._mind
        now = self._timeline.now
        self._began, self._current = now, None
        while not mind.asleep:
            if not mind.filter.open and len(self._undecided) + len(self._adopted) < self._capacity:
                mind.filter.open = True
                mind.filter.sift(now)
            if self._halted_until > now:
                self._task = "halt"
                return self._halted_until - now
            if self._undecided:
                return self._begin_deciding()
            if self._revisions:
                self._task = "revise"
                return 0 if self._unlimited else mind.revision.takes
            if self._postponed and len(self._adopted) < self._commitments:
                self._recall(now)
                continue
            if not self._adopted or self._unlimited:
                break
            motivator = self._chosen
            if motivator is None:
                if len(self._adopted) > 1:
                    self._task = "schedule"
                    return self._schedule_time
                motivator = self._chosen = self._adopted[0]
            if not motivator.expanded:
                self._current, self._task = motivator, "expand"
                return self._expand_time
            if mind.execution.next_step(motivator, self._recorder) is not None:
                time = mind.execution.begin(motivator)
                self._current, self._task = motivator, "act"
                return time
        return None

    # Coming and going

    def admit(self, motivator: Motivator, insistence: float, now: int) -> None:
        mind, agenda = self._mind, self._agenda
        held = len(self._undecided) + len(self._adopted)
        manner = "returns" if motivator.returning else "interrupts" if held else None
        motivator.state = "surfaced"
        motivator.pressure += insistence - max(motivator.surfaced_at, motivator.insistence)
        motivator.surfaced_at = insistence
        motivator.latest = agenda.latest = surfacing = self._recorder.event(
            "surface", motivator.name, motivator.about, motivator.latest, insistence, motivator.id,
            manner,
        )  # fmt: skip
        self._undecided.append(motivator)
        if held + 1 >= self._capacity:
            mind.filter.open = False
        if motivator.returning:
            motivator.returning = False
            mind.meta.note_return(motivator.topic, motivator.about, surfacing)
        if self._task is None:
            self._restart()
        elif self._yields_to(motivator):
            self.halt(self._parameters.switch, surfacing)

    def _yields_to(self, newcomer: Motivator) -> bool:
        modes = self._mind.modes
        if not self._preemption or self._task == "halt":
            return False
        if newcomer.surfaced_at < self._interrupt or (modes and modes.mode == "happiness"):
            return False
        if self._order == "insistence" and self._current is not None:
            return newcomer.surfaced_at > self._current.surfaced_at
        if self._task == "decide" and self._current is not None:
            return self._claim(newcomer) > self._claim(self._current)
        return True

    def release(self, motivator: Motivator, cause: int) -> None:
        if motivator.state == "adopted":
            self._adopted.remove(motivator)
            if motivator is self._chosen:
                self._chosen = None
            self._mind.meta.note_commitment(motivator.merit, cause)
        else:
            self._undecided.remove(motivator)
        producer = motivator.producer
        producer.valuation.attend(producer, producer.aides, motivator.attended, cause)
        motivator.attended = 0

    def take_away(self, motivator: Motivator, cause: int) -> None:
        if motivator is self._current:
            self._break_off()
        self.release(motivator, cause)

    def lapse(self, motivator: Motivator) -> None:
        mind = self._mind
        if motivator.state == "surfaced":
            mind.reactive.drop(motivator, "lapse", motivator.latest)
        else:
            if motivator is self._current:
                self._break_off()
            mind.execution.stop(motivator)
            habit = motivator.state == "automatic"
            mind.execution.next_step(motivator, mind.reactive.recorder if habit else self._recorder)
        self.resume()

    def reassess(self, motivator: Motivator, merit: float, cause: int) -> None:
        former, motivator.merit = motivator.merit, merit
        if motivator.state == "adopted" and merit != former:
            motivator.importance = merit + self._mind.attachments.bias(motivator)
            motivator.latest = self._recorder.event(
                "adopt", motivator.name, motivator.about, cause, motivator.importance, motivator.id
            )
            self._mind.meta.note_commitment(max(former, merit), motivator.latest)

    def ask_revision(self, attempt: Callable[[], None]) -> None:
        # Attempts that arrive faster than they can be made are lost, like anything else.
        if len(self._revisions) < self._capacity:
            self._revisions.append(attempt)
            self.resume()

    # Interruption

    def halt(self, time: int, cause: int) -> None:
        self._halted_until = max(self._halted_until, self._timeline.now + time)
        if self._task is not None and self._task != "halt":
            held, step = self._current, self._task
            if held is None:
                self._recorder.event("preempt", None, None, cause, detail=step)
            else:
                self._recorder.event("preempt", held.name, held.about, cause, nan, held.id, step)
            self._break_off()
            if held is not None and held.step is not None and step == "act":
                # However often it is broken off, it is never worse than starting afresh.
                lag = min(held.step.resumes, max(0, held.step.takes - held.remaining))
                held.remaining, held.length = held.remaining + lag, held.length + lag
        self.resume()

    def reconsider(self) -> None:
        if self._task == "act" or self._mind.asleep:
            self._break_off()
        self.resume()

    def resume(self) -> None:
        if self._task is None:
            self._restart()
        elif not self._mind.filter.open and not self._mind.asleep:
            self._mind.filter.open = len(self._undecided) + len(self._adopted) < self._capacity
            self._mind.filter.sift(self._timeline.now)

    def _break_off(self) -> None:
        motivator = self._current
        if motivator is not None and self._task is not None:
            motivator.attended += self._timeline.now - self._began
            self._mind.execution.stop(motivator)
        self._current = self._task = None

    def _restart(self) -> None:
        # While the process itself is running, it will come to the next step unasked.
        if self._timer.waiting and not self._restarting:
            self._restarting = True
            self._timer.move(self._begin())
            self._restarting = False

    # The steps

    def _claim(self, motivator: Motivator) -> float:
        return motivator.insistence + self._mind.attachments.precedence(motivator)

    def _priority(self, motivator: Motivator) -> float:
        order, modes, now = self._order, self._mind.modes, self._timeline.now
        if order == "insistence" or (modes and modes.mode == "fear"):
            return motivator.surfaced_at
        if order == "importance":
            return motivator.priority(now)
        pressing = self._mind.filter.insistence(motivator, now)
        return pressing if pressing >= self._interrupt > 0 else -motivator.born / DAY

    def _foremost(self, motivators: list[Motivator]) -> Motivator:
        foremost, highest = motivators[0], -inf
        for motivator in motivators:
            if (priority := self._priority(motivator)) > highest:
                foremost, highest = motivator, priority
        return foremost

    def _begin_deciding(self) -> int:
        undecided = self._undecided
        motivator = undecided[0] if len(undecided) == 1 else max(undecided, key=self._claim)
        self._current, self._task = motivator, "decide"
        if motivator.about is None or self._unlimited:
            return self._decide_time
        return self._decide_time + self._mind.attachments.dwell(motivator)

    def _decide(self) -> None:
        mind, motivator = self._mind, self._current
        assert motivator is not None
        importance = motivator.merit
        if motivator.about is not None:
            importance += mind.attachments.bias(motivator)
            motivator.assumes = mind.revision.slips(motivator.producer)
        if (objection := self._objection(motivator, importance)) is not None:
            self._reject(motivator, importance, objection, motivator.latest)
            return
        motivator.importance = importance
        self._chosen = None
        if len(self._adopted) >= self._commitments:
            least = min((motivator, *self._adopted), key=self._priority)
            if mind.modes is not None:
                mind.modes.signal("disgust", least.producer, motivator.latest)
            if mind.modes is not None and mind.modes.mode == "disgust":
                self._reject(least, least.importance or 0.0, "unimportant", motivator.latest)
            else:
                self._postpone(least, motivator.latest)
            if least is motivator:
                return
        self._undecided.remove(motivator)
        self._adopted.append(motivator)
        motivator.state = "adopted"
        motivator.latest = self._recorder.event(
            "adopt", motivator.name, motivator.about, motivator.latest, importance, motivator.id,
            "outdated" if motivator.assumes else None,
        )  # fmt: skip
        mind.meta.note_commitment(motivator.merit, motivator.latest)
        if self._unlimited:
            self._expand()
            mind.execution.follow(motivator, self._recorder)

    def _reject(self, motivator: Motivator, importance: float, objection: str, cause: int) -> None:
        rejection = self._recorder.event(
            "reject", motivator.name, motivator.about, cause, importance, motivator.id, objection
        )
        self.release(motivator, rejection)
        self._mind.conclude(motivator, Outcome(False, objection), rejection)
        if objection != "achieved":
            self._mind.reactive.persist(motivator, True, rejection)

    def _objection(self, motivator: Motivator, importance: float) -> str | None:
        beliefs, plan = self._mind.beliefs, motivator.plan
        about, assumes = motivator.about, motivator.assumes
        if plan.hopeless and beliefs.hold(plan.hopeless, about, assumes):
            if motivator.wish:
                return "unalterable"
            agreed = beliefs.hold(plan.hopeless, about, motivator.producer.assumes)
            return "hopeless" if agreed else "denied"
        if plan.done and beliefs.hold(plan.done, about, assumes):
            # A postponed commitment whose goal has come about is satisfied, not declined.
            return None if motivator.expanded else "achieved"
        if importance < self._worth:
            return "unimportant"
        return "impossible" if plan.step(beliefs, about, assumes) is None else None

    def _postpone(self, motivator: Motivator, cause: int) -> None:
        motivator.latest = self._recorder.event(
            "postpone", motivator.name, motivator.about, cause, motivator.importance or 0.0,
            motivator.id,
        )  # fmt: skip
        self.release(motivator, motivator.latest)
        motivator.state = "postponed"
        self._postponed[motivator.id] = motivator

    def _recall(self, now: int) -> None:
        """There is room for another commitment, so a postponed motivator may try the filter."""
        motivator = self._foremost(list(self._postponed.values()))
        del self._postponed[motivator.id]
        self._mind.filter.offer(motivator, now)

    def _schedule(self) -> None:
        if not self._adopted:
            return
        chosen = self._chosen = self._foremost(self._adopted)
        chosen.latest = self._recorder.event(
            "schedule", chosen.name, chosen.about, chosen.latest, self._priority(chosen), chosen.id
        )

    def _expand(self) -> None:
        motivator = self._current
        assert motivator is not None
        motivator.expanded = True
        motivator.latest = self._recorder.event(
            "expand", motivator.name, motivator.about, motivator.latest, nan, motivator.id,
            motivator.plan.name,
        )  # fmt: skip

    def _act(self) -> None:
        assert self._current is not None
        self._chosen = None
        self._mind.execution.complete_step(self._current, self._recorder)
