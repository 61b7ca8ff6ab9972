"""Motivators, and the generactivators that produce them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final, Literal

from mypy_extensions import trait

from minder.core.conditions import TOPIC, Condition
from minder.core.episode import Episode
from minder.core.events import NO_EVENT
from minder.core.protocols import Outcome
from minder.core.repertoire import LOOMS, RECALLED, SELF, FirstOrder, Motive
from minder.core.substate import Role, Substate
from minder.core.valuation import Valuation
from minder.mind.awaited import Awaited
from minder.mind.beliefs import NO_ASSUMPTIONS, Beliefs
from minder.mind.plans import Step, TeleoReactivePlan

# "automatic" bypasses the filter and management, and "ended" is any way of being over.
LifeStage = Literal["waiting", "surfaced", "adopted", "postponed", "automatic", "ended"]
WISH: Final = "wish-otherwise"


@dataclass(slots=True, eq=False)
class Lineage:
    """A declared motive, with every generactivator that stems from it for one topic."""

    name: str
    motive: Motive
    origin: str
    """One of everyday, concern, generactivator and norm."""
    about: str | None
    plans: tuple[TeleoReactivePlan, ...]
    when: tuple[Condition, ...] = ()
    spreads: bool = False
    sated_until: int = 0
    members: "dict[str | None, Generactivator]" = field(default_factory=dict)
    """By the cue that each was tied to. The declared one is under None."""
    means: dict[str, Substate] = field(default_factory=dict)
    found: list[TeleoReactivePlan] = field(default_factory=list)
    """The plans that a planner has found for it, and that it still keeps."""
    deprivation: dict[str | None, float] = field(default_factory=dict)
    """By topic, what a bodily need has built up by running out of time unmet."""
    devised: int = 0
    """How many have ever been found."""
    satiates: int = field(init=False)
    fearful: bool = field(init=False)
    """Whether it answers to threats, so that its motivators have no point without one."""
    guard: str | None = field(init=False)
    """Its topic, if nothing but a change in that can break its conditions."""

    def __post_init__(self) -> None:
        self.guard = self.about if all(c.about == TOPIC for c in self.when) else None
        self.fearful = isinstance(self.motive, FirstOrder) and LOOMS in self.motive.on
        self.redeclare(self.motive)

    def redeclare(self, motive: Motive) -> None:
        self.motive = motive
        self.satiates = motive.satiates if isinstance(motive, FirstOrder) else 0
        for member in self.members.values():
            member.follow(motive)

    def ready(self, now: int, beliefs: Beliefs, assumes: dict[str, bool]) -> bool:
        """Whether it is neither sated nor held back by its conditions."""
        if now < self.sated_until:
            return False
        return not self.when or beliefs.hold(self.when, self.about, assumes)


@trait
class Rivalry:
    """Chooses among the rival means of a contest."""

    def choose(
        self,
        first: "Generactivator",
        about: str | None,
        suppliers: tuple[Substate, ...],
        cause: int,
    ) -> "Generactivator | None":
        raise NotImplementedError

    def hear(self, outcome: Outcome) -> None:
        raise NotImplementedError


class Generactivator(Substate):
    __slots__ = (
        "aides", "attitude", "bodily", "contest", "cue", "expires", "importance", "lineage",
        "motivators", "plan", "practice", "recollects", "triggers", "urgency", "valuation",
    )  # fmt: skip

    def __init__(
        self,
        name: str,
        role: Role,
        lineage: Lineage,
        plan: TeleoReactivePlan,
        triggers: tuple[str, ...],
        valuation: Valuation,
        innate: bool,
        cue: str | None = None,
        capital: float = 0.0,
    ) -> None:
        super().__init__(name, role, lineage.about, innate, capital=capital)
        self.lineage = lineage
        self.motive = lineage.name
        self.contest: Rivalry | None = None
        self.plan = plan
        self.triggers = triggers
        self.recollects = RECALLED in triggers
        """Whether its motivators are about an episode that has come to mind."""
        self.valuation = valuation
        self.cue = cue
        self.follow(lineage.motive)
        self.aides: tuple[Substate, ...] = ()
        """Its means, and the evaluator and learnt reinforcer of its topic."""
        self.motivators: dict[str | None, Motivator] = {}
        """It has one at a time on each topic. A further cue re-rates that one."""
        self.practice = 0

    def follow(self, motive: Motive) -> None:
        # Copied out because plain attributes are read faster than a model's.
        self.attitude = motive.attitude
        self.insistence = motive.insistence
        self.importance = motive.importance
        self.urgency = motive.urgency
        self.expires = motive.expires
        self.bodily = isinstance(motive, FirstOrder) and motive.bodily

    def deprivation(self, about: str | None) -> float:
        """What was learnt from a need is a cue's call, and not the body's."""
        unmet = self.lineage.deprivation
        return unmet.get(about, 0.0) if unmet and self.innate else 0.0

    def plans(self) -> list[TeleoReactivePlan]:
        """Its own first. A rival in a contest has no other."""
        others = [*self.lineage.plans, *self.lineage.found] if self.contest is None else []
        return [self.plan, *(plan for plan in others if plan is not self.plan)]


class Motivator:
    """A disposition to bring something about, such as to eat or to be with someone.

    Its insistence is its power to get attention, its importance decides whether it is adopted,
    and its urgency how soon it matters. The layers pass it from hand to hand, and whichever holds
    it keeps its record.
    """

    def __init__(
        self,
        id: int,
        producer: Generactivator,
        about: str | None,
        insistence: float,
        merit: float,
        now: int,
        suppliers: tuple[Substate, ...],
        returning: bool,
        wish: bool,
        pressure: float,
        salience: float,
    ) -> None:
        self.id = id
        self.latest = id
        """Its last event, which is the cause of its next."""
        self.producer = producer
        self.name = producer.name
        self.about = about
        self.topic = about or producer.lineage.name
        self.plan = producer.plan
        self.state: LifeStage = "waiting"
        self.insistence = insistence
        self.surfaced_at = insistence
        """Its insistence when it passed the filter."""
        self.urgency = producer.urgency
        self.merit = merit
        """What an unbiased assessment would find."""
        self.importance: float | None = None
        """Unknown until management has spent the time to assess it."""
        self.assessed = True
        """False if it was decided on in a hurry, so that insistence stands for importance."""
        self.born = self.rated = now
        self.deadline = None if producer.expires is None else now + producer.expires
        self.suppliers = suppliers
        self.returning = returning
        """Whether it comes back after a rejection."""
        self.wish = wish
        """Whether it wants the past to be otherwise."""
        self.episode: Episode | None = None
        """What it remembers, or wishes otherwise."""
        self.regret = 0.0
        self.pressure = pressure
        """How much of its insistence has come from waiting, its forerunners' included."""
        self.salience = salience
        self.assumes: dict[str, bool] = NO_ASSUMPTIONS
        self.expanded = self.begun = False
        self.aside = False
        """Whether it runs as a habit, beside whatever has charge of the body."""
        self.progress = self.failures = 0
        """How many actions of its plan have succeeded, and how many of any have failed."""
        self.step: Step | None = None
        self.last_action: str | None = None
        self.length = self.remaining = 0
        """The whole time of the action in `step`, and what is left of it."""
        self.action_ends: int | None = None
        """When that action will end, while it is under way."""
        self.awaited: Awaited | None = None
        """What it waits for instead, if only the world can say when."""
        self.abandoned: Awaited | None = None
        """What it was waiting for, when the action in `step` was broken off."""
        self.attended = 0
        self.bought = 0
        """Management's time that it has paid for, since it last surfaced."""
        self.search: Iterator[object] | None = None
        """The planner's thinking about it, while that goes on."""
        self.imagined = ""
        """The step of that which is under way."""
        self.other_aides: tuple[Substate, ...] | None = None
        self.at_filter = False
        self.ticket = NO_EVENT
        """Its place in the queue there."""
        self.handicap = 0.0
        """How far above the mind's threshold the filter last set its own."""
        self.slip: str | None = None
        """How it, or the thought that it is a return of, got past suppression."""
        self.caught = False
        """Whether the effort of suppression has been spent on it."""
        self.primed = False
        """Whether it has ended, and the watch for it is to bring it back."""
        self.view: object = None

    @property
    def aides(self) -> tuple[Substate, ...]:
        """Its producer's, unless it has been given another plan."""
        if self.other_aides is None:
            return self.producer.aides
        return tuple(aide for aide in self.other_aides if aide.selected)

    @property
    def subject_matter(self) -> str | None:
        """The topic that its actions are done for."""
        return None if self.about == SELF else self.about

    def take_up(self, plan: TeleoReactivePlan) -> None:
        # A series that is given again is gone on with, so that postponement undoes nothing.
        if plan.name != self.plan.name:
            self.plan, self.progress = plan, 0

    def next_rule(self, beliefs: Beliefs) -> Step | None:
        return self.plan.step(beliefs, self.about, self.assumes, self.progress)

    def _left_of(self, step: Step, now: int) -> int:
        if step is not self.step:
            return step.takes
        return self.remaining if self.action_ends is None else self.action_ends - now

    def time_left(self, beliefs: Beliefs, now: int) -> int:
        if (step := self.next_rule(beliefs)) is None:
            return 0
        return self._left_of(step, now) + self.plan.time_after(step)

    def least_time_left(self, beliefs: Beliefs, now: int, declared: bool) -> int:
        """What it cannot do without. Nothing is sure unless actions take as long as `declared`."""
        step, plan = self.next_rule(beliefs), self.plan
        # A goal that the action does not bring about may come about by itself at any time.
        if (
            step is None
            or not declared
            or (plan.done and not (step.finishes or step.changes_facts))
        ):
            return 0
        time = self._left_of(step, now)
        if plan.found or plan.serial:
            return time + plan.time_after(step)
        endings = [each.takes for each in plan.steps if each.finishes]
        return time if step.finishes or plan.done or not endings else time + min(endings)
