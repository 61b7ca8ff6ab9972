"""What the learners that trade have in common: accounts, and reward turned into money."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from minder.core.learner import Learner, LearnerParameters
from minder.core.ledger import CAPITAL, PENALTY, PROCESSING, REWARD, UNIT, Accounts, units
from minder.learners.saved import LARGEST_REWARD, real

_MOST_REWARD = 10_000.0
"""In CUE. With no limit, balances could outgrow the 64 bits that a trace has for them."""
_MOST_LOADED = 1e12


def divide(amount: int, weights: Sequence[int]) -> list[int]:
    """Whole parts in proportion to the weights, which add up to the amount exactly."""
    parts, left = [], sum(weights)
    for weight in weights:
        parts.append(weight and amount * weight // left)
        amount, left = amount - parts[-1], left - weight
    return parts


class EconomicLearnerParameters(LearnerParameters):
    reward_scale: Annotated[float, Field(ge=1e-6)] | None = None
    """The reward that is worth one CUE. If left out, the largest yet, of either sign."""


class Economy(Learner):
    """A subclass says who trades, and gives its `rules`, from which `restore` can rebuild them."""

    keeps_accounts = True
    parameters: EconomicLearnerParameters
    about: str | None = None
    """The figure that its transfers concern, when it serves as a mind's theory of value."""

    def start(self) -> None:
        self.ledger = Accounts(self.problem.recorder)
        self.wealth = self.ledger.balances
        self.opened = self.earned = 0
        self.largest_reward = 0.0

    def balances(self) -> dict[str, int]:
        return dict(self.wealth)

    def report(self) -> dict[str, float]:
        wealth = self.wealth
        held = sum(amount for account, amount in wealth.items() if not account.startswith("@"))
        spent = wealth[PROCESSING] + wealth[PENALTY]
        # Reward is counted where the task gives it, and not from the books that are being audited.
        made = held + spent + wealth[CAPITAL] - self.earned
        totals = {"held": held, "earned": self.earned, "spent": spent, "made": made}
        return {f"money_{name}": amount / UNIT for name, amount in totals.items()}

    def save(self) -> dict[str, Any]:
        return {"rules": self.rules(), "largest_reward": self.largest_reward}

    def load(self, saved: dict[str, Any]) -> None:
        self.largest_reward = real(saved, "largest_reward")
        for account in [each for each in self.wealth if not each.startswith("@")]:
            # The first capital was never used, so it goes back and does not count as spent.
            self.ledger.spend(
                account, CAPITAL, self.wealth[account], self.about, "reloading", self.cause
            )
        self.restore(saved)
        if -self.wealth[CAPITAL] > units(_MOST_LOADED):
            raise ValueError(f"its accounts hold more than {_MOST_LOADED:g} CUE in all")

    def restore(self, saved: dict[str, Any]) -> None:
        """Every account is empty by now."""
        raise NotImplementedError

    def draws(self, count: int) -> list[float]:
        draw = self.draw
        return [draw() for _ in range(count)]

    def any_action(self) -> int:
        return int(self.draw() * self.problem.actions)

    def open(self, role: str) -> str:
        account = f"{self.problem.name}/{role}-{self.opened}"
        self.opened += 1
        self.ledger.open(account)
        return account

    def close(self, account: str, heir: str | None) -> None:
        if heir is not None:
            self.pay(account, heir, self.wealth[account], "estate")
        self.ledger.close(account, self.about, self.cause)

    def endow(self, account: str, amount: int) -> None:
        self.ledger.receive(CAPITAL, account, amount, self.about, "capital", self.cause)

    def pay(self, payer: str, payee: str, amount: int, purpose: str) -> None:
        self.ledger.exchange(payer, payee, amount, self.about, purpose, self.cause)

    def consume(self, account: str, amount: int, purpose: str) -> None:
        self.ledger.spend(account, PROCESSING, amount, self.about, purpose, self.cause)

    def share(
        self, payer: str, payees: Sequence[str], amount: int, purpose: str,
        weights: Sequence[int] | None = None,
    ) -> None:  # fmt: skip
        """Equally, or by weight. With nobody to pay, the amount leaves the economy."""
        if not payees:
            self.consume(payer, amount, purpose)
        for payee, part in zip(payees, divide(amount, weights or [1] * len(payees)), strict=True):
            self.pay(payer, payee, part, purpose)

    def earn(self, reward: float, rate: float = 1.0) -> int:
        """The money that the task offers with this reward. The caller must hand all of it out."""
        if not reward:
            return 0
        reward = max(-LARGEST_REWARD, min(reward, LARGEST_REWARD))
        self.largest_reward = max(self.largest_reward, abs(reward))
        worth = rate * reward / (self.parameters.reward_scale or self.largest_reward)
        amount = units(max(-_MOST_REWARD, min(worth, _MOST_REWARD)))
        self.earned += max(amount, 0)
        return amount

    def reward(self, account: str, amount: int) -> None:
        if amount > 0:
            self.ledger.receive(REWARD, account, amount, self.about, "reward", self.cause)
        elif amount < 0:
            self.ledger.spend(account, PENALTY, -amount, self.about, "penalty", self.cause)


def money(table: Any, key: str) -> int:
    """A saved amount of CUE, in the ledger's units."""
    return units(real(table, key, 0, 1e11))
