"""The contracts between a mind, its world and its theory of value."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from minder.core.ledger import Circulation
from minder.core.substate import Substate


class Cue:
    """Something that can be noticed. Generactivators watch its name or its family."""

    __slots__ = ("about", "associable", "name", "triggers")

    def __init__(
        self, name: str, about: str | None = None, family: str = "", associable: bool = False
    ) -> None:
        self.name = name
        self.about = about
        self.associable = associable
        self.triggers = (name, family) if family and family != name else (name,)


class Outcome(NamedTuple):
    """What came of an attempt. A theory of value decides what the signal is worth."""

    succeeded: bool
    signal: str | None = None
    magnitude: float = 1.0
    responded: bool = False
    """Whether it came from the figure that the attempt was about."""


class Senses(Protocol):
    """What a world can tell a mind. Each `cause` is the id of the world's own event."""

    def meet(self, figure: str, cause: int) -> None: ...

    def notice(self, cue: Cue, cause: int, importance: float | None = None) -> None: ...

    def believe(
        self, fact: str, about: str | None, holds: bool, cause: int, news: bool = False
    ) -> None:
        """`news` is a lasting change, which each substate about the figure has to take in."""

    def undergo(self, outcome: Outcome, about: str, cause: int) -> None:
        """An outcome that arrives by itself and not as the answer to an action."""

    def instruct(self, about: str, time: int, cause: int) -> None:
        """A request not to think about a figure for that long."""

    def sleep(self, asleep: bool, cause: int) -> None: ...


class World(Protocol):
    """Emits percepts, takes actions and says what they yield."""

    def start(self, senses: Senses) -> None: ...

    def act(self, action: str, about: str | None, cause: int) -> Outcome: ...


class Valuation(Protocol):
    """A theory of value. It need not have a currency."""

    circulation: Circulation | None
    """Totals of gain and loss, which meta-management reads as valency. None if it has none."""

    def endow(self, substate: Substate, parent: Substate | None, cause: int) -> None:
        """A substate has come to be."""

    def forget(self, substate: Substate, cause: int) -> None:
        """A substate has been deselected."""

    def strength(self, substate: Substate) -> float:
        """From 0 up to, but never reaching, 1. Selection reads nothing else."""

    def match(self, substate: Substate, cause: int) -> bool:
        """Claim pre-attentive matching against a cue."""

    def produce(self, substate: Substate, cause: int) -> float | None:
        """Claim the making of a motivator. Gives its insistence, or None if the claim fails."""

    def attend(self, producer: Substate, aides: Sequence[Substate], time: int, cause: int) -> None:
        """A motivator has had this much of management's time, with these substates helping."""

    def act(self, producer: Substate, cause: int) -> None:
        """An action has been carried out for its motivator."""

    def credit(
        self,
        outcome: Outcome,
        chain: Sequence[Substate],
        aides: Sequence[Substate],
        cause: int,
    ) -> None:
        """How a motivator fared. `chain` is its producer, then each supplier further back."""

    def balances(self) -> dict[str, int]:
        """The accounts, if it keeps any."""
