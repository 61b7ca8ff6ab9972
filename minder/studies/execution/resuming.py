"""Decides whether stored runs are known to be current, and so may be reused."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from minder.studies.design.job import Job
from minder.studies.execution.inputs import Inputs

_ONE_IN = 10


class Outdated(Exception):
    """Stored runs cannot be reused. It says why."""


def objection(stored: dict[str, Any], inputs: Inputs, finished: bool) -> str | None:
    """Why the runs that were made with the `stored` inputs cannot be reused, if that is plain."""
    ours = inputs.table()
    for key, noun in (("files", ""), ("modules", "the source of ")):
        theirs = stored.get(key, {})
        if changed := [
            name for name in ours[key] | theirs if ours[key].get(name) != theirs.get(name)
        ]:
            return f"{noun}{', '.join(changed)} has changed"
    if finished and (names := inputs.user_code or stored.get("user_code")):
        return f"a finished study is not reused when it runs code of yours ({', '.join(names)})"
    return None


def to_repeat(stored: Iterable[Job], inputs: Inputs) -> Iterator[Job]:
    """The stored runs that must come out the same again before any is reused.

    A user's code can change while its source does not, as by a file that it reads, and in one
    condition only. So each condition gives its first run, its last and every tenth. Where there
    is no source to compare, nothing vouches for the others, and all are repeated.
    """
    step = _ONE_IN if inputs.has_sources else 1
    for _, jobs in groupby(stored, lambda job: job.condition):
        last = None
        for place, job in enumerate(jobs):
            last = job if place % step else None
            if last is None:
                yield job
        if last is not None:
            yield last
