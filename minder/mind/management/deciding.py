"""Management's verdict on a motivator that has surfaced: adopt, postpone or reject."""

from minder.core.events import Recorder
from minder.core.protocols import Outcome
from minder.mind.beliefs import Beliefs
from minder.mind.execution import Execution
from minder.mind.junctures import Junctures
from minder.mind.management.agenda import Agenda
from minder.mind.management.planning import Planning
from minder.mind.management.scheduling import Scheduling
from minder.mind.motivator import Motivator
from minder.mind.roles import Gate, Growth, Monitor, Reactions


class Deciding:
    _growth: Growth
    _monitor: Monitor
    _reactions: Reactions

    def __init__(
        self,
        recorder: Recorder,
        beliefs: Beliefs,
        agenda: Agenda,
        gate: Gate,
        execution: Execution,
        junctures: Junctures,
        scheduling: Scheduling,
        planning: Planning,
    ) -> None:
        self._recorder, self._beliefs, self._agenda, self._gate = recorder, beliefs, agenda, gate
        self._execution, self._junctures = execution, junctures
        self._scheduling, self._planning = scheduling, planning
        self._worth, self._commitments = 0.0, 1

    def connect(self, reactions: Reactions, monitor: Monitor, growth: Growth) -> None:
        self._reactions, self._monitor, self._growth = reactions, monitor, growth

    def retune(self, worth: float, commitments: int) -> None:
        self._worth, self._commitments = worth, commitments

    def assess(self, motivator: Motivator) -> bool:
        """Find its importance, and reject it if there is reason to. Gives whether it stands."""
        importance = self._importance(motivator)
        if motivator.about is not None:
            motivator.assumes = self._growth.outdated_assumptions(motivator.producer)
        if (objection := self._objection(motivator, importance)) is not None:
            self._reject(motivator, importance, objection, motivator.latest)
            return False
        motivator.importance = importance
        return True

    def commit(self, motivator: Motivator) -> bool:
        """Adopt it, unless it is the least of too many. Gives whether it was adopted."""
        agenda = self._agenda
        if len(agenda.adopted) >= self._commitments:
            least = self._scheduling.hindmost([motivator, *agenda.adopted])
            if self._junctures.meet("conflict", least.producer, least, motivator.latest):
                self._reject(least, least.importance or 0.0, "unimportant", motivator.latest)
            else:
                self._postpone(least, motivator.latest)
            if least is motivator:
                return False
        agenda.undecided.remove(motivator)
        agenda.adopted.append(motivator)
        motivator.state = "adopted"
        motivator.latest = self._recorder.event(
            "adopt", motivator.name, motivator.about, motivator.latest, motivator.importance or 0.0,
            motivator.id, "outdated" if motivator.assumes else None,
        )  # fmt: skip
        self._monitor.note_commitment(motivator.merit, motivator.latest)
        return True

    def reassess(self, motivator: Motivator, merit: float, cause: int) -> None:
        former, motivator.merit = motivator.merit, merit
        if motivator.state == "adopted" and merit != former:
            motivator.importance = importance = self._importance(motivator)
            motivator.latest = self._recorder.event(
                "adopt", motivator.name, motivator.about, cause, importance, motivator.id
            )
            self._monitor.note_commitment(max(former, merit), motivator.latest)

    def let_go(self, motivator: Motivator, cause: int) -> None:
        """Take it off the agenda. It pays for the time that it has had."""
        agenda = self._agenda
        if motivator.state == "postponed":
            agenda.postponed.pop(motivator.id, None)
            return
        if motivator.state == "adopted":
            agenda.adopted.remove(motivator)
            self._monitor.note_commitment(motivator.merit, cause)
        else:
            agenda.undecided.remove(motivator)
        self._gate.note_release()
        producer = motivator.producer
        producer.valuation.attend(producer, producer.aides, motivator.attended, cause)
        motivator.attended = 0

    def _importance(self, motivator: Motivator) -> float:
        importance = motivator.merit
        if motivator.about is not None:
            importance += self._growth.bias(motivator)
        return importance * self._monitor.weight(motivator.topic)

    def _objection(self, motivator: Motivator, importance: float) -> str | None:
        beliefs, plan = self._beliefs, motivator.plan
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
        return None if self._planning.provide(motivator) else "impossible"

    def _reject(self, motivator: Motivator, importance: float, objection: str, cause: int) -> None:
        rejection = self._recorder.event(
            "reject", motivator.name, motivator.about, cause, importance, motivator.id, objection
        )
        self._execution.conclude(motivator, Outcome(False, objection), rejection)
        if objection != "achieved":
            self._reactions.persist(motivator, True, rejection)

    def _postpone(self, motivator: Motivator, cause: int) -> None:
        motivator.latest = self._recorder.event(
            "postpone", motivator.name, motivator.about, cause, motivator.importance or 0.0,
            motivator.id,
        )  # fmt: skip
        self.let_go(motivator, motivator.latest)
        motivator.state = "postponed"
        self._agenda.postponed[motivator.id] = motivator
