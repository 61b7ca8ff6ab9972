"""Reduces a study's series over its seeds, reading them a piece at a time."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset
from pyarrow import acero
from scipy.special import stdtrit

from minder.studies.statistics import ALPHA, FEWEST_SEEDS
from minder.studies.wording import as_text

_BIN = ("measure", "start", "end")


def bands(path: Path, factors: Iterable[str], centre: str = "mean") -> pa.Table:
    """The points of a sampled design, as for sensitivity or robustness, are pooled."""
    checked = pyarrow.dataset.ParquetFileFormat(page_checksum_verification=True)
    series = pyarrow.dataset.dataset(path, format=checked)
    names = series.schema.names
    labels = names[1 : names.index("seed")]
    axes = [name for name in labels if name in ("scenario", "architecture", "ablation", *factors)]
    # The labels go by number, since a dot in a name would be read as a path into a struct.
    keys = [*(f"axis{place}" for place in range(len(axes))), *_BIN]
    read = [*axes, *_BIN, "run", "value"]
    statistics = [
        ("run", "hash_min", None, "run"),
        ("value", "hash_count", None, "n"),
        ("value", "hash_mean", None, "mean"),
        ("value", "hash_stddev", pc.VarianceOptions(ddof=1), "sd"),
        *[("value", "hash_list", None, "values")] * (centre == "median"),
    ]
    renamed = acero.ProjectNodeOptions(list(map(pc.field, read)), [*keys, "run", "value"])
    steps = [
        acero.Declaration("scan", acero.ScanNodeOptions(series, columns=read)),
        acero.Declaration("project", renamed),
        acero.Declaration("aggregate", acero.AggregateNodeOptions(statistics, keys)),
    ]
    table = acero.Declaration.from_sequence(steps).to_table(use_threads=False)
    table = table.take(np.argsort(table["run"].to_numpy(), kind="stable"))

    levels = {name: table[key].to_pylist() for name, key in zip(axes, keys, strict=False)}
    varied = {name: column for name, column in levels.items() if len(set(column)) > 1}
    conditions = [
        ", ".join(f"{name} = {as_text(column[row])}" for name, column in varied.items())
        for row in range(len(table))
    ]
    n, mean, sd = (table[name].to_numpy() for name in ("n", "mean", "sd"))
    # Runs at different points share their seeds, so they give no interval.
    enough = (n >= FEWEST_SEEDS) & (axes == labels)
    reach = np.where(enough, stdtrit(n - 1, 1 - ALPHA / 2) * sd / np.sqrt(np.maximum(n, 1)), np.nan)
    middle, low, high = mean, mean - reach, mean + reach
    if centre == "median":
        found = np.array([_median(values) for values in table["values"].to_pylist()])
        middle, low, high = found.reshape(-1, 3).T
        low, high = (np.where(enough, end, np.nan) for end in (low, high))
    return pa.table(
        {
            "condition": pa.array(conditions, pa.string()),
            **{name: table[name] for name in (*_BIN, "n")},
            centre: pa.array(middle, from_pandas=True),
            "low": pa.array(low, from_pandas=True),
            "high": pa.array(high, from_pandas=True),
        }
    )


def _median(values: list[float | None]) -> tuple[float, float, float]:
    """With the interval that the sign test gives, which assumes nothing of the distribution."""
    from scipy.stats import binom

    if not (ordered := sorted(value for value in values if value is not None)):
        return np.nan, np.nan, np.nan
    rank = max(1, int(binom.ppf(ALPHA / 2, len(ordered), 0.5)))
    return float(np.median(ordered)), ordered[rank - 1], ordered[-rank]
