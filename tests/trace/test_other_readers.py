"""Whatever Parquet is written, the common readers find the same values in it."""

from pathlib import Path

import duckdb
import fastparquet
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import minder
from minder.studies.execution import tables

SAMPLED = """
scenarios = "nursery"
architectures = ["minder1", "reactive"]
seeds = 3
series = { every = "1h" }
settings.scenario.duration = "4h"
"""


def by_duckdb(path):
    with duckdb.connect() as connection:
        table = connection.read_parquet(str(path))
        return dict(zip(table.columns, map(list, zip(*table.fetchall(), strict=True)), strict=True))


def by_polars(path):
    return polars.read_parquet(path).to_dict(as_series=False)


def by_fastparquet(path):
    with path.open("rb") as file:
        frame = fastparquet.ParquetFile(file).to_pandas()
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    # Weeks pass between some events, and such a gap in milliseconds needs over 32 bits.
    quiet = minder.Scenario(
        duration="3y",
        defaults=False,
        script=[{"at": at, "event": "fact", "fact": f"f{at}"} for at in ("1h", "90d", "91d", "2y")],
    )
    minder.run(quiet, output=folder / "quiet.parquet")
    for scenario, duration in (("craving", None), ("nursery", "6h")):
        settings = {"scenario.duration": duration} if duration else {}
        minder.run(scenario, settings=settings, output=folder / f"{scenario}.parquet")
    (study := folder / "sampled.toml").write_text(SAMPLED)
    minder.study(study, output=folder / "study", workers=1)
    # A large study's columns take several pages, and have gaps.
    kinds = {"whole": [2**40, None, 3], "real": [0.5, 1e-9, None], "truth": [None, True, False]}
    long = pa.table({name: values * 15_000 for name, values in kinds.items()})
    tables.write(folder, "long", [long.append_column("text", [["é", None, ""] * 15_000])])
    return sorted(Path(folder).rglob("*.parquet"))


@pytest.mark.parametrize("read", [by_duckdb, by_polars, by_fastparquet])
def test_every_column_of_traces_and_tables_is_read_as_pyarrow_reads_it(files, read):
    assert {"runs", "series", "summary", "comparisons"} <= {path.stem for path in files}
    for path in files:
        ours, theirs = pq.read_table(path).to_pydict(), read(path)
        assert list(theirs) == list(ours)
        assert (path.name, [name for name in ours if theirs[name] != ours[name]]) == (path.name, [])
