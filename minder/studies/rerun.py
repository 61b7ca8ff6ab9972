"""Turns one row of a study back into a full trace, from the study's folder alone."""

import json
import math
from array import array
from pathlib import Path
from typing import Any
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from minder.running.architecture import Architecture
from minder.running.catalogue import Resolved, changed
from minder.running.result import Result
from minder.running.run import Progress, run_resolved
from minder.running.simulation import require_this_model
from minder.running.user_code import user_code
from minder.running.verify import likely_causes
from minder.spec.errors import InputError
from minder.spec.files import Layer
from minder.spec.validation import validated
from minder.spec.versions import differences
from minder.studies.analysis.stored import StoredStudy
from minder.studies.design.job import Job, perform
from minder.studies.design.past import PastJob
from minder.studies.design.probes import Probe, Series
from minder.studies.execution.inputs import files_read
from minder.studies.execution.manifest import MANIFEST, RESULTS, read_finished
from minder.worlds.scenario import Scenario


def rerun(
    folder: str | Path,
    run: int,
    *,
    output: str | Path | None = None,
    progress: Progress | None = None,
) -> Result:
    """Turn one row of a study into a full trace, from the study's folder alone.

    Args:
        folder: What `study` or `compare` wrote.
        run: The row's number, in the `run` column of its runs.
        output: Where the trace goes. By default it is a new file.
        progress: Called now and then with the share that is done.

    Returns:
        A `Result`, as `run` gives.

    >>> import minder
    >>> study = minder.compare(minder.Scenario(duration="1d"), "cle", "minder1", seeds=2)
    >>> header = minder.rerun(study.folder, 3).header
    >>> header.architecture_name, header.seed
    ('minder1', 1)
    """
    folder = Path(folder)
    manifest, runs = read_finished(folder), folder / "runs.parquet"
    require_this_model(folder, manifest.get("model_version"))
    try:
        chosen = [("run", "=", int(run))]
        rows = pq.read_table(runs, filters=chosen, page_checksum_verification=True).to_pylist()
        if not rows:
            last = pq.read_metadata(runs).num_rows - 1
            raise InputError(f"{runs}: has no run {run}; its runs are numbered 0 to {last}")
        row, origin = rows[0], str(folder / MANIFEST)
        settings, seed = json.loads(row["settings"]), row["seed"]
        earlier = json.loads(row["past_settings"]) if manifest.get("past") else {}
        life = validated(Scenario, [Layer(origin, manifest["scenarios"][row["scenario"]])])
        build = validated(
            Architecture, [Layer(origin, manifest["architectures"][row["architecture"]])]
        )
        past = PastJob(row["past"], life, build, earlier, row["past_seed"]) if earlier else None
    except (OSError, KeyError, OverflowError, json.JSONDecodeError, pa.ArrowException) as error:
        raise InputError(f"{runs}: damaged, or not this study's ({error})") from None
    inputs = manifest.get("inputs", {})
    for name, digest in (files_read(settings) | files_read(earlier)).items():
        if inputs.get("files", {}).get(name, digest) != digest:
            raise InputError(f"{folder}: {name} has changed since run {run} was made from it")
    life = changed("scenario", life, settings, f"run {run}")
    build = changed("architecture", build, settings, f"run {run}")
    specifications = [life, build, *(past.specified() if past else ())]
    code = sorted({each.name for each in user_code(specifications)})
    versions = manifest.get("versions", {})
    if past is not None:
        build = build.model_copy(update={"learnt": past.carry_out().minds})
    # A run that failed has nothing to compare, and is rerun to see why.
    doubtful = (code or differences(versions)) and row["error"] is None
    if doubtful and (difference := _difference(StoredStudy(folder), row, life, build)):
        raise InputError(
            f"{folder}: run {run} cannot be made again: {difference}"
            f"{likely_causes(versions, code)}. "
            "Run the study afresh"
        )
    results = [path for path in folder.iterdir() if path.stem in RESULTS]
    names = [Path(row[column]).name for column in ("scenario", "architecture")]
    resolved = Resolved(names[0], life, results), Resolved(names[1], build, [])
    return run_resolved(*resolved, seed, output, None, progress)


def _difference(
    study: StoredStudy, row: dict[str, Any], life: Scenario, build: Architecture
) -> str | None:
    """How what the run gives now differs from what the study stored of it."""
    origin, measures = str(study.folder / MANIFEST), study.manifest["measures"]
    job = Job(
        index=row["run"],
        scenario=life,
        architecture=build,
        settings={},
        seed=row["seed"],
        probes=[validated(Probe, [Layer(origin, table)]) for table in measures.values()],
        series=validated(Series, [Layer(origin, study.manifest["series"])]),
        sampling=None,
        condition=uuid4().hex,
    )
    record = perform(job)
    if record.error is not None:
        return f"it now fails with {record.error}"
    for name, now in (*zip(measures, record.measures, strict=True), ("events", record.events)):
        if _known(now) != _known(row.get(name)):
            return f"its {name} was {row.get(name)}, and is now {now}"
    with study.reading("series") as path:
        stored = pq.read_table(path, columns=["value"], filters=[("run", "=", row["run"])])
    if stored["value"].to_pylist() != list(map(_known, array("d", record.series)[3::4])):
        return "its series differ"
    return None


def _known(value: float | None) -> float | None:
    return None if value is None or math.isnan(value) else value
