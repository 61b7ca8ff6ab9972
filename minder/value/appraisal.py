"""Feeling as reward: each outcome is appraised, and the feeling is both valence and reward."""

from typing import Any

from minder.core.protocols import Outcome
from minder.core.substate import Substate
from minder.learners.appraisal.feeling import Affect, FeelingRules
from minder.learners.appraisal.frame import Frame
from minder.learners.appraisal.labels import label
from minder.learners.appraisal.learner import AppraisalParameters
from minder.learners.saved import real
from minder.spec.fields import Share
from minder.value.saved import LARGEST, names
from minder.value.temporal_difference import TemporalDifference
from minder.value.trials import Half, HeirParameters


class AppraisalValueParameters(HeirParameters):
    """Feeling as reward: a substate is as strong as the feeling that it expects."""

    half_strength: Half = 0.005
    """The expected feeling at which a substate's strength is one half."""
    foresight: Share = 0.5
    """How far outcome probability follows experience. At 0 it stays at one half."""


class Appraisal(TemporalDifference):
    """Raising a motivator predicts that it will be satisfied."""

    Parameters = AppraisalValueParameters
    parameters: AppraisalValueParameters

    def start(self) -> None:
        super().start()
        self._affect = Affect(self.rules(FeelingRules()))
        self._prospects: dict[str, tuple[float, float]] = {}
        """How often each has been satisfied, and what it has come to hope for."""

    def default_rules(self) -> AppraisalParameters:
        return AppraisalParameters(kind="appraisal")

    def conceive(self, substate: Substate, parent: Substate | None) -> float:
        chance, hope = (0.5, 0.0) if parent is None else self._prospects[parent.name]
        self._prospects[substate.name] = chance, hope * self.parameters.endowment
        return super().conceive(substate, parent)

    def forget(self, substate: Substate, cause: int) -> None:
        super().forget(substate, cause)
        del self._prospects[substate.name]

    def learn(
        self, substate: Substate, outcome: Outcome, successor: Substate | None, cause: int
    ) -> float:
        reward = 0.0
        # A step on the way is felt through what it leads to.
        if successor is None:
            feeling = self._affect.feel(self._appraise(substate, outcome))
            reward = self._affect.reward
            self.feel(label(feeling), reward, substate, cause)
        return self.back_up(substate, reward, successor)[0]

    def anticipate(self, holder: Substate, outcome: Outcome, cause: int) -> None:
        """It is appraised like anything else."""
        self.learn(holder, outcome, None, cause)

    def save(self) -> dict[str, Any]:
        prospects = {name: {"chance": c, "hope": h} for name, (c, h) in self._prospects.items()}
        return super().save() | {"prospects": prospects, "mood": self._affect.mood._asdict()}

    def load(self, saved: dict[str, Any]) -> None:
        super().load(saved)
        for name in names(saved["prospects"], self._prospects):
            row = saved["prospects"][name]
            self._prospects[name] = real(row, "chance", 0, 1), real(row, "hope", 0, LARGEST)
        self._affect.mood = Frame._make(real(saved["mood"], key, -1, 1) for key in Frame._fields)

    def _appraise(self, substate: Substate, outcome: Outcome) -> Frame:
        worth, met, rate = self.repertoire.worth(outcome), outcome.succeeded, self.rate
        chance, hope = self._prospects[substate.name]
        self._prospects[substate.name] = (
            chance + rate * (met - chance),
            hope + rate * (max(0.0, worth) - hope),
        )
        motive = self.repertoire.generactivators.get(substate.motive or "")
        return Frame(
            relevance=motive.importance if motive else substate.insistence,
            # A blocked goal obstructs by as much as was hoped of it.
            conduciveness=max(-1.0, min(1.0, worth if met else worth - hope)),
            probability=0.5 + self.parameters.foresight * (chance - 0.5),
            discrepancy=float(not met),
        )
