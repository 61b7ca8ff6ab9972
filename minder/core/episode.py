"""Something that happened to a mind, as its memory is given it."""

from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

from pydantic import ConfigDict, Field, TypeAdapter

from minder.core.events import NO_EVENT


@dataclass(frozen=True, eq=False)
class Episode:
    """Something that happened and was felt strongly. Each is equal only to itself.

    Attributes:
        what: Its name: a fact such as "robin.gone", or a signal, as in "the hurt".
        about: Its topic, if it had one.
        time: When, in milliseconds. It is below zero if it was before the run began.
        tone: How it felt, in CUE: below zero for a loss.
        cues: Those that had been noticed just before.
        action: The action that it came of, if the mind brought it on itself.
        before: The facts about its topic that it changed, as they were until then.
        event: The id of its `memorise` event, or -1 if that was in an earlier run.

    >>> import minder
    >>> fall = minder.Episode("hurt", "stairs", time=1000, tone=-5.0)
    >>> minder.Episode.load(fall.save(now=4000)).time
    -3000
    """

    __pydantic_config__ = ConfigDict(extra="forbid", allow_inf_nan=False)

    what: str
    about: str | None
    time: Annotated[int, Field(gt=-(10**15), lt=10**15)]
    tone: float
    cues: tuple[str, ...] = ()
    action: str | None = None
    before: dict[str, bool] = field(default_factory=dict)
    event: int = NO_EVENT

    def save(self, now: int) -> dict[str, Any]:
        """As values that JSON can hold, for a run that will start at this moment."""
        saved = asdict(self) | {"time": self.time - now, "cues": list(self.cues)}
        del saved["event"]
        return saved

    @classmethod
    def load(cls, saved: dict[str, Any]) -> "Episode":
        """From what `save` gave. Raises ValueError if it makes no sense."""
        return TypeAdapter(cls).validate_python(saved)
