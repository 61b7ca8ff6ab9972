"""The selective cycle: substates are generated, evaluated, and kept or dropped."""

from collections import deque
from typing import TYPE_CHECKING, Final

from minder.core.conditions import FIGURE, parse_conditions
from minder.core.events import NO_EVENT
from minder.core.genetics import tournament
from minder.core.protocols import Cue, Outcome
from minder.core.repertoire import FirstOrder, Repertoire
from minder.core.streams import Draw, pick
from minder.core.substate import Substate
from minder.mind.contest import Contest
from minder.mind.motivator import Generactivator, Lineage
from minder.mind.parameters import MindParameters
from minder.mind.plans import TeleoReactivePlan

if TYPE_CHECKING:
    from minder.mind.mind import Learners, Mind

_REMEMBERED_CUES: Final = 8


class Selection:
    """It reads strength and nothing else, so it works under any theory of value."""

    def __init__(
        self,
        mind: "Mind",
        parameters: MindParameters,
        repertoire: Repertoire,
        discovery: bool,
        learners: "Learners",
        draw: Draw,
    ) -> None:
        self._mind = mind
        self._graph = mind.graph
        self._valuation = mind.valuation
        self._draw = draw
        self._learners = learners
        self.contests: dict[tuple[str, str | None], Contest] = {}
        """By name and figure."""
        self._innate = {
            name: Substate(f"reinforcer.{name}", "reinforcer", innate=True)
            for name in repertoire.reinforcers
        }
        self.retune(parameters, repertoire, discovery)
        self.recent: deque[tuple[int, Cue]] = deque(maxlen=_REMEMBERED_CUES)

    def retune(self, parameters: MindParameters, repertoire: Repertoire, discovery: bool) -> None:
        self._parameters = parameters.selection
        self._reactive = parameters.reactive
        self._repertoire = repertoire
        self._discovery = discovery
        self.temperature = parameters.selection.temperature
        self.astray = parameters.selection.credit == "random"
        self._reinforcers: dict[str | None, list[Substate]] = {}
        """The innate reinforcers that reward each signal."""
        for name, declared in repertoire.reinforcers.items():
            for signal in declared.on if declared.pays > 0 else ():
                self._reinforcers.setdefault(signal, []).append(self._innate[name])
        for substate in () if parameters.reactive.habits else self._graph.substates.values():
            if substate.automatic:
                self._graph.set_automatic(substate, False, NO_EVENT)

    def add(
        self, substate: Substate, donor: Substate | None, cause: int, cue: str | None = None
    ) -> int:
        birth = self._graph.add(substate, cause, cue)
        for fact, assumed in donor.assumes.items() if donor else ():
            self._graph.assume(substate, fact, assumed, birth)
        self._valuation.endow(substate, donor, birth)
        return birth

    def bystander(self, earner: Substate) -> Substate | None:
        """Any other substate of the economy, at random."""
        outside = ("norm", "reinforcer")
        others = [
            s for s in self._graph.substates.values() if s is not earner and s.role not in outside
        ]
        return pick(self._draw, others) if others else None

    def install_reinforcers(self, cause: int) -> None:
        for reinforcer in self._innate.values():
            self._graph.add(reinforcer, cause)

    def install(self, about: str | None, cause: int) -> None:
        """Set up the declared generactivators about one figure, or those about none."""
        structure = self._mind.attachments.structures.get(about)
        for name, declared in self._repertoire.generactivators.items():
            if declared.about not in ((about, FIGURE) if about else (None,)):
                continue
            origin = "concern" if name in self._repertoire.concerns else "generactivator"
            lineage = Lineage(
                name,
                declared,
                "everyday" if declared.everyday else origin,
                about,
                tuple(self._mind.plans[plan] for plan in declared.plan),
                parse_conditions(declared.when),
                declared.spreads,
            )
            self._mind.lineages.append(lineage)
            if structure is not None:
                structure.lineages.append(lineage)
            if declared.contest is not None:
                self._set_rivals(lineage, self._contest(declared.contest, about), cause)
            elif declared.innate:
                self._generate(lineage, None, lineage.plans[0], None, cause)

    def _contest(self, name: str, about: str | None) -> Contest:
        if (name, about) not in self.contests:
            label = f"{name}:{about}" if about else name
            learner = self._learners(label, *self._repertoire.size_of(name))
            stages = self._repertoire.contests[name]
            self.contests[name, about] = Contest(self._mind, stages, learner, self._draw)
        return self.contests[name, about]

    def _set_rivals(self, lineage: Lineage, contest: Contest, cause: int) -> None:
        """One substate for each plan. The first watches the cues for all of them."""
        declared, about = lineage.motive, lineage.about
        assert isinstance(declared, FirstOrder)
        structure = self._mind.attachments.structures.get(about)
        for plan in lineage.plans:
            first = not lineage.members
            rival = lineage.members[None if first else plan.name] = Generactivator(
                f"{lineage.name}/{plan.name}" + (f":{about}" if about else ""), "means", lineage,
                plan, tuple(dict.fromkeys(declared.on)) if first else (), self._valuation,
                innate=True, capital=declared.capital,
            )  # fmt: skip
            rival.contest = contest
            birth = self.add(rival, None, cause)
            if structure is not None:
                self._graph.link(structure.belief, rival, "informs", birth)
            self._mind.reactive.watch(rival)

    def evaluate(self, producer: Generactivator, outcome: Outcome, cause: int) -> None:
        """One turn of the cycle, after a substate has been credited with an outcome."""
        if producer.plan.automatic:
            self._practise(producer, outcome, cause)
        if producer.innate and producer.about is None and not producer.lineage.spreads:
            return
        strength = self._mind.strength(producer)
        sources = self._reinforcers.get(outcome.signal)
        if sources and outcome.magnitude > 0:
            if strength >= self._parameters.bond and outcome.responded:
                self._seed(producer, sources, cause)
            if strength >= self._parameters.spread and producer.lineage.spreads and self._discovery:
                self._breed(producer, cause)
        elif strength < self._parameters.deselection:
            self.deselect(producer, cause)

    def deselect(self, generactivator: Generactivator, cause: int) -> None:
        if generactivator.innate or generactivator.motivator is not None:
            return
        self._mind.reactive.unwatch(generactivator)
        del generactivator.lineage.members[generactivator.cue]
        self._valuation.forget(generactivator, self._graph.remove(generactivator, cause))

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
        """Reward from a figure brings forth the motives that are declared but not innate."""
        structure = self._mind.attachments.structures.get(donor.about)
        if structure is not None:
            self._mind.attachments.grow(structure, donor, sources, cause)
            for lineage in structure.lineages:
                if None not in lineage.members:
                    self._generate(lineage, None, lineage.plans[0], donor, cause)

    def _breed(self, parent: Generactivator, cause: int) -> None:
        """Genetic discovery. A genome is a cue and a means: the cue mutates, the means crosses."""
        draw, parameters, lineage = self._draw, self._parameters, parent.lineage
        if draw() >= parameters.fertility:
            return
        earliest = self._mind.timeline.now - parameters.recency
        free = [
            cue.name
            for time, cue in self.recent
            if time >= earliest
            and cue.name not in lineage.members
            and cue.about in (None, lineage.about)
        ]
        if not free:
            return
        plan = parent.plan
        if draw() < parameters.crossover:
            relatives = list(lineage.members.values())
            strengths = [self._mind.strength(relative) for relative in relatives]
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
        mind, declared, about = self._mind, lineage.motive, lineage.about
        assert isinstance(declared, FirstOrder)
        suffix = f":{about}" if about else ""
        child = lineage.members[cue] = Generactivator(
            f"{lineage.name}/{cue}{suffix}" if cue else f"{lineage.name}{suffix}",
            "generactivator",
            lineage,
            plan,
            (cue,) if cue else tuple(dict.fromkeys(declared.on)),
            self._valuation,
            innate=parent is None,
            cue=cue,
            capital=declared.capital if parent is None else 0.0,
        )
        birth = self.add(child, parent, cause, cue)
        structure = mind.attachments.structures.get(about)
        if parent is not None:
            self._graph.link(parent, child, "spawned", birth)
        elif structure is not None:
            self._graph.link(structure.belief, child, "informs", birth)
        self._employ(child, birth)
        mind.reactive.watch(child)

    def change_means(self, producer: Generactivator, cause: int) -> None:
        """It goes on to the next of its declared plans."""
        plans = producer.lineage.plans
        if len(plans) > 1 and producer.contest is None and producer.selected:
            producer.plan = plans[(plans.index(producer.plan) + 1) % len(plans)]
            self._employ(producer, cause)

    def _employ(self, user: Generactivator, cause: int) -> None:
        lineage, plan, about = user.lineage, user.plan.name, user.about
        # With one plan, a generactivator is its own means.
        if len(lineage.plans) > 1:
            if plan not in lineage.means:
                name = f"{lineage.name}.{plan}" + (f":{about}" if about else "")
                means = lineage.means[plan] = Substate(name, "means", about)
                found = self.add(means, None, cause)
                if (structure := self._mind.attachments.structures.get(about)) is not None:
                    self._graph.link(structure.belief, means, "informs", found)
            self._graph.link(user, lineage.means[plan], "uses", cause)
        user.aides = self._mind.attachments.aides(lineage, plan)
