"""Asks the planner how a motivator is to be satisfied, and gives the motivator that plan."""

from minder.mind.motivator import Motivator
from minder.mind.parts.part import defining_class, wrong_answer
from minder.mind.parts.planner import Planner, Prospect
from minder.mind.parts.view import ViewCache
from minder.mind.plans import Playbook, TeleoReactivePlan


class Planning:
    planner: Planner

    def __init__(self, playbook: Playbook, viewer: ViewCache) -> None:
        self._playbook, self._viewer = playbook, viewer
        self._asks = False

    def use(self, planner: Planner) -> None:
        self.planner = planner
        # What the planner leaves as the contract has it is known without asking.
        self._asks = defining_class(planner, "plan") is not Planner

    def provide(self, motivator: Motivator) -> bool:
        """Gives whether it now has a plan with a rule to follow."""
        beliefs = self._playbook.beliefs
        if self._asks:
            prospect = Prospect(motivator, self._playbook)
            answer: object = self.planner.plan(self._viewer.of(motivator), prospect)
            if answer is None:
                return False
            motivator.take_up(self._plan(answer, motivator))
        return motivator.next_rule(beliefs) is not None

    def _plan(self, answer: object, motivator: Motivator) -> TeleoReactivePlan:
        playbook = self._playbook
        if isinstance(answer, str) and answer in playbook.plans:
            return playbook.plans[answer]
        if isinstance(answer, list | tuple) and answer:
            actions = [a for a in answer if isinstance(a, str) and a in playbook.actions]
            if len(actions) == len(answer):
                return playbook.series(actions, motivator.producer.plan)
        wanted = "the name of a declared plan, a list of declared actions, or None"
        raise wrong_answer(self.planner, "plan", answer, wanted)
