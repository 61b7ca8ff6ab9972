"""The selective cycle: substates are generated, evaluated, and kept or dropped."""

from collections import deque
from collections.abc import Callable
from typing import Final

from minder.core.conditions import FIGURE, TOPIC, parse_conditions, triggers
from minder.core.events import NO_EVENT
from minder.core.genetics import tournament
from minder.core.learner import Learner
from minder.core.protocols import Outcome
from minder.core.repertoire import RELIEF, FirstOrder, Repertoire
from minder.core.senses import Cue
from minder.core.streams import Draw, pick
from minder.core.substate import Substate
from minder.core.timer import Timeline
from minder.mind.development.attachment import Attachments
from minder.mind.development.contest import Contest
from minder.mind.development.substates import Substates
from minder.mind.motivator import Generactivator, Lineage, Motivator
from minder.mind.parameters import MindParameters, ReactiveParameters, SelectionParameters
from minder.mind.plans import TeleoReactivePlan
from minder.mind.playbook import Playbook
from minder.mind.roles import Reactions

Learners = Callable[[str, int, int], Learner | None]
"""Makes the learner of a contest, from its name and its numbers of bits and of rivals."""

_REMEMBERED_CUES: Final = 8


class SubstateSelection:
    """It reads strength and nothing else, so it works under any theory of value."""

    _parameters: SelectionParameters
    _reactive: ReactiveParameters

    def __init__(
        self,
        timeline: Timeline,
        repertoire: Repertoire,
        playbook: Playbook,
        substates: Substates,
        attachments: Attachments,
        reactions: Reactions,
        learners: Learners,
        draw: Draw,
    ) -> None:
        self._timeline, self._repertoire, self._playbook = timeline, repertoire, playbook
        self._substates, self._graph = substates, substates.graph
        self._attachments, self._reactions = attachments, reactions
        self._learners, self._draw = learners, draw
        self._discovery = self.credits_at_random = False
        self.lineages: dict[str | None, list[Lineage]] = {}
        """By topic."""
        self._declared: dict[str | None, list[tuple[int, str]]] = {}
        """The motives under each `about`, with their places in the scenario."""
        for place, (name, motive) in enumerate(repertoire.generactivators.items()):
            self._declared.setdefault(motive.about, []).append((place, name))
        self.contests: dict[tuple[str, str | None], Contest] = {}
        """By name and topic."""
        self._innate = {
            name: Substate(f"reinforcer.{name}", "reinforcer", innate=True)
            for name in repertoire.reinforcers
        }
        self._reinforcers: dict[str | None, list[Substate]] = {}
        """The innate reinforcers that reward each signal."""
        self._recent: deque[tuple[int, Cue]] = deque(maxlen=_REMEMBERED_CUES)

    def retune(self, parameters: MindParameters, repertoire: Repertoire, discovery: bool) -> None:
        self._parameters, self._reactive = parameters.selection, parameters.reactive
        self._repertoire, self._discovery = repertoire, discovery
        self.credits_at_random = parameters.selection.credit == "random"
        for lineages in self.lineages.values():
            for lineage in lineages:
                lineage.redeclare(repertoire.generactivators[lineage.name])
                for plan in lineage.found:
                    plan.retime(repertoire.actions)
        for contest in self.contests.values():
            contest.temperature = parameters.selection.temperature
        self._reinforcers.clear()
        for name, declared in repertoire.reinforcers.items():
            if declared.pays > 0:
                for signal in declared.on:
                    self._reinforcers.setdefault(signal, []).append(self._innate[name])
        if not parameters.reactive.habits:
            for substate in self._graph.substates.values():
                if substate.automatic:
                    self._graph.set_automatic(substate, False, NO_EVENT)

    def remember(self, cue: Cue) -> None:
        """An offspring may be tied to it."""
        self._recent.append((self._timeline.now, cue))

    def recent_cues(self) -> list[Cue]:
        earliest = self._timeline.now - self._parameters.recency
        return [cue for time, cue in self._recent if time >= earliest]

    def pursuits(self, about: str | None) -> list[Generactivator]:
        """The declared motives that are after something on a topic, and not mere responses."""
        return [
            member
            for lineage in self.lineages.get(about, [])
            if (member := lineage.members.get(None)) is not None
            and (lineage.origin != "generactivator" or member.plan.hopeless or member.plan.done)
        ]

    def surroundings(self) -> list[str]:
        """The family of each cue that it remembers."""
        return [cue.triggers[-1] for _, cue in self._recent]

    def random_other(self, earner: Substate) -> Substate | None:
        """Any other substate of the economy, at random."""
        outside = ("norm", "reinforcer")
        others = [
            s for s in self._graph.substates.values() if s is not earner and s.role not in outside
        ]
        return pick(self._draw, others) if others else None

    def install_reinforcers(self, cause: int) -> None:
        for reinforcer in self._innate.values():
            self._graph.add(reinforcer, cause)

    def install(self, about: str | None, cause: int, figure: bool = False) -> None:
        """Set up the declared generactivators about one topic, or those about none."""
        structure = self._attachments.structures.get(about)
        abouts = [about, TOPIC, *([FIGURE] if figure else [])] if about else [None]
        for _, name in sorted(each for key in abouts for each in self._declared.get(key, [])):
            declared = self._repertoire.generactivators[name]
            origin = "concern" if name in self._repertoire.concerns else "generactivator"
            lineage = Lineage(
                name,
                declared,
                "everyday" if declared.everyday else origin,
                about,
                tuple(self._playbook.plans[plan] for plan in declared.plan),
                parse_conditions(declared.when),
                declared.spreads,
            )
            self.lineages.setdefault(about, []).append(lineage)
            if structure is not None:
                structure.lineages.append(lineage)
            if declared.contest is not None:
                self._set_rivals(lineage, self._contest(declared.contest, about), cause)
            elif declared.innate:
                self._generate(lineage, None, lineage.plans[0], None, cause)

    def uninstall(self, about: str, cause: int) -> None:
        self._playbook.setbacks.forget(about)
        for lineage in self.lineages.pop(about, []):
            for member in lineage.members.values():
                self._reactions.unwatch(member)
                self._substates.remove(member, cause)
            for means in lineage.means.values():
                self._substates.remove(means, cause)

    def _contest(self, name: str, about: str | None) -> Contest:
        if (name, about) not in self.contests:
            label = f"{name}:{about}" if about else name
            learner = self._learners(label, *self._repertoire.size_of(name))
            stages = self._repertoire.contests[name]
            self.contests[name, about] = Contest(
                self._timeline,
                self._playbook.beliefs,
                self._substates,
                stages,
                self._repertoire.observed_in(name),
                learner,
                self._parameters.temperature,
                self._draw,
            )
        return self.contests[name, about]

    def _set_rivals(self, lineage: Lineage, contest: Contest, cause: int) -> None:
        """One substate for each plan. The first watches the cues for all of them."""
        declared, about = lineage.motive, lineage.about
        assert isinstance(declared, FirstOrder)
        structure = self._attachments.structures.get(about)
        for plan in lineage.plans:
            first = not lineage.members
            rival = lineage.members[None if first else plan.name] = Generactivator(
                f"{lineage.name}/{plan.name}" + (f":{about}" if about else ""), "means", lineage,
                plan, triggers(declared.on) if first else (), self._substates.valuation,
                innate=True, capital=declared.capital,
            )  # fmt: skip
            rival.contest = contest
            birth = self._substates.add(rival, None, cause)
            if structure is not None:
                self._graph.link(structure.belief, rival, "informs", birth)
            self._reactions.watch(rival)

    def evaluate(self, producer: Generactivator, outcome: Outcome, cause: int) -> None:
        """One turn of the cycle, after a substate has been credited with an outcome."""
        if producer.plan.automatic:
            self._practise(producer, outcome, cause)
        if producer.innate and producer.about is None and not producer.lineage.spreads:
            return
        strength = self._substates.strength(producer)
        sources = self._reinforcers.get(outcome.signal)
        if (sources or outcome.signal == RELIEF) and outcome.magnitude > 0:
            if sources and strength >= self._parameters.bond and outcome.responded:
                self._seed(producer, sources, cause)
            if strength >= self._parameters.spread and producer.lineage.spreads and self._discovery:
                self._breed(producer, cause)
        elif strength < self._parameters.deselection:
            self.deselect(producer, cause)

    def deselect(self, generactivator: Generactivator, cause: int) -> None:
        if generactivator.innate or generactivator.motivators:
            return
        self._reactions.unwatch(generactivator)
        del generactivator.lineage.members[generactivator.cue]
        self._substates.remove(generactivator, cause)

    def _practise(self, producer: Generactivator, outcome: Outcome, cause: int) -> None:
        needed = self._reactive.practice
        if outcome.succeeded:
            # Going through the motions for nothing, as with a stranger, builds no habit.
            producer.practice = min(needed, producer.practice + (outcome.magnitude > 0))
        else:
            producer.practice = max(0, producer.practice - self._reactive.setback)
        automatic = producer.practice >= (needed / 2 if producer.automatic else needed)
        if automatic != producer.automatic and self._reactive.habits:
            self._graph.set_automatic(producer, automatic, cause)

    def _seed(self, donor: Generactivator, sources: list[Substate], cause: int) -> None:
        """Reward from a topic brings forth the motives that are declared but not innate."""
        structure = self._attachments.structures.get(donor.about)
        if structure is not None:
            self._attachments.grow(structure, donor, sources, cause)
            for lineage in structure.lineages:
                if None not in lineage.members:
                    self._generate(lineage, None, lineage.plans[0], donor, cause)

    def _breed(self, parent: Generactivator, cause: int) -> None:
        """Genetic discovery. A genome is a cue and a means: the cue mutates, the means crosses."""
        draw, parameters, lineage = self._draw, self._parameters, parent.lineage
        if draw() >= parameters.fertility:
            return
        declared = self._repertoire.generactivators[lineage.name]
        free = [
            cue.name
            for cue in self.recent_cues()
            if cue.name not in lineage.members
            and cue.name not in declared.on
            and cue.about in (None, lineage.about)
        ]
        if not free:
            return
        plan = parent.plan
        if draw() < parameters.crossover:
            relatives = list(lineage.members.values())
            strengths = [self._substates.strength(relative) for relative in relatives]
            plan = relatives[tournament(strengths, (draw(), draw()))].plan
        if draw() < parameters.mutation:
            plan = pick(draw, lineage.plans)
        self._generate(lineage, pick(draw, free), plan, parent, cause)

    def _generate(
        self,
        lineage: Lineage,
        cue: str | None,
        plan: TeleoReactivePlan,
        parent: Generactivator | None,
        cause: int,
    ) -> None:
        declared, about = lineage.motive, lineage.about
        assert isinstance(declared, FirstOrder)
        suffix = f":{about}" if about else ""
        child = lineage.members[cue] = Generactivator(
            f"{lineage.name}/{cue}{suffix}" if cue else f"{lineage.name}{suffix}",
            "generactivator",
            lineage,
            plan,
            (cue,) if cue else triggers(declared.on),
            self._substates.valuation,
            innate=parent is None,
            cue=cue,
            capital=declared.capital if parent is None else 0.0,
        )
        birth = self._substates.add(child, parent, cause, cue)
        structure = self._attachments.structures.get(about)
        if parent is not None:
            self._graph.link(parent, child, "spawned", birth)
        elif structure is not None:
            self._graph.link(structure.belief, child, "informs", birth)
        self._link_means(child, birth)
        self._reactions.watch(child)

    def change_means(self, producer: Generactivator, cause: int) -> None:
        """It goes on to the next of its declared plans."""
        plans = producer.lineage.plans
        if len(plans) > 1 and producer.contest is None and producer.selected:
            place = plans.index(producer.plan) if producer.plan in plans else -1
            producer.plan = plans[(place + 1) % len(plans)]
            self._link_means(producer, cause)

    def employ(self, motivator: Motivator, cause: int) -> None:
        """A plan that was found becomes its producer's own. Any other is borrowed for this once."""
        producer, plan = motivator.producer, motivator.plan
        lineage = producer.lineage
        if producer.role == "norm" or producer.contest is not None:
            return
        if plan.found:
            if plan not in lineage.found:
                lineage.found.append(plan)
            if producer.plan is not plan:
                producer.plan, producer.practice = plan, 0
                self._link_means(producer, cause)
            self._drop_spare_plan(lineage, cause)
        elif plan in lineage.plans:
            self._means(lineage, plan, cause)
        own = plan is producer.plan
        motivator.other_aides = None if own else self._attachments.aides(lineage, plan.name)

    def _drop_spare_plan(self, lineage: Lineage, cause: int) -> None:
        """Of too many found plans, the weakest that nothing is using is deselected."""
        if len(lineage.found) > self._parameters.plans:
            members = lineage.members.values()
            used = [member.plan for member in members]
            used += [each.plan for member in members for each in member.motivators.values()]
            if spare := [plan for plan in lineage.found if plan not in used]:
                strengths = [self._substates.strength(lineage.means[plan.name]) for plan in spare]
                weakest = spare[strengths.index(min(strengths))]
                lineage.found.remove(weakest)
                self._substates.remove(lineage.means.pop(weakest.name), cause)

    def _link_means(self, user: Generactivator, cause: int) -> None:
        if (means := self._means(user.lineage, user.plan, cause)) is not None:
            self._graph.link(user, means, "uses", cause)
        user.aides = self._attachments.aides(user.lineage, user.plan.name)

    def _means(self, lineage: Lineage, plan: TeleoReactivePlan, cause: int) -> Substate | None:
        # With one declared plan, a generactivator is its own means.
        if plan.name not in lineage.means and (plan.found or len(lineage.plans) > 1):
            about = lineage.about
            name = f"{lineage.name}.{plan.name}" + (f":{about}" if about else "")
            means = lineage.means[plan.name] = Substate(name, "means", about)
            birth = self._substates.add(means, None, cause)
            if (structure := self._attachments.structures.get(about)) is not None:
                self._graph.link(structure.belief, means, "informs", birth)
        return lineage.means.get(plan.name)
