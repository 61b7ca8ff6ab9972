"""The scorecard: every bundled claim, computed afresh."""

import tempfile
from collections.abc import Sequence

from minder.running.run import Progress
from minder.spec.errors import InputError, unknown
from minder.spec.validation import validated
from minder.studies.analysis.findings import Findings
from minder.studies.design.specification import Study
from minder.studies.execution.dispatch import Dispatcher
from minder.studies.loading import STUDIES, load_design
from minder.studies.run_study import conduct


def claiming_studies() -> dict[str, Study]:
    studies = {name: validated(Study, STUDIES.layers(name)) for name in STUDIES.bundled()}
    return {name: study for name, study in studies.items() if study.group and study.claims}


def _moved_past(study: Study, seed: int) -> dict[str, int] | None:
    """By its own number of minds, so that studies which share a past do so on any seed."""
    if (past := study.past) is None:
        return None
    first = study.first_seed if past.first_seed is None else past.first_seed
    return {"first_seed": first + seed * past.minds}


def reproduce(
    *groups: str | Sequence[str],
    seed: int = 0,
    quick: bool = False,
    full: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Findings:
    """Run the bundled studies afresh, and test their claims. All of them take many minutes.

    Args:
        groups: Those to test, such as "mourning". By default, all.
        seed: Any other than 0 moves every study to seeds of its own.
        quick: Whether to keep to a few short studies.
        full: Whether to add the longest studies, and use all the seeds of the rest.
        workers: How many local processes to use. By default, one for each core.
        scheduler: The address of a Dask cluster to use instead.
        progress: Called now and then with the share that is done.

    Returns:
        A finding for each claim: its `name`, what was `measured`, and whether it `holds`.

    >>> import minder
    >>> {finding.group for finding in minder.reproduce("q-learning", quick=True)}
    {'q-learning'}
    """
    wanted = [g for entry in groups for g in ([entry] if isinstance(entry, str) else entry)]
    studies = claiming_studies()
    known = {group for study in studies.values() for group in study.group}
    for group in wanted:
        if group not in known:
            raise InputError(unknown("group", group, known))
    if not 0 <= seed < 2**40:
        raise InputError(f"seed: must be from 0 to 2^40 - 1, not {seed}")
    if quick and full:
        raise InputError("quick cannot be combined with full")
    designs = []
    for name, study in studies.items():
        among = [group for group in study.group if group in (wanted or known)]
        if among and (study.quick or not quick) and (full or not study.full):
            seeds = None if full else study.short_seeds
            first = study.first_seed + seed * study.seeds
            past = _moved_past(study, seed)
            designs.append(load_design(name, seeds=seeds, first_seed=first, past=past))
            designs[-1].group = among[0]
    # A group's main study, the one with most claims, comes first.
    designs.sort(key=lambda design: (design.group, design.study.full, -len(design.study.claims)))
    if not designs:
        raise InputError(f"no quick study belongs to {' or '.join(wanted)}")
    findings, done, total = Findings(), 0, sum(map(len, designs))
    with Dispatcher(workers, scheduler) as runner:
        for design in designs:

            def advance(share: float, done: int = done, size: int = len(design)) -> None:
                if progress:
                    progress((done + share * size) / total)

            with tempfile.TemporaryDirectory() as folder:
                findings += conduct(design, runner, folder, advance).claims
            done += len(design)
    return findings
