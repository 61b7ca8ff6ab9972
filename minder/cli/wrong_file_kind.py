"""Explains a failure that came of giving a sound file in the place of another kind."""

from collections.abc import Iterator
from contextlib import contextmanager

import minder
from minder.spec.errors import InputError

_USES = {
    "scenario": "a scenario; run it with: minder run FILE",
    "architecture": "an architecture; give it with -a, as in: minder run mourning -a FILE",
    "study": "a study; run it with: minder study FILE",
}


@contextmanager
def expecting(kind: str, *references: str | None) -> Iterator[None]:
    try:
        yield
    except InputError:
        for reference in filter(None, references):
            if other := _other_kind(kind, reference):
                raise InputError(f"{reference}: is {_USES[other]}") from None
        raise


def _other_kind(kind: str, reference: str) -> str | None:
    from minder.library.kinds import SHELVES, kind_of

    try:
        # A name that is no file has had a better message already.
        SHELVES[kind].find(reference)
        if (other := kind_of(reference)) == kind:
            return None
        # A file's kind is a guess from its keys, until it is found to be sound.
        minder.check(reference)
    except InputError:
        return None
    return other
