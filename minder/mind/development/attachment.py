"""Attachment structures: what has grown in the graph around each topic."""

from minder.core.events import Recorder
from minder.core.news import News
from minder.core.repertoire import OVERDUE
from minder.core.senses import Cue
from minder.core.substate import Substate
from minder.core.timer import Schedule, Timeline
from minder.mind.beliefs import Beliefs
from minder.mind.development.revision import Revision
from minder.mind.development.substates import Substates
from minder.mind.motivator import Lineage, Motivator
from minder.mind.parameters import AttachmentParameters
from minder.mind.roles import Reactions
from minder.spec.units import DAY, MINUTE


class Structure:
    """Until the topic rewards, this is only a belief and the innate responses to anything."""

    def __init__(self, topic: str, belief: Substate, now: int) -> None:
        self.topic = topic
        self.belief = belief
        self.lineages: list[Lineage] = []
        self.evaluator: Substate | None = None
        self.model: Substate | None = None
        self.reinforcers: dict[str, Substate] = {}
        self.fear: Substate | None = None
        self.met = self.mentioned = self.last_contact = now
        self.lasting = False
        """Whether the scenario declares its topic, which is then never forgotten."""
        self.gap: float | None = None
        """The expected time between contacts."""
        self.prediction: int | None = None
        """The event of the prediction that is still open."""
        self.due = 0
        """When that runs out."""

    def backdate(self, met: int, mentioned: int, last_contact: int, gap: float | None) -> None:
        """These came so long before the run began."""
        self.met, self.mentioned, self.last_contact, self.gap = -met, -mentioned, -last_contact, gap

    def add_evaluator(self) -> Substate:
        self.evaluator = Substate(f"attachment.evaluator:{self.topic}", "evaluator", self.topic)
        return self.evaluator

    def add_model(self) -> Substate:
        self.model = Substate(f"attachment.model:{self.topic}", "model", self.topic)
        return self.model

    def add_reinforcer(self, source: str) -> Substate:
        learnt = Substate(f"learnt.{source}:{self.topic}", "learnt-reinforcer", self.topic)
        self.reinforcers[source] = learnt
        return learnt

    def has_grown(self) -> bool:
        """Whether reward or threat has added to it, or a learner has been at work on it."""
        if self.fear is not None:
            return True
        members = [member for lineage in self.lineages for member in lineage.members.values()]
        if any(not member.innate or member.contest is not None for member in members):
            return True
        return self.evaluator is not None or self.model is not None or len(self.reinforcers) > 0

    def is_in_mind(self) -> bool:
        return any(m.motivators for lineage in self.lineages for m in lineage.members.values())


class Attachments:
    _parameters: AttachmentParameters

    def __init__(
        self,
        timeline: Timeline,
        schedule: Schedule,
        recorder: Recorder,
        beliefs: Beliefs,
        substates: Substates,
        news: News,
        revision: Revision,
        reactions: Reactions,
    ) -> None:
        self._timeline, self._schedule, self._recorder = timeline, schedule, recorder
        self._beliefs, self._substates, self._graph = beliefs, substates, substates.graph
        self._news, self._revision, self._reactions = news, revision, reactions
        self.structures: dict[str | None, Structure] = {}

    def retune(self, parameters: AttachmentParameters) -> None:
        """A part that is switched off stays in the graph, and is no longer used."""
        self._parameters = parameters
        for structure in self.structures.values():
            self._assign_aides(structure)
            if not parameters.models:
                structure.prediction = None

    def found(self, topic: str, cause: int) -> Structure:
        belief = Substate(f"attachment.belief:{topic}", "belief", topic, innate=True)
        self._substates.add(belief, None, cause)
        structure = self.structures[topic] = Structure(topic, belief, self._timeline.now)
        return structure

    def dissolve(self, structure: Structure, cause: int) -> None:
        del self.structures[structure.topic]
        self._substates.remove(structure.belief, cause)

    def grow(
        self, structure: Structure, donor: Substate, sources: list[Substate], cause: int
    ) -> None:
        """A strong substate has been rewarded by `sources`, and seeds what is not yet there."""
        parameters, grown = self._parameters, False
        if parameters.evaluators and structure.evaluator is None:
            self._add_under_belief(structure.add_evaluator(), structure, cause)
            grown = True
        if parameters.models and structure.model is None:
            # Unlike the aides it must pay before it can earn, so it needs an endowment.
            self._add_under_belief(structure.add_model(), structure, cause, donor)
        for source in sources if parameters.learnt_reinforcers else ():
            if source.name not in structure.reinforcers:
                learnt, grown = structure.add_reinforcer(source.name), True
                birth = self._add_under_belief(learnt, structure, cause)
                self._graph.link(source, learnt, "derives", birth)
        if grown:
            self._assign_aides(structure)

    def fear(self, topic: str, cause: int) -> Substate:
        """The substate that dreads harm about a topic. The first threat brings it forth."""
        structure = self.structures[topic]
        if structure.fear is None:
            structure.fear = Substate(f"attachment.fear:{topic}", "fear", topic, True, 0.5)
            self._add_under_belief(structure.fear, structure, cause)
        return structure.fear

    def regrow(
        self, structure: Structure, role: str, source: str | None, cause: int
    ) -> Substate | None:
        """A part that a saved mind had, even if it is now switched off. None if it is no part."""
        if role == "fear":
            return self.fear(structure.topic, cause)
        if role == "evaluator":
            part = structure.add_evaluator()
        elif role == "model":
            part = structure.add_model()
        elif role == "learnt-reinforcer" and source in self._graph.substates:
            part = structure.add_reinforcer(str(source))
        else:
            return None
        self._add_under_belief(part, structure, cause)
        return part

    def resume(self, structure: Structure, overdue_in: int | None, cause: int) -> None:
        """It has been grown again. A prediction that was open has been paid for."""
        self._assign_aides(structure)
        if overdue_in is not None and structure.model is not None and self._parameters.models:
            self._expect(structure, structure.model, overdue_in, cause)

    def _assign_aides(self, structure: Structure) -> None:
        for lineage in structure.lineages:
            for member in lineage.members.values():
                member.aides = self.aides(lineage, member.plan.name)

    def _add_under_belief(
        self, substate: Substate, structure: Structure, cause: int, donor: Substate | None = None
    ) -> int:
        birth = self._substates.add(substate, donor, cause)
        self._graph.link(structure.belief, substate, "informs", birth)
        return birth

    def aides(self, lineage: Lineage, plan: str) -> tuple[Substate, ...]:
        aides = [lineage.means.get(plan)]
        if structure := self.structures.get(lineage.about):
            aides += [structure.evaluator] if self._parameters.evaluators else []
            aides += structure.reinforcers.values() if self._parameters.learnt_reinforcers else ()
        return tuple(aide for aide in aides if aide is not None)

    def bias(self, motivator: Motivator) -> float:
        """What the topic's evaluator adds to the importance of a motivator."""
        return self._parameters.bias * self._evaluator_strength(motivator)

    def precedence(self, motivator: Motivator) -> float:
        """What it adds to the claim to be decided first."""
        return self._evaluator_strength(motivator) if self._parameters.precedence else 0.0

    def _evaluator_strength(self, motivator: Motivator) -> float:
        structure = self.structures.get(motivator.about)
        if structure is None or structure.evaluator is None or not self._parameters.evaluators:
            return 0.0
        return self._substates.strength(structure.evaluator)

    def dwell(self, motivator: Motivator) -> int:
        """The management time that a producer's strength claims for reasoning about its topic."""
        structure = self.structures.get(motivator.about)
        if structure is None or structure.model is None or not self._parameters.models:
            return 0
        # A norm can be about the topic too, but stands outside the economy and has no strength.
        if motivator.producer.role == "norm":
            return 0
        return int(self._parameters.dwell * self._substates.strength(motivator.producer))

    def contact(self, topic: str | None, cause: int) -> tuple[Substate, ...]:
        """Learn from a contact. Gives the model, as a supplier, if it saw this coming."""
        structure = self.structures.get(topic)
        now = self._timeline.now
        # Cues that come together are one contact.
        if structure is None or now == structure.last_contact:
            return ()
        gap, structure.last_contact = now - structure.last_contact, now
        expected = gap if structure.gap is None else structure.gap
        structure.gap = expected + self._parameters.learning_rate * (gap - expected)
        foreseen = structure.prediction is not None
        if structure.model is not None:
            self._revision.meet_facts([structure.model], cause)
        self._predict(structure, cause)
        return (structure.model,) if foreseen and structure.model else ()

    def _predict(self, structure: Structure, cause: int) -> None:
        model, structure.prediction = structure.model, None
        if model is None or not self._parameters.models:
            return
        # A model expects nothing of what it knows to be lost, or if it cannot pay.
        for ending in self._news.endings(structure.topic):
            if self._beliefs.hold(ending, structure.topic, model.assumes):
                return
        if self._substates.valuation.produce(model, cause) is not None:
            wait = max(MINUTE, int(self._parameters.overdue * (structure.gap or DAY)))
            self._expect(structure, model, wait, cause)

    def _expect(self, structure: Structure, model: Substate, wait: int, cause: int) -> None:
        detail = "outdated" if model.assumes else None
        structure.due = self._timeline.now + wait
        structure.prediction = self._recorder.event(
            "predict", model.name, model.about, cause, wait, detail=detail
        )
        self._schedule.after(wait, self._check, structure, model, structure.prediction)

    def _check(self, structure: Structure, model: Substate, prediction: int) -> None:
        if structure.prediction == prediction:
            surprise = self._recorder.event("surprise", model.name, model.about, prediction)
            self._revision.meet_facts([model], surprise)
            self._reactions.raise_cue(Cue(OVERDUE, structure.topic), (model,), surprise)
            self._predict(structure, surprise)
