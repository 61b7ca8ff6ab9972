"""Writes traces of given rows: those of a laboratory life, or ones made up for a test."""

import sys
from pathlib import Path

import pyarrow as pa

import minder
from minder.cli.main import main
from minder.spec.units import parse_duration
from minder.trace.columns import Rows
from minder.trace.storage.destination import Destination
from minder.trace.storage.schema import SCHEMA, Header
from minder.trace.storage.writer import TraceWriter
from tests.lab import ROOT

REFERENCE = ROOT / "traces/reference/mourning-v1.parquet"
AWKWARD = ("</script><b>", "[red]", "=1+1", r"$\nope{$")


def recorded(events, end="1d", name="t.parquet", rows_at_once=1 << 16, **header):
    rows = [{"id": id, "agent": "mind", **event} for id, event in enumerate(events)]
    defaults = {
        "model_version": 0,
        "seed": 0,
        "scenario_name": "lab",
        "architecture_name": "plain",
        "scenario": {},
        "architecture": {},
        "agents": ["mind"],
        "figures": [],
        "landmarks": [],
        "units_per_cue": 1_000_000,
        "duration": parse_duration(end),
        "end": parse_duration(end),
        "finished": True,
        "events": len(rows),
    }
    writer = TraceWriter(Destination(Path(name), replace=True), dict)
    for first in range(0, len(rows), rows_at_once):
        writer.write(Rows(pa.RecordBatch.from_pylist(rows[first : first + rows_at_once], SCHEMA)))
    return minder.Trace(writer.close(Header(**defaults | header)))


def awkward_life(output="awkward.parquet"):
    """Its figures and labels look like markup, formulas and mathematics."""
    scenario = minder.Scenario(
        description=" ".join(AWKWARD),
        duration="8d",
        figures={name: {"contact": "6/d"} for name in AWKWARD},
        script=[{"at": "6d", "event": "loss", "who": name, "label": name} for name in AWKWARD],
    )
    return minder.run(scenario, output=output).trace


def call(capsys, monkeypatch, *arguments):
    """Runs a command, and gives its status, output and errors."""
    monkeypatch.setattr(sys, "argv", ["minder", *map(str, arguments)])
    try:
        main()
    except SystemExit as stop:
        return stop.code or 0, *capsys.readouterr()
    raise AssertionError("the command did not exit")
