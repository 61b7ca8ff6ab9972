"""Errors that a user can mend, worded for that user."""

import difflib
import re
from collections.abc import Iterable
from unicodedata import normalize

Key = tuple[str | int, ...]


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cause. It is a ValueError.

    >>> import minder
    >>> try:
    ...     minder.run("mourning", settings={"architecture.filter.treshold": 0.5})
    ... except minder.InputError as error:
    ...     print("threshold" in str(error))
    True
    """


class KeyFault(ValueError):
    """Raised by a validator to blame one key below the table that it checks."""

    def __init__(self, key: Key, cause: str) -> None:
        super().__init__(key, cause)
        self.key = key
        self.cause = cause

    def __str__(self) -> str:
        return f"{dotted(self.key)}: {self.cause}"


def dotted(key: Key) -> str:
    """Spell a key as `--set` takes it."""
    parts = (str(part) for part in key)
    return ".".join(part if re.fullmatch(r"[\w-]+", part) else f'"{part}"' for part in parts)


def nearest(word: str, valid: Iterable[str], cutoff: float = 0.0) -> str | None:
    """The valid name most like `word`, whatever its letter case."""
    by_folded = {name.casefold(): name for name in valid}
    folded = normalize("NFKC", word[:200]).casefold()
    found = difflib.get_close_matches(folded, by_folded, n=1, cutoff=cutoff)
    return by_folded[found[0]] if found else None


def unknown(what: str, word: str, valid: Iterable[str]) -> str:
    """Say that `word` is not a known `what`, and offer the nearest that is."""
    names = sorted(valid)
    problem = f"unknown {what} {word[:200]!r}"
    if not names:
        return f"{problem}; none is declared"
    if (joined := normalize("NFC", word)) != word and joined in names:
        return f"{problem}; its accent is apart from its letter, so write it joined: {joined!r}"
    if close := nearest(word, names, cutoff=0.6):
        return f"{problem}; did you mean {close!r}?"
    listed = ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
    return f"{problem}; the nearest is {nearest(word, names)!r} (of {listed})"


def require(key: Key, what: str, word: str, valid: Iterable[str]) -> None:
    """Blame `key` unless `word` is among the valid names."""
    if word not in valid:
        raise KeyFault(key, unknown(what, word, valid))
