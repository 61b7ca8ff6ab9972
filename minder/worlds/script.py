"""What the events of a script have in common, in any world."""

from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from minder.core.topic_names import TopicName
from minder.spec.errors import KeyFault, unknown
from minder.spec.fields import Duration, Moment, Name, Share, Span, Spec, Text, written

MOST_AMOUNT = 100_000
MOST_EVENTS = 100_000

Keys = dict[str, tuple[tuple[str, ...], tuple[str, ...]]]


class ScriptEvent(Spec):
    """Something that happens at a set time."""

    KEYS: ClassVar[Keys] = {
        "cue": (("cue",), ("who", "importance", "mind")),
        "fact": (("fact",), ("who", "holds", "lasts", "mind")),
        "suppress": (("who", "lasts"), ("mind",)),
        "gain": (("who", "amount", "signal"), ("mind",)),
        "setback": (("who", "amount"), ("mind",)),
        "threat": (("who", "due", "amount"), ("comes", "mind")),
    }
    """For each event: the keys that it needs, and those that it may have besides."""

    at: Moment
    """When."""
    event: Literal["cue", "fact", "suppress", "gain", "setback", "threat"]
    """What."""
    label: Text = ""
    """A name for it in the trace."""
    who: TopicName | None = None
    """The figure, or other topic, that it concerns. It may be written `about`."""
    mind: str | None = None
    """The one mind that it happens to. Left out, it happens to all that it can."""
    lasts: Span | None = None
    """How long it lasts, or how long a fact stays as set."""
    importance: Share | None = None
    """Of the motivators that it wakes."""
    cue: str | None = None
    """The cue to present."""
    fact: Name | None = None
    """The fact to set."""
    holds: bool | None = None
    """What to set it to (true if left out)."""
    amount: Annotated[float, Field(ge=0, le=MOST_AMOUNT)] | None = None
    """The magnitude of a gain, or the CUE that a setback takes or a threat would take."""
    due: Span | None = None
    """How long after it is made a threat falls due."""
    comes: bool | None = None
    """Whether it then comes true, unless it has been averted (false if left out)."""
    signal: str | None = None
    """The signal of a gain."""
    times: Annotated[int, Field(ge=1, le=100_000)] = 1
    """How many times it happens."""
    every: Duration = written("0d")
    """The time from one of those to the next."""
    enabled: bool = True
    """Set to false to leave it out, as one level of a factor might."""

    @model_validator(mode="before")
    @classmethod
    def _either_word(cls, table: Any) -> Any:
        if not isinstance(table, dict) or "about" not in table:
            return table
        if "who" in table:
            raise KeyFault(("about",), "is another word for `who`; give one of them")
        return {"who" if key == "about" else key: value for key, value in table.items()}

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.require_keys("event", *self.KEYS[self.event])
        if (self.times > 1) != (self.every > 0):
            raise ValueError("to repeat, it needs both `every` and `times` of 2 or more")
        return self

    @property
    def size(self) -> float | None:
        """The value of its row in the trace."""
        return self.importance if self.amount is None else self.amount

    def moments(self) -> range:
        if not self.enabled:
            return range(0)
        return range(self.at, self.at + (self.times * self.every or 1), self.every or 1)


Occurrences = list[tuple[int, ScriptEvent]]

PAST_THE_END = "the run is over by then"


class Miss(NamedTuple):
    """A time at which a script event is due, and cannot happen."""

    entry: int
    """The event's place in the script."""
    time: int
    cause: str


def no_such_event(name: str, script: Occurrences) -> str:
    """The complaint for a name that is the label or the kind of none of these."""
    names = {each for _, event in script for each in (event.label, event.event) if each}
    return unknown("script event", name, names)
