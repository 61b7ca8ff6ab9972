"""The ledger as a user's class has it.

The compiler drops docstrings, so these stand uncompiled in front of what the engine itself calls.
"""

from typing import SupportsIndex

from minder.core import ledger
from minder.core.events import Recorder


def units(cue: float) -> int:
    """Turn an amount of CUE into the whole number that a `Ledger` counts it as.

    Args:
        cue: The amount.

    Returns:
        The nearest number of units, of which a million make one CUE.

    >>> import minder
    >>> minder.units(0.25)
    250000
    """
    return ledger.units(cue)


class Ledger(ledger.Accounts):
    """Double-entry accounts, for a theory of value or a learner that has a currency.

    "@capital", "@reward", "@processing" and "@penalty" lie outside the economy. No other account
    can go below zero, and `balances` adds up to zero. Amounts are whole numbers: see `units`.
    Each transfer is written in the trace with the topic that it is `about`, its `purpose`, and the
    id of the event that is its `cause`.

    Args:
        recorder: That of your class, as `self.recorder`. With None, nothing is written.

    >>> import minder
    >>> ledger = minder.Ledger(None)
    >>> ledger.open("greet")
    >>> ledger.receive("@reward", "greet", 5, about=None, purpose="reward", cause=0)
    >>> ledger.spend("greet", "@processing", 8, about=None, purpose="matching", cause=0)
    >>> ledger.balances["greet"], ledger.balances["@processing"]
    (0, 5)
    """

    def __init__(self, recorder: Recorder | None) -> None:
        super().__init__(recorder)

    def open(self, account: str) -> None:
        """Start an account, with nothing in it."""
        super().open(account)

    def close(self, account: str, about: str | None, cause: int) -> None:
        """End an account. What it holds goes to "@processing"."""
        super().close(account, about, cause)

    def receive(
        self,
        source: str,
        target: str,
        amount: SupportsIndex,
        about: str | None,
        purpose: str,
        cause: int,
    ) -> None:
        """Bring CUE into the economy. It is felt as a gain, unless it comes from "@capital"."""
        super().receive(source, target, amount, about, purpose, cause)

    def spend(
        self,
        source: str,
        target: str,
        amount: SupportsIndex,
        about: str | None,
        purpose: str,
        cause: int,
    ) -> None:
        """Take CUE out of the economy, as far as `source` can bear. It is felt as a loss."""
        super().spend(source, target, amount, about, purpose, cause)

    def fine(
        self,
        source: str,
        target: str,
        amount: SupportsIndex,
        about: str | None,
        purpose: str,
        cause: int,
    ) -> None:
        """As `spend`, but all of it is taken and felt. What `source` lacks comes from capital."""
        super().fine(source, target, amount, about, purpose, cause)

    def exchange(
        self,
        source: str,
        target: str,
        amount: SupportsIndex,
        about: str | None,
        purpose: str,
        cause: int,
    ) -> None:
        """Move CUE between two accounts of the economy, as far as `source` can bear."""
        super().exchange(source, target, amount, about, purpose, cause)

    def write_off(self, amount: SupportsIndex, about: str | None, cause: int) -> None:
        """A provision is lost. That was felt as it was set aside, so it is not felt again."""
        super().write_off(amount, about, cause)

    def settle(self, account: str, amount: SupportsIndex, about: str | None, cause: int) -> None:
        """Bring an account to the balance that it was saved with. As capital, it is not felt."""
        super().settle(account, amount, about, cause)
