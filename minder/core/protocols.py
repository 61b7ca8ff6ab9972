"""What a mind can do to its world, and what comes of it."""

from typing import NamedTuple, Protocol


class Outcome(NamedTuple):
    """What came of an attempt. A theory of value decides what the signal is worth.

    Args:
        succeeded: Whether the action did what it was for.
        signal: The name of what it brought, such as "food". A reinforcer may pay on it.
        magnitude: How much of that, where 1 is the usual amount.
        responded: Whether it came from the topic that the attempt was about.

    >>> import minder
    >>> meal = minder.Outcome(True, "food", magnitude=2.0)
    >>> meal.signal, minder.Outcome(False).signal
    ('food', None)
    """

    succeeded: bool
    signal: str | None = None
    magnitude: float = 1.0
    responded: bool | None = None
    """Whether it came from the topic that the attempt was about. Left out, a success did."""


class Effectors(Protocol):
    """What a mind can do to its world. `minder.World` says what each method means."""

    def begin(self, action: str, about: str | None, cause: int) -> object: ...

    def stop(self, action: str, about: str | None) -> None: ...

    def act(self, action: str, about: str | None, cause: int) -> object: ...

    def bring_about(self, action: str, about: str | None, cause: int) -> None: ...

    def is_figure(self, topic: str) -> object: ...

    def express(self, tone: str | None, cause: int) -> None: ...
