"""The double-entry ledger of CUE, the conative universal equivalent."""

from operator import index
from typing import Final, SupportsIndex

from mypy_extensions import i64, mypyc_attr

from minder.core.events import NO_EVENT, Recorder

UNIT: Final = 1_000_000
"""Ledger units in one CUE. Whole numbers keep conservation exact."""

CAPITAL: Final = "@capital"
REWARD: Final = "@reward"
PROCESSING: Final = "@processing"
PENALTY: Final = "@penalty"
PROVISION: Final = "@provision"
"""What has been set aside against threats. It is opened when it is first needed."""


def units(cue: float) -> int:
    """An amount of CUE as the ledger counts it."""
    return round(float(cue) * UNIT)


def _whole(amount: SupportsIndex) -> int:
    if isinstance(amount, int):
        return amount
    if not hasattr(amount, "__index__"):
        raise TypeError(
            f"the amount {amount!r} must be a whole number; minder.units turns CUE into an amount"
        )
    return index(amount)


class Circulation:
    """Running totals of the flow of value. It holds no way back to the accounts."""

    __slots__ = ("exchanged", "gained", "latest", "lost")

    def __init__(self) -> None:
        self.gained = 0
        self.lost = 0
        self.exchanged = 0
        self.latest = NO_EVENT

    def feel(self, amount: SupportsIndex, event: i64) -> None:
        """For a theory that has signals of pleasure and pain, and no currency."""
        felt = _whole(amount)
        self.gained += max(felt, 0)
        self.lost += max(-felt, 0)
        self.latest = event


@mypyc_attr(allow_interpreted_subclasses=True)
class Accounts:
    """Accounts that start with @ lie outside the economy. No other can go below zero.

    Every amount is a whole number of units, of which a million make one CUE: see `units`.
    """

    def __init__(self, recorder: Recorder | None) -> None:
        self.balances = dict.fromkeys((CAPITAL, REWARD, PROCESSING, PENALTY), 0)
        self.circulation = Circulation()
        self._recorder = recorder

    def open(self, account: str) -> None:
        self.balances[account] = 0

    def close(self, account: str, about: str | None, cause: i64) -> None:
        self.spend(account, PROCESSING, self.balances[account], about, "deselection", cause)
        del self.balances[account]

    def receive(
        self,
        source: str,
        target: str,
        amount: SupportsIndex,
        about: str | None,
        purpose: str,
        cause: i64,
    ) -> None:
        """Bring CUE into the economy."""
        if (paid := _whole(amount)) > 0:
            self._transfer(source, self.balances[source], target, paid, about, purpose, cause)
            # Starting capital is no achievement, so it is not felt.
            self.circulation.gained += 0 if source == CAPITAL else paid

    def spend(
        self,
        source: str,
        target: str,
        amount: SupportsIndex,
        about: str | None,
        purpose: str,
        cause: i64,
    ) -> None:
        """Take CUE out of the economy, as far as the account can bear."""
        held = self.balances[source]
        if (paid := min(_whole(amount), held)) > 0:
            self._transfer(source, held, target, paid, about, purpose, cause)
            self.circulation.lost += paid

    def fine(
        self,
        source: str,
        target: str,
        amount: SupportsIndex,
        about: str | None,
        purpose: str,
        cause: i64,
    ) -> None:
        """Take all of it, so that all is felt. What the account lacks is drawn from capital."""
        shortfall = _whole(amount) - self.balances[source]
        self.receive(CAPITAL, source, shortfall, about, "shortfall", cause)
        self.spend(source, target, amount, about, purpose, cause)

    def write_off(self, amount: SupportsIndex, about: str | None, cause: i64) -> None:
        """A provision is lost. That was felt as it was set aside, so it is not felt again."""
        if (lost := _whole(amount)) > 0:
            held = self.balances[PROVISION]
            self._transfer(PROVISION, held, PENALTY, lost, about, "blow", cause)

    def settle(self, account: str, amount: SupportsIndex, about: str | None, cause: i64) -> None:
        """Bring an account to the balance that it was saved with. As capital, it is not felt."""
        held, wanted = self.balances[account], _whole(amount)
        if wanted < 0:
            raise ValueError(f"{account} cannot hold less than nothing")
        if wanted < held:
            self._transfer(account, held, CAPITAL, held - wanted, about, "loading", cause)
        self.receive(CAPITAL, account, wanted - held, about, "loading", cause)

    def exchange(
        self,
        source: str,
        target: str,
        amount: SupportsIndex,
        about: str | None,
        purpose: str,
        cause: i64,
    ) -> None:
        """Move CUE between substates, as far as the payer can bear."""
        held = self.balances[source]
        if (paid := min(_whole(amount), held)) > 0 and source != target:
            self._transfer(source, held, target, paid, about, purpose, cause)
            self.circulation.exchanged += paid

    def _transfer(
        self,
        source: str,
        held: int,
        target: str,
        amount: int,
        about: str | None,
        purpose: str,
        cause: i64,
    ) -> None:
        self.balances[source] = held - amount
        self.balances[target] += amount
        if self._recorder is not None:
            self.circulation.latest = self._recorder.relation(
                "transfer", source, target, about, purpose, cause, amount
            )
