"""The tables of an architecture that shape the mind."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, SerializeAsAny

from minder.mind.parts.filter import FilterParameters, Gain
from minder.mind.parts.kinds import FILTERS, MEMORIES, PLANNERS, SCHEDULERS, STRATEGIES
from minder.mind.parts.memory import MemoryParameters
from minder.mind.parts.planner import PlannerParameters
from minder.mind.parts.scheduler import SchedulerParameters
from minder.mind.parts.strategy import StrategyParameters
from minder.spec.fields import Amount, Duration, Share, Span, Spec, written

Count = Annotated[int, Field(ge=1, le=1_000_000)]
AnyFilter = Annotated[SerializeAsAny[FilterParameters], BeforeValidator(FILTERS.validate)]
AnyScheduler = Annotated[SerializeAsAny[SchedulerParameters], BeforeValidator(SCHEDULERS.validate)]
AnyPlanner = Annotated[SerializeAsAny[PlannerParameters], BeforeValidator(PLANNERS.validate)]
AnyMemory = Annotated[SerializeAsAny[MemoryParameters], BeforeValidator(MEMORIES.validate)]
AnyStrategy = Annotated[SerializeAsAny[StrategyParameters], BeforeValidator(STRATEGIES.validate)]


def _listed(given: Any) -> Any:
    return [given] if isinstance(given, str | type) else given


class ReactiveParameters(Spec):
    """The reactive layer."""

    alarms: bool = True
    """Whether alarms act."""
    noise: Share = 0.08
    """The most by which a guess at insistence errs, either way."""
    persistence: Share = 0.9
    """An unsatisfied motivator is produced again with this probability times its insistence."""
    recurrence: Span = written("30min")
    """The mean wait before that."""
    carry_over: Share = 1.0
    """The share of the urgency gained in waiting that a motivator still has when it returns."""
    deprivation: Gain = 1.0
    """What a `bodily` need that ran out of time adds to the insistence and importance of the next.
    Each further miss doubles what has built up, and adds this again."""
    wishing: Share = 0.5
    """A loss in mind is wished otherwise with this probability, to the power of 1 / vividness."""
    habits: bool = True
    """Whether a well-practised substate sinks into an automatic reaction."""
    practice: Count = 40
    """The practice at which it sinks. A success adds one, and it rises again at half of this."""
    setback: Count = 4
    """The practice that a failure takes away."""
    lead: Annotated[float, Field(ge=0.001, le=10)] = 0.1
    """With no management, how much more insistent a motivator must be to take over the body."""


class DeliberativeParameters(Spec):
    """Management."""

    enabled: bool = True
    """If false, the most insistent motivator drives the body, and there is no meta-management."""
    unlimited: bool = False
    """A control: it holds any number, thinks in no time, and follows all its plans at once."""
    capacity: Annotated[int, Field(ge=1, le=1000)] = 3
    """Motivators held at once. One place is kept free of commitments, for deciding."""
    preemption: bool = True
    """Whether a surfacing motivator interrupts the step under way."""
    interrupt: Gain = 0.0
    """The insistence that it needs to do so."""
    order: AnyScheduler = written("bids")
    """The scheduler, which says which commitment comes first."""
    planner: AnyPlanner = written("search")
    """The planner, which says how a motivator becomes action."""
    decide: Span = written("1min")
    """The time to assess a motivator and adopt, reject or postpone it."""
    schedule: Duration = written("20s")
    """The time to choose among several commitments."""
    expand: Duration = written("30s")
    """The time to expand a motivator into its plan."""
    imagine: Span = written("2s")
    """The time for each step that a planner imagines."""
    switch: Duration = written("30s")
    """The time lost to each pre-emption."""
    worth: Share = 0.15
    """The importance below which a motivator is rejected."""


class MetaParameters(Spec):
    """Meta-management."""

    enabled: bool = True
    """If false, the threshold never moves, and the rest of this table has no effect."""
    review: Span = written("1h")
    """The time between its reviews of a busy mind."""
    monitoring: bool = True
    """Whether it reads the circulation of value as valence."""
    valency_memory: Span = written("6h")
    """The time over which valence averages the circulation."""
    indifference: Amount = 4.0
    """A valence within this many CUE a day of zero counts as neither pleasant nor painful."""
    load_memory: Span = written("2h")
    """The time over which load is averaged."""
    overload: Annotated[float, Field(gt=0, le=100)] = 1.2
    """Overload is this many distinct topics wanting attention, for each place in management."""
    important: Share = 0.8
    """The declared importance from which a commitment is an important task."""
    perturbance: Annotated[float, Field(gt=1, le=1000)] = 4.0
    """Perturbance is this many recent returns of one topic against management's will."""
    futility: bool = True
    """Whether any thought of a topic that is suppressed, or whose last thought came to nothing, is
    such a return. If false, only a rejected motivator that comes back is."""
    perturbance_memory: Span = written("3h")
    """The time over which a return is forgotten."""
    strategies: Annotated[list[AnyStrategy], BeforeValidator(_listed), Field(max_length=100)] = (
        written(["suppress", "norms", "hurry"])
    )
    """What it can do about the states that it detects, in the order in which they are tried."""
    learning_rate: Share = 0.1
    """How far each trial moves what it expects of a strategy. At 0 it keeps to the order given."""
    backlog: Count = 5
    """A backlog is this many motivators held or postponed."""
    dithering: Span = written("30min")
    """So is this much time spent on deciding, with a commitment in hand and no action completed."""
    patience: Span = written("90min")
    """How long each strategy against perturbance is given, suppression included."""
    suppression: bool = True
    """Whether it raises the threshold against a perturbance that is not pleasant."""
    leak: Gain = 2.5
    """The `filter.suppression_gain` that it takes to catch every thought. A lesser gain catches a
    share in proportion, and the rest slip by. At 0 none does."""
    effort: Duration = written("20s")
    """Management's time for each thought that is caught. At 0 suppression needs no place there, so
    no load can take it away."""
    resolve: Share = 0.65
    """The declared importance above which one commitment takes the place of that effort."""
    watch: Share = 0.45
    """The probability that the watch for a thought brings it straight back, where the effort has
    lost its place or has ended."""
    watch_lingers: Span = written("30min")
    """The time in which the watch falls to 1/e once suppression has ended."""
    restlessness: Duration = written("15min")
    """A perturbed mind lies awake for this long, times the square root of its recent returns."""
    avoidance: Gain = 0.07
    """Work on painful news is put off with probability 1 - exp(-avoidance * pain in CUE a day)."""
    second_order: bool = True
    """Whether norms produce motivators about the mind's own states."""
    last_resort: bool = True
    """Whether it turns to the plan of last resort."""


class SelectionParameters(Spec):
    """The selective cycle. `value.discovery` switches breeding on and off."""

    credit: Literal["earned", "random"] = "earned"
    """With "random", a control, each outcome is credited to some other substate."""
    bond: Share = 0.4
    """The strength at which a rewarded substate seeds an attachment structure."""
    spread: Share = 0.7
    """The strength at which a rewarded substate may breed."""
    fertility: Share = 0.3
    """The probability that it then does."""
    recency: Span = written("2h")
    """How lately a cue must have come for an offspring to be tied to it."""
    crossover: Share = 0.5
    """The probability that an offspring takes its means from a strong relative."""
    mutation: Share = 0.15
    """The probability that it tries a means at random."""
    deselection: Share = 0.1
    """The strength below which a learnt generactivator is dropped."""
    plans: Count = 8
    """How many found plans a motive keeps. Beyond that, the weakest is dropped."""
    temperature: Annotated[float, Field(ge=0.001, le=100)] = 0.1
    """In a contest, a rival that is weaker by this much is chosen e times less often."""


class AttachmentParameters(Spec):
    """The parts of an attachment structure besides its generactivators and means."""

    models: bool = True
    """Whether a predictive model of the figure grows."""
    dwell: Duration = written("3min")
    """The management time that the model adds to deciding, times the producer's strength."""
    overdue: Annotated[float, Field(ge=1, le=1000)] = 3.0
    """The model is surprised when no contact comes in this many of its expected gaps."""
    learning_rate: Share = 0.05
    """How far each contact moves the expected gap."""
    evaluators: bool = True
    """Whether a biased evaluator grows."""
    bias: Share = 0.3
    """What an evaluator of full strength adds to importance."""
    precedence: bool = True
    """Whether motivators about a figure are decided first, as far as its evaluator is strong."""
    learnt_reinforcers: bool = True
    """Whether a response from the figure comes to be rewarding in itself."""
    forgets: Span = written("10d")
    """An undeclared topic is dropped this long after its last mention, if nothing grew on it."""


class ConditioningParameters(Spec):
    """How a cue that foretells a reward becomes a learnt reinforcer."""

    enabled: bool = True
    """Whether any does. A figure's response is under `attachment.learnt_reinforcers`."""
    window: Span = written("15min")
    """How soon after the cue the reward must come."""
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 0.05
    """How far each coming of the cue moves what is expected after it."""
    reliability: Annotated[float, Field(gt=0, le=1)] = 0.4
    """By how much the cue must raise the chance of the reward. It stops at a quarter of this."""


class RevisionParameters(Spec):
    """How news spreads through an attachment structure."""

    instant: bool = False
    """If true, every substate takes in news at once and at no cost in attention."""
    takes: Duration = written("4min")
    """The management time for one attempt at revision."""
    resistance: Annotated[float, Field(ge=0, le=1e6)] = 75.0
    """A substate takes in news after 1 + resistance * strength attempts."""
    preparation: Share = 0.8
    """The share of the attempts spent on a warning that count towards the news itself."""
    hearing: Share = 0.2
    """How much of a shock it is to hear bad news, against first meeting the facts for oneself."""
    slip: Share = 0.05
    """The probability that management goes along with an outdated assumption."""


class ThreatParameters(Spec):
    """How harm is expected, dreaded and unlearnt."""

    anticipation: bool = True
    """Whether anything is set aside against a threat. If not, there is no dread and no relief."""
    credence: Share = 0.5
    """How likely a threat is taken to be, before any experience of its topic."""
    horizon: Annotated[float, Field(ge=0.001, le=1000)] = 0.1
    """Half of the expected loss is set aside when this share of the notice is left."""
    half_salience: Annotated[Amount, Field(ge=0.001)] = 3.0
    """The provision at which the cue that a threat looms has a salience of one half."""
    learning_rate: Share = 0.1
    """How far credence moves when a threat comes true, or is seen not to."""
    context: bool = True
    """Whether what is learnt of safety holds only among the cues where it was learnt."""
    reinforcement: bool = True
    """Whether relief is credited to the substate whose action averted the threat."""
    evocation: bool = True
    """Whether a cue that avoidance has spread to brings the threat to mind by itself."""


class ModeParameters(Spec):
    """Oatley and Johnson-Laird's control signals."""

    enabled: bool = False
    """Whether a juncture in a plan puts the whole mind in a mode."""
    lasts: Span = written("20min")
    """How long a mode holds if no other signal comes."""


class MindParameters(Spec):
    reactive: ReactiveParameters = Field(default_factory=ReactiveParameters)
    filter: AnyFilter = written("topics")
    deliberative: DeliberativeParameters = Field(default_factory=DeliberativeParameters)
    meta: MetaParameters = Field(default_factory=MetaParameters)
    modes: ModeParameters = Field(default_factory=ModeParameters)
    selection: SelectionParameters = Field(default_factory=SelectionParameters)
    attachment: AttachmentParameters = Field(default_factory=AttachmentParameters)
    conditioning: ConditioningParameters = Field(default_factory=ConditioningParameters)
    revision: RevisionParameters = Field(default_factory=RevisionParameters)
    threat: ThreatParameters = Field(default_factory=ThreatParameters)
    memory: AnyMemory = written("activation")

    def in_effect(self) -> "MindParameters":
        """Without management there is nothing to watch, and the filter decides who drives."""
        if self.deliberative.enabled:
            return self
        meta = self.meta.model_copy(update={"enabled": False})
        filter = self.filter.model_copy(update={"enabled": True})
        return self.model_copy(update={"meta": meta, "filter": filter})
