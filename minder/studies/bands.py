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
from minder.studies.tables import as_text

_BIN = ("measure", "start", "end")


def bands(path: Path, factors: Iterable[str]) -> pa.Table:
    """The points of a sampled design, as for sensitivity or robustness, are pooled."""
    series = pyarrow.dataset.dataset(path)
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
    return pa.table(
        {
            "condition": pa.array(conditions, pa.string()),
            **{name: table[name] for name in (*_BIN, "n", "mean")},
            "low": pa.array(mean - reach, from_pandas=True),
            "high": pa.array(mean + reach, from_pandas=True),
        }
    )
