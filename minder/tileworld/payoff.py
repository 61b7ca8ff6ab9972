"""A scheduler that decides at run time whether second thoughts are worth their time."""

from typing import Annotated, Any

from pydantic import Field

import minder


class PayoffParameters(minder.Scheduler.Parameters):  # type: ignore[misc, valid-type]
    """By importance. An action is broken off only if that is expected to save time."""

    memory: Annotated[int, Field(ge=2, le=1_000_000)] = 50
    """About how many chances to reconsider it remembers, whether or not it took them."""


class ByPayoff(minder.Scheduler):
    """By importance, and it breaks off an action only if that is expected to save time.

    An interruption costs the time until the newcomer has been dealt with. It has paid if the
    commitment is then given up, which saves the rest of its action, but takes as much thought again
    for whatever comes in its place. It measures the cost, and how often it pays, as it goes.
    """

    Parameters = PayoffParameters

    def start(self) -> None:
        self.tried = self.paid = self.cost = 0.0
        """Recent interruptions, those that paid, and what the latest took."""
        self._newcomer: int | None = None
        self._interrupted: int | None = None
        self._since = 0

    def priority(self, motivator: Any, now: int) -> float:
        return float(motivator.importance or 0.0)

    def preempts(self, newcomer: Any, current: Any, step: str, now: int) -> bool:
        if step != "act" or current is None:
            return False
        # Evidence fades even when it declines, so that a run of bad luck is not final.
        kept = 1 - 1 / self.parameters.memory
        self.tried, self.paid = self.tried * kept, self.paid * kept
        chance = (self.paid + 1) / (self.tried + 2)
        if chance * current.takes <= (1 + chance) * self.cost:
            return False
        self.tried += 1
        self._newcomer, self._interrupted, self._since = newcomer.id, current.id, now
        return True

    def respond(self, juncture: Any, now: int) -> None:
        motivator = juncture.motivator
        if motivator is None or juncture.name not in ("success", "failure", "unmet"):
            return
        if motivator.id == self._newcomer:
            self._newcomer, self.cost = None, now - self._since
        elif motivator.id == self._interrupted:
            self._interrupted = None
            self.paid += juncture.name == "unmet"

    def save(self) -> dict[str, Any]:
        return {"tried": self.tried, "paid": self.paid, "cost": self.cost}

    def load(self, saved: dict[str, Any]) -> None:
        tried, paid, cost = (saved.get(key) for key in ("tried", "paid", "cost"))
        if not all(isinstance(value, int | float) and value >= 0 for value in (tried, paid, cost)):
            raise ValueError("tried, paid and cost must be numbers, and not negative")
        self.tried, self.paid, self.cost = saved["tried"], saved["paid"], saved["cost"]
