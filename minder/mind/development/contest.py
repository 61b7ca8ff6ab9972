"""Rival means of satisfaction, of which one is chosen each time that their cue comes."""

from math import exp
from typing import Any

from minder.core.conditions import TOPIC, Condition
from minder.core.genetics import roulette
from minder.core.learner import Learner, no_such_action
from minder.core.protocols import Outcome
from minder.core.repertoire import TOPIC_BITS
from minder.core.streams import Draw
from minder.core.substate import Substate
from minder.core.timer import Timeline
from minder.mind.beliefs import Beliefs
from minder.mind.development.substates import Substates
from minder.mind.motivator import Generactivator, Rivalry
from minder.spec.errors import InputError


class Contest(Rivalry):
    """The stages of one chain. Strength decides among the rivals, unless there is a learner.

    A learner sees a bit for each stage, and above those whatever else the stages observe. An
    episode lasts as long as each stage raises the next.
    """

    def __init__(
        self,
        timeline: Timeline,
        beliefs: Beliefs,
        substates: Substates,
        stages: list[str],
        observed: list[str],
        learner: Learner | None,
        temperature: float,
        draw: Draw,
    ) -> None:
        self._timeline, self._beliefs, self._substates = timeline, beliefs, substates
        self.temperature = temperature
        self._stages = stages
        self._facts = [(Condition.parse(each),) for each in observed if each != TOPIC]
        self.topics: dict[str, int] | None = {} if TOPIC in observed else None
        """The number by which the learner knows each, if it is to tell them apart."""
        self.learner = learner
        self._draw = draw
        self._chosen: Generactivator | None = None
        self._observation = 0
        self._reward = 0.0

    def choose(
        self, first: Generactivator, about: str | None, suppliers: tuple[Substate, ...], cause: int
    ) -> Generactivator | None:
        """None while the last choice is still at work: a chain is followed one link at a time."""
        lineage, last = first.lineage, self._chosen
        if last is not None and last.motivators:
            return None
        if not lineage.ready(self._timeline.now, self._beliefs, first.assumes):
            return None
        rivals = list(lineage.members.values())
        for rival in rivals:
            rival.valuation.match(rival, cause)
        follows = last is not None and last in suppliers[:1]
        if self.learner is None:
            choice = self._auction(rivals)
        else:
            choice = self._ask(self.learner, self._observe(first, about), follows)
        if last is not None and follows:
            self._substates.graph.supply(last, rivals[choice], cause)
        self._chosen, self._reward = rivals[choice], 0.0
        return self._chosen

    def resume(self, topics: list[str]) -> None:
        """Its learner knows these already, in this order."""
        self.topics = {topic: number for number, topic in enumerate(dict.fromkeys(topics), 1)}

    def hear(self, outcome: Outcome) -> None:
        self._reward += self._substates.valuation.repertoire.worth(outcome)

    def _observe(self, stage: Generactivator, about: str | None) -> int:
        observation = 0
        if self.topics is not None and about is not None:
            observation = self.topics.setdefault(about, len(self.topics) + 1)
            if observation >> TOPIC_BITS:
                raise InputError(
                    f"{stage.lineage.name}: observes: a learner can tell {2**TOPIC_BITS - 1:,} "
                    f"topics apart, and {about!r} is one more; observe facts about them instead"
                )
        for fact in self._facts:
            observation = observation << 1 | self._beliefs.hold(fact, about, stage.assumes)
        return observation << len(self._stages) | 1 << self._stages.index(stage.lineage.name)

    def _auction(self, rivals: list[Generactivator]) -> int:
        strengths = [self._substates.strength(rival) for rival in rivals]
        best, temperature = max(strengths), self.temperature
        return roulette([exp((each - best) / temperature) for each in strengths], self._draw())

    def _ask(self, learner: Learner, observation: int, follows: bool) -> int:
        if self._chosen is not None:
            seen = observation if follows else self._observation
            learner.learn(self._reward, seen, not follows, False)
        if not follows:
            learner.begin()
        self._observation = observation
        # Compiled code would refuse NumPy's whole numbers if it were told to expect an int.
        chooser: Any = learner
        choice = chooser.choose(observation, True)
        if choice not in range(learner.problem.actions):
            raise no_such_action(learner, choice)
        return int(choice)
