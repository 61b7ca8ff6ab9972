"""Gives each job the grown minds that it starts from, growing each past only once."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from minder.spec.errors import InputError
from minder.studies.design.job import Job
from minder.studies.design.past import GrowthResult, PastJob
from minder.studies.execution.inputs import Inputs

Grower = Callable[[list[PastJob]], Iterable[tuple[PastJob, GrowthResult]]]

# Pasts are grown a batch at a time, so that a study which is stopped has some runs to show.
_PASTS_AT_ONCE = 256
_JOBS_AT_ONCE = 10_000
_MOST_BYTES = 200_000_000

_grown: dict[str, GrowthResult] = {}
"""The pasts of this process, with the most lately used last."""


def in_batches(jobs: Iterable[Job], inputs: Inputs, grow: Grower) -> Iterator[list[Job]]:
    """The same jobs, each with its past grown. No past is begun while a batch is out."""
    keys: dict[str, str] = {}
    batch: list[tuple[Job, str]] = []
    wanted: dict[str, PastJob] = {}
    for job in jobs:
        assert job.past is not None
        spelling = json.dumps([job.condition, job.past.settings, job.past.seed])
        key = keys.get(spelling) or _key(job.past, inputs, spelling)
        full = len(wanted) == _PASTS_AT_ONCE and key not in wanted
        if full or len(batch) == _JOBS_AT_ONCE:
            yield _provided(batch, wanted, grow)
            keys, batch, wanted = {}, [], {}
        keys[spelling] = key
        wanted.setdefault(key, job.past)
        batch.append((job, key))
    if batch:
        yield _provided(batch, wanted, grow)


def _key(growth: PastJob, inputs: Inputs, spelling: str) -> str:
    try:
        digest = growth.digest()
    except InputError:
        # Its growing fails for the same reason, and the runs are reported for that.
        return spelling
    # A user's code can change while its name does not, so its pasts serve one study alone.
    return f"{digest} {inputs.taken}" if inputs.user_code else digest


def _provided(batch: list[tuple[Job, str]], wanted: dict[str, PastJob], grow: Grower) -> list[Job]:
    found = {key: _grown[key] for key in wanted if key in _grown}
    missing = {id(growth): key for key, growth in wanted.items() if key not in found}
    for key, result in found.items():
        _keep(key, result)
    for growth, result in grow([wanted[key] for key in missing.values()]):
        found[key := missing[id(growth)]] = result
        if result.minds is not None:
            _keep(key, result)
    size = sum(len(each.minds.data) for each in _grown.values() if each.minds)
    while size > _MOST_BYTES:
        oldest = _grown.pop(next(iter(_grown))).minds
        size -= len(oldest.data) if oldest else 0
    return [replace(job, grown=found[key]) for job, key in batch]


def _keep(key: str, result: GrowthResult) -> None:
    _grown.pop(key, None)
    _grown[key] = result
