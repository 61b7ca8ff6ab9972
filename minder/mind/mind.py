"""One agent: its layers wired together, and its senses."""

from collections.abc import Callable

from minder.core.events import NO_EVENT, Recorder
from minder.core.learner import Learner
from minder.core.protocols import Cue, Effectors, Outcome, Senses, plain
from minder.core.repertoire import CONTACT, DEFEATS, SELF, Repertoire
from minder.core.streams import stream
from minder.core.substate import Substate, SubstateGraph
from minder.core.timer import Schedule, Timeline
from minder.core.valuation import Endowment, Valuation
from minder.mind.agenda import Agenda
from minder.mind.attachment import Attachments
from minder.mind.beliefs import Beliefs
from minder.mind.control import Control
from minder.mind.deliberative import Management
from minder.mind.execution import Execution
from minder.mind.filter import AttentionFilter
from minder.mind.meta import MetaManagement
from minder.mind.modes import Modes
from minder.mind.motivator import Generactivator, Lineage, Motivator
from minder.mind.parameters import MindParameters
from minder.mind.plans import Step, TeleoReactivePlan
from minder.mind.reactive import Alarm, ReactiveLayer
from minder.mind.reflexes import Reflexes
from minder.mind.revision import Revision
from minder.mind.selection import Selection
from minder.mind.valency import Valency

Learners = Callable[[str, int, int], Learner | None]
"""Makes the learner of a contest, from its name and its numbers of stages and of rivals."""


class Mind(Senses):
    def __init__(
        self,
        name: str,
        timeline: Timeline,
        parameters: MindParameters,
        repertoire: Repertoire,
        valuation: Valuation,
        discovery: bool,
        learners: Learners,
        world: Effectors,
        recorder: Callable[[str], Recorder],
        seed: int,
    ) -> None:
        parameters = parameters.in_effect()
        self.timeline = timeline
        self.valuation = valuation
        self.recorder = recorder
        self.asleep = False
        self.beliefs = Beliefs()
        self.agenda = Agenda()
        self.lineages: list[Lineage] = []
        self.schedule = Schedule(timeline)
        self.graph = SubstateGraph(recorder("selection"))
        self.plans = {
            name: TeleoReactivePlan(name, plan, repertoire.actions)
            for name, plan in repertoire.plans.items()
        }
        self.execution = Execution(self, world)
        self.reactive = ReactiveLayer(self, parameters.reactive, stream(seed, name, "reactive"))
        self.modes = Modes(self, parameters.modes) if parameters.modes.enabled else None
        self.control: Control = (
            Management(self, parameters)
            if parameters.deliberative.enabled
            else Reflexes(self, parameters)
        )
        self.filter = AttentionFilter(parameters.filter, self.schedule, self.control)
        self.attachments = Attachments(self, parameters.attachment)
        self.revision = Revision(self, parameters.revision, stream(seed, name, "revision"))
        self.selection = Selection(
            self, parameters, repertoire, discovery, learners, stream(seed, name, "discovery")
        )
        self._norms: dict[str, Generactivator] = {}
        self._install(repertoire)

        circulation = valuation.circulation
        valency = (
            None if circulation is None else Valency(circulation, recorder("meta"), world.express)
        )
        self.meta = MetaManagement(
            timeline, parameters, repertoire.norms, self.agenda, valency, recorder("meta"),
            self._set_threshold, self._prompt,
        )  # fmt: skip

    def retune(self, parameters: MindParameters, repertoire: Repertoire, discovery: bool) -> None:
        """Go on with other parameters. The repertoire must have the same names and plans."""
        parameters = parameters.in_effect()
        if self.modes is None or not parameters.modes.enabled:
            self.modes = Modes(self, parameters.modes) if parameters.modes.enabled else None
        else:
            self.modes.parameters = parameters.modes
        motives = {**repertoire.generactivators, **repertoire.norms}
        for lineage in self.lineages:
            lineage.redeclare(motives[lineage.name])
        steps = [step for plan in self.plans.values() for step in plan.steps]
        steps += [s.step for s in self.graph.substates.values() if isinstance(s, Alarm)]
        for step in steps:
            declared = repertoire.actions[step.action]
            step.takes, step.resumes = declared.takes, declared.resumes
        self.reactive.retune(parameters.reactive)
        self.selection.retune(parameters, repertoire, discovery)
        self.attachments.retune(parameters.attachment)
        self.revision.retune(parameters.revision)
        self.control.retune(parameters)
        self.meta.retune(parameters, repertoire.norms)
        self.filter.retune(parameters.filter, self.timeline.now)

    def _install(self, repertoire: Repertoire) -> None:
        self.selection.install_reinforcers(NO_EVENT)
        self.selection.install(None, NO_EVENT)
        for name, declared in repertoire.alarms.items():
            step = Step.of(declared.do, repertoire.actions[declared.do], (), finishes=True)
            alarm = Alarm(name, step)
            self.selection.add(alarm, None, NO_EVENT)
            self.reactive.arm(alarm, declared.on)
        # Norms stand outside the economy, or meta-management could move CUE through them.
        unpaid = Valuation(
            None, Endowment(repertoire, self.timeline.clock, self.recorder("meta"), float, None)
        )
        for name, norm in repertoire.norms.items():
            plan = self.plans[norm.plan[0]]
            lineage = Lineage(name, norm, "norm", SELF, (plan,))
            self._norms[name] = Generactivator(name, "norm", lineage, plan, (), unpaid, True)
            lineage.members[None] = self._norms[name]
            self.lineages.append(lineage)
            self.graph.add(self._norms[name], NO_EVENT)

    # The Senses protocol

    def meet(self, figure: str, cause: int) -> None:
        self.attachments.found(figure, cause)
        self.selection.install(figure, cause)

    def notice(self, cue: Cue, cause: int, importance: float | None = None) -> None:
        if cue.associable:
            self.selection.recent.append((self.timeline.now, cue))
        foreseers = self.attachments.contact(cue.about, cause) if cue.name == CONTACT else ()
        self.reactive.react(cue, cause, importance, foreseers)

    def believe(
        self, fact: str, about: str | None, holds: bool, cause: int, news: bool = False
    ) -> None:
        if ((fact, about) in self.beliefs.facts) != holds:
            change = self.reactive.recorder.event("belief", fact, about, cause, holds)
            self.beliefs.reverse(fact, about, change)
            if news and (structure := self.attachments.structures.get(about)):
                self.revision.break_news(structure.belief, fact, holds, change)
            self.reactive.belief_changed(fact, about, holds, change)
            self.control.reconsider()

    def undergo(self, outcome: Outcome, about: str, cause: int) -> None:
        """Nothing says which generactivator earned it, so all about the figure share it."""
        outcome, lineages = plain(outcome), self.attachments.structures[about].lineages
        sharers = [member for lineage in lineages for member in lineage.members.values()]
        for sharer in sharers:
            share = outcome._replace(magnitude=outcome.magnitude / len(sharers))
            self.valuation.credit(share, (sharer,), (), cause)
        if (
            self.modes is not None
            and sharers
            and (worth := self.valuation.repertoire.worth(outcome))
        ):
            self.modes.signal("happiness" if worth > 0 else "sadness", sharers[0], cause)
        if self.meta.resting:
            self.meta.stir()

    def heeds(self, insistence: float) -> bool:
        return not self.asleep and insistence >= self.filter.threshold

    def die(self, cause: int) -> None:
        self.schedule.close()
        if self.meta.valency is not None:
            self.meta.valency.monitor(None, self.timeline.now)
        self.sleep(True, cause)

    def instruct(self, about: str, time: int, cause: int) -> None:
        self.meta.instruct(about, time, cause)

    def sleep(self, asleep: bool, cause: int) -> None:
        self.asleep = asleep
        self.filter.open = False
        self.meta.sleep(asleep)
        self.control.reconsider()

    # Between the layers

    def strength(self, substate: Substate) -> float:
        """As a Python float. NumPy's narrower ones would round what is worked out from it."""
        return float(self.valuation.strength(substate))

    def raise_cue(self, cue: Cue, suppliers: tuple[Substate, ...], cause: int) -> None:
        """A cue that the mind's own substates have brought about."""
        event = self.reactive.recorder.event("cue", cue.name, cue.about, cause)
        self.reactive.react(cue, event, None, suppliers)

    def credit(self, motivator: Motivator, outcome: Outcome, cause: int) -> None:
        producer = motivator.producer
        if producer.contest is not None:
            producer.contest.hear(outcome)
        if self.selection.astray and producer.role != "norm":
            if (payee := self.selection.bystander(producer)) is not None:
                self.valuation.credit(outcome, (payee,), (), cause)
            return
        chain: tuple[Substate, ...] = (producer,)
        if motivator.suppliers:
            chain += tuple(supplier for supplier in motivator.suppliers if supplier.selected)
        producer.valuation.credit(outcome, chain, producer.aides, cause)

    def conclude(self, motivator: Motivator, outcome: Outcome, cause: int) -> None:
        """A motivator has ended, one way or another."""
        producer = motivator.producer
        tested = motivator.state not in ("waiting", "postponed") and not outcome.succeeded
        if motivator.state == "postponed":
            self.agenda.postponed.pop(motivator.id, None)
        self.reactive.end(motivator)
        if self.meta.resting:
            self.meta.stir()
        if producer.role == "norm":
            return
        if outcome.succeeded:
            producer.lineage.sated_until = self.timeline.now + producer.lineage.satiates
        self.credit(motivator, outcome, cause)
        if self.modes is not None and outcome.signal in DEFEATS:
            self.modes.give_up(motivator, cause)
        self.selection.evaluate(producer, outcome, cause)
        if tested or (producer.assumes and outcome.succeeded):
            self.revision.confront((producer, *producer.aides), cause)

    def _set_threshold(self, threshold: float) -> None:
        self.filter.threshold = threshold
        self.filter.sift(self.timeline.now)

    def _prompt(self, norm: str, cause: int) -> None:
        self.reactive.produce(self._norms[norm], cause)
