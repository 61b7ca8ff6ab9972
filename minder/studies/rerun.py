"""Turns one row of a study back into a full trace, from the study's folder alone."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from minder.running.architecture import Architecture
from minder.running.catalogue import Resolved, changed
from minder.running.result import Result
from minder.running.run import Progress, run_resolved
from minder.running.simulation import require_this_model
from minder.spec.errors import InputError
from minder.spec.files import Layer
from minder.spec.validation import validated
from minder.spec.versions import require_versions
from minder.studies.manifest import MANIFEST, RESULTS, read_finished
from minder.worlds.scenario import Scenario


def rerun(
    folder: str | Path,
    run: int,
    *,
    output: str | Path | None = None,
    progress: Progress | None = None,
) -> Result:
    """`run` is the row's number, in the `run` column of runs.parquet."""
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
        life = validated(Scenario, [Layer(origin, manifest["scenarios"][row["scenario"]])])
        build = validated(
            Architecture, [Layer(origin, manifest["architectures"][row["architecture"]])]
        )
    except (OSError, KeyError, OverflowError, json.JSONDecodeError, pa.ArrowException) as error:
        raise InputError(f"{runs}: damaged, or not this study's ({error})") from None
    life = changed("scenario", life, settings, f"run {run}")
    build = changed("architecture", build, settings, f"run {run}")
    require_versions(folder, manifest.get("plugins", {}), [life.table(), build.table()])
    results = [path for path in folder.iterdir() if path.stem in RESULTS]
    names = [Path(row[column]).name for column in ("scenario", "architecture")]
    resolved = Resolved(names[0], life, results), Resolved(names[1], build, [])
    return run_resolved(*resolved, seed, output, None, progress)
