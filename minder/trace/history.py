"""How a mind came by its state: what each account earned and spent, and what set the threshold."""

from typing import Any, NamedTuple

import numpy as np

from minder.trace.columns import Rows
from minder.trace.packing import deflated, inflated

# Entries are rows of these, in the order of their keys. A key packs account, purpose and sign.
_KEY, _AMOUNT, _COUNT, _EVENT, _TIME = range(5)
_ACCOUNT_SHIFT = 32


class Entry(NamedTuple):
    """The transfers of one account for one purpose, in one direction."""

    purpose: str
    amount: int
    """In ledger units, and negative for what was spent."""
    transfers: int
    last_event: int
    last_time: int


class History:
    """A fold like `State`, but in arrays, since the writer keeps it up during a run."""

    def __init__(self) -> None:
        self.births: dict[str, int] = {}
        """The event that made each substate. One made again under an old name starts afresh."""
        self.threshold_event: int | None = None
        self.threshold_terms: dict[str, float] = {}
        """They add up to the threshold, and are named by what moved it."""
        self._accounts: dict[str, int] = {}
        self._purposes: dict[str, int] = {}
        self._entries = np.zeros((0, 5), np.int64)

    def entries(self, account: str) -> list[Entry]:
        """The largest first. They add up to the account's balance."""
        number, purposes = self._accounts.get(account, -1), list(self._purposes)
        keys = (number << _ACCOUNT_SHIFT, number + 1 << _ACCOUNT_SHIFT)
        its = self._entries[slice(*self._entries[:, _KEY].searchsorted(keys))]
        entries = [
            Entry(purposes[key % (1 << _ACCOUNT_SHIFT) // 2], *rest) for key, *rest in its.tolist()
        ]
        return sorted(entries, key=lambda entry: (-abs(entry.amount), entry.purpose))

    def to_dict(self) -> dict[str, Any]:
        return {
            "births": self.births,
            "threshold_event": self.threshold_event,
            "threshold_terms": self.threshold_terms,
            "accounts": list(self._accounts),
            "purposes": list(self._purposes),
            "entries": deflated(self._entries.T.astype("<i8").tobytes()),
        }

    @classmethod
    def from_dict(cls, plain: dict[str, Any]) -> "History":
        history = cls()
        history.births, history.threshold_terms = plain["births"], plain["threshold_terms"]
        history.threshold_event = plain["threshold_event"]
        history._accounts = {name: code for code, name in enumerate(plain["accounts"])}
        history._purposes = {name: code for code, name in enumerate(plain["purposes"])}
        history._entries = np.frombuffer(inflated(plain["entries"]), "<i8").reshape(5, -1).T
        return history

    def fold(self, rows: Rows, mine: np.ndarray) -> None:
        """Apply those of the rows that `mine` marks."""
        born = dict(rows.records(mine & rows.among("kind", "substate"), "subject", "id"))
        self.births |= born
        self._fold_transfers(rows, mine & rows.among("kind", "transfer"), born)
        terms, moved = self.threshold_terms, mine & rows.among("kind", "threshold")
        for id, reason, level in rows.records(moved, "id", "detail", "value"):
            terms.pop(reason, None)
            # Rounding keeps a term that has gone back to nothing from lingering as dust.
            if term := round(level - sum(terms.values()), 12):
                terms[reason] = term
            self.threshold_event = id

    def _fold_transfers(self, rows: Rows, mask: np.ndarray, born: dict[str, int]) -> None:
        parts = []
        for column, sign in (("source", -1), ("target", 1)):
            at = np.flatnonzero(mask & ~rows.starting(column, "@"))
            accounts = _codes(rows, column, at, self._accounts)
            purposes = _codes(rows, "detail", at, self._purposes)
            keys = accounts << _ACCOUNT_SHIFT | purposes * 2 | (sign > 0)
            amounts, ids, times = (rows.numbers(name)[at] for name in ("amount", "id", "time"))
            parts.append(np.column_stack([keys, sign * amounts, np.ones_like(at), ids, times]))
        entries = np.concatenate([self._entries, *parts])
        if born:
            births = np.array([born.get(name, 0) for name in self._accounts], np.int64)
            entries = entries[entries[:, _EVENT] >= births[entries[:, _KEY] >> _ACCOUNT_SHIFT]]
        keys, places = np.unique(entries[:, _KEY], return_inverse=True)
        merged = np.zeros((5, len(keys)), np.int64)
        merged[_KEY] = keys
        for field in (_AMOUNT, _COUNT):
            np.add.at(merged[field], places, entries[:, field])
        for field in (_EVENT, _TIME):
            np.maximum.at(merged[field], places, entries[:, field])
        self._entries = merged.T

    def keep_only(self, account: str) -> None:
        """Makes later folds quick, by forgetting every other account's entries."""
        owners = self._entries[:, _KEY] >> _ACCOUNT_SHIFT
        self._entries = self._entries[owners == self._accounts.get(account, -1)]


def _codes(rows: Rows, column: str, at: np.ndarray, codes: dict[str, int]) -> np.ndarray:
    """Those rows' numbers for their labels, among numbers that last from batch to batch."""
    used = rows.batch[column].indices.take(at).dictionary_encode(null_encoding="encode")
    words = rows.batch[column].dictionary.take(used.dictionary).fill_null("").to_pylist()
    numbers = np.array([codes.setdefault(word, len(codes)) for word in words], np.int64)
    return np.asarray(numbers.take(used.indices.to_numpy()))
