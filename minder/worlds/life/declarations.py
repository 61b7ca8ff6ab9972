"""The tables of a `life` scenario that describe the world."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from minder.core.cue_names import named_cue, spelling
from minder.core.repertoire import Action, Declaration, FirstOrder
from minder.core.topic_names import TopicName
from minder.spec.dates import Dated
from minder.spec.errors import KeyFault
from minder.spec.fields import (
    Hours,
    Moment,
    Name,
    OneOrMore,
    Rate,
    Share,
    Span,
    Spec,
    Weekdays,
    written,
)
from minder.spec.units import DAY
from minder.worlds.life.vocabulary import CONTACT, REMINDER
from minder.worlds.script import MOST_AMOUNT, ScriptEvent

CHANGEABLE = ("reward", "conflict", "contact", "responds")
"""The keys of a figure that a `change` in the script can set."""


class Day(Spec):
    """A day starts on waking, so time 0 is a morning."""

    awake: Span = written("16h")
    """How long the agent stays awake. With "24h" it never sleeps."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.awake > DAY:
            raise KeyFault(("awake",), "cannot be longer than 24h")
        return self


class Figure(Declaration):
    """Anyone or anything that can reward the agent. The attachment itself is learnt."""

    reward: Share = 1.0
    """The magnitude of what contact yields: 1 for a close partner, 0 for a stranger."""
    contact: Rate = written("3/d")
    """How often the figure turns up."""
    from_: Moment = written("0d", key="from")
    """When they meet."""
    visit: Span = written("1h")
    """How long the figure stays near each time."""
    responds: Share | None = None
    """The chance of an answer when sought from afar. Left out: 1 - exp(-2 * contacts a day)."""
    conflict: Share = 0.0
    """The share of contacts that yield "hurt" in place of their usual signal."""
    hurt: Annotated[float, Field(ge=0, le=10)] = 1.0
    """The magnitude of that hurt."""


class Recurring(Spec):
    rate: Rate
    """How often it comes, all within waking hours."""
    regular: bool = False
    """Evenly spaced, and not at random."""
    hours: Hours | None = None
    """The part of the day that it keeps to: counted from waking, or by the clock, as "09:00"."""
    weekdays: Weekdays | None = None
    """The days that it keeps to, such as "mon-fri" or ["sat", "sun"]. `rate` is for each."""
    from_: Moment = written("0d", key="from")
    """When it starts. If it is about a figure, a duration counts from their meeting."""
    until: Moment | None = None
    """When it stops for good, counted in the same way."""
    every: Span | None = None
    """With `lasts`, makes it seasonal: it starts again this often."""
    lasts: Span | None = None
    """How long it goes on each time."""

    @model_validator(mode="after")
    def _check_timing(self) -> Self:
        if self.until is not None and self.until <= self.from_:
            raise KeyFault(("until",), "must be later than `from`")
        if self.every is not None and (self.lasts is None or self.lasts > self.every):
            raise KeyFault(("every",), "needs a `lasts` that is no longer than it")
        return self

    def period(self, origin: int) -> tuple[int, int | None]:
        """`from` and `until` as times of the run. Durations count from `origin`."""

        def of_the_run(time: int) -> int:
            return int(time) if isinstance(time, Dated) else origin + time

        return of_the_run(self.from_), None if self.until is None else of_the_run(self.until)


class CueFamily(Recurring, Declaration):
    """Things that catch the eye. Discovery ties generactivators to them."""

    names: Annotated[list[Annotated[str, Field(max_length=80)]], Field(max_length=100_000)] = []
    """Its cues in words, the commonest first. "the kitchen" is spelt NAME.the-kitchen."""
    variants: Annotated[int, Field(ge=1, le=100_000)] | None = None
    """How many different cues there are: by default one for each name, or else one. They answer
    to NAME.1, NAME.2 and so on, and the first of them take the `names`."""
    skew: Annotated[float, Field(ge=0, le=10)] = 0.0
    """The Zipf exponent of their frequencies. At 0 all are equally common."""
    about: str | None = None
    """Any topic; or "topic", or "figure", for one family for each."""
    evokes: OneOrMore[str] = []
    """Families whose cues it presents, all equally often, in place of cues of its own."""
    when: OneOrMore[str] = []
    """Facts, each perhaps with "not", without which it does not come."""

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        taken: set[str] = set()
        for place, words in enumerate(self.names):
            spelt = spelling(words)
            if not any(map(str.isalpha, spelt)):
                raise KeyFault(("names", place), "needs a letter, since numbers stand for places")
            if spelt in taken:
                raise KeyFault(("names", place), f"is spelt {spelt!r}, as an earlier name is")
            taken.add(spelt)
        return self

    @property
    def size(self) -> int:
        return self.variants or len(self.names) or 1

    def cue(self, family: str, rank: int) -> str:
        """The name of one of its cues in a trace. Ranks count from 1."""
        if rank <= len(self.names):
            return named_cue(family, self.names[rank - 1])
        return f"{family}.{rank}" if self.size > 1 else family


class Concern(Recurring, FirstOrder):
    """A recurring need: a generactivator with a cue of its own, which has the same name."""


_HAPPENINGS = {"gain": ((), ("signal",)), "setback": ((), ()), "threat": (("due",), ("comes",))}
"""For each: the keys that it needs, and those that it may have besides."""


class Happening(Recurring, Declaration):
    """Good or bad luck that recurs. Each time it is like the script event of the same name."""

    event: Literal["gain", "setback", "threat"]
    """What."""
    about: Annotated[OneOrMore[TopicName], Field(min_length=1, max_length=500)]
    """Its topic, or several that are equally likely. It skips one that is unmet, away or gone."""
    amount: Annotated[float, Field(gt=0, le=MOST_AMOUNT)]
    """The median magnitude of a gain, or the median CUE that is lost or threatened."""
    spread: Annotated[float, Field(ge=0, le=5)] = 0.0
    """The standard deviation of the amount's logarithm, which is normal."""
    signal: str | None = None
    """The signal of a gain ("triumph" if left out)."""
    due: Span | None = None
    """How long after it is made a threat falls due."""
    comes: Share | None = None
    """The probability that it then comes true, unless it has been averted (0 if left out)."""
    when: OneOrMore[str] = []
    """Facts, each perhaps with "not", without which it does not happen."""

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        needed, optional = _HAPPENINGS[self.event]
        for key in ("signal", "due", "comes"):
            if key in needed and getattr(self, key) is None:
                raise KeyFault((key,), f"this key is required when event = {self.event!r}")
            if key not in (*needed, *optional) and getattr(self, key) is not None:
                raise KeyFault((key,), f"has no meaning for a {self.event}")
        return self


class LifeAction(Action):
    """Something that the agent can do, and what the world makes of it."""

    succeeds: Share = 1.0
    """The probability that it works, if its figure can be reached."""
    reaches: Literal["near", "afar"] | None = None
    """Whether it needs the figure to be near, or only to respond."""
    yields: Name | None = None
    """The signal that its success gives."""
    magnitude: Annotated[float, Field(ge=0, le=10)] = 1.0
    """The size of that signal. If it reaches a figure, this is multiplied by their `reward`."""
    backfires: Share = 0.0
    """The share of its successes that yield "hurt" in place of that signal."""
    hurt: Annotated[float, Field(ge=0, le=10)] = 1.0
    """The magnitude of that hurt."""


class LifeEvent(ScriptEvent):
    """Something that happens at a set time."""

    KEYS = ScriptEvent.KEYS | {
        "loss": (("who",), ()),
        "absence": (("who",), ("lasts",)),
        "return": (("who",), ()),
        "warning": (("who",), ("mind",)),
        "change": (("who",), (*CHANGEABLE, "mind")),
        "gain": (("who", "amount"), ("signal", "mind")),
        "cue": ((), ("cue", "who", "importance", "mind")),
        "task": (("lasts",), ("importance", "mind")),
    }

    event: Literal[  # type: ignore[assignment]
        "loss", "absence", "return", "warning", "change", "gain", "cue", "task", "suppress", "fact",
        "setback", "threat", "contact", "meeting",
    ]  # fmt: skip
    """What. "contact" and "meeting" are short for the cue "contact"."""
    importance: Share | None = None
    """Of a task (0.9 if left out), or of the motivators that a cue wakes."""
    cue: str | None = None
    """The cue to present ("reminder" if left out). With "contact", `who` pays a visit."""
    signal: str | None = None
    """The signal of a gain ("triumph" if left out)."""
    reward: Share | None = None
    """The figure's `reward` from a change on."""
    conflict: Share | None = None
    """Their `conflict`, likewise."""
    contact: Rate | None = None
    """Their `contact`, likewise."""
    responds: Share | None = None
    """Their `responds`, likewise."""

    @model_validator(mode="before")
    @classmethod
    def _meeting_as_cue(cls, table: Any) -> Any:
        if not isinstance(table, dict) or table.get("event") not in (CONTACT, "meeting"):
            return table
        for key in ("cue", "lasts"):
            if key in table:
                raise KeyFault((key,), "has no meaning for a meeting, which is a figure's `visit`")
        return {"label": table["event"]} | table | {"event": "cue", "cue": CONTACT}

    @model_validator(mode="after")
    def _check_change(self) -> Self:
        if self.event == "change" and not self.changes:
            raise ValueError("a change needs a `reward`, `conflict`, `contact` or `responds`")
        return self

    @property
    def changes(self) -> dict[str, float]:
        """What it sets of its figure."""
        return {key: value for key in CHANGEABLE if (value := getattr(self, key)) is not None}

    @property
    def presented(self) -> str:
        """The name of its cue."""
        return self.cue or REMINDER
