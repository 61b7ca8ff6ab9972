import csv
import json
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import minder
from minder.spec.units import DAY
from minder.trace.measures.definitions import STANDARD
from tests.recording import AWKWARD, REFERENCE, awkward_life, recorded


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("e.csv", lambda path: pd.read_csv(path, low_memory=False)),
        ("e.jsonl", lambda path: pd.read_json(path, lines=True, precise_float=True)),
    ],
)
def test_events_load_in_pandas_with_the_same_counts_and_sums(short_run, name, read):
    ours, theirs = short_run.trace.frame(), read(minder.export(short_run.path, name))
    assert list(theirs.columns) == list(ours.columns)
    assert theirs.kind.value_counts().to_dict() == ours.kind.value_counts().to_dict()
    for side in ("source", "target"):
        assert (
            theirs.groupby(side).amount.sum().to_dict() == ours.groupby(side).amount.sum().to_dict()
        )
    assert theirs.value.dropna().tolist() == pytest.approx(ours.value.dropna().tolist(), rel=1e-12)
    assert (theirs.cause.sum(), str(ours.cause.dtype)) == (ours.cause.sum(), "Int64")


def test_a_window_of_events_includes_both_its_ends_and_may_be_empty():
    trace = recorded([{"time": time, "kind": "cue"} for time in (1, 2, 2, 3, 4)], rows_at_once=2)
    assert pd.read_csv(minder.export(trace, "e.csv", start="2ms", at="3ms")).id.tolist() == [
        1,
        2,
        3,
    ]
    assert pd.read_csv(minder.export(trace, "e.csv", start="9ms")).shape == (0, 21)


def test_an_unfinished_trace_is_exported_to_its_last_row():
    trace = recorded([{"time": time, "kind": "cue"} for time in (4, 5)], "4ms", finished=False)
    assert len(pd.read_csv(minder.export(trace, "e.csv"))) == 2


def test_the_graph_loads_in_networkx_as_it_stood():
    trace = minder.load(REFERENCE)
    state, graph = trace.at("101d"), nx.read_graphml(minder.export(trace, "g.graphml", at="101d"))
    assert (set(graph), set(graph.edges)) == (set(state.graph), set(state.graph.edges))
    inside = {name: held for name, held in state.balances.items() if name[0] != "@"}
    assert {name: held for name, held in graph.nodes(data="balance") if held} == inside
    assumed = {name: json.loads(text) for name, text in graph.nodes(data="assumes")}
    assert assumed == dict(state.graph.nodes(data="assumes"))
    assert {"gone": False} in assumed.values()
    assert set(nx.read_graphml(minder.export(trace, "g.graphml"))) == set(trace.at("120d").graph)


def test_each_bin_of_a_series_is_the_measure_in_that_window(short_run):
    trace = short_run.trace
    frame = pd.read_csv(minder.export(trace, "s.csv", every="25d", start="5d"))
    assert list(frame.columns) == ["start", "end", *STANDARD]
    assert (frame.end // DAY).tolist() == [30, 55, 60]
    for name in ("surfacings", "cue_flow", "valence", "threshold", "goal_delay"):
        expected = [
            trace.measure(name, None, f"{a}ms", f"{b}ms")
            for a, b in zip(frame.start, frame.end, strict=True)
        ]
        assert frame[name].tolist() == pytest.approx(expected)
    about = trace.series("1d", about="robin")
    assert "valence" not in about.column_names
    thoughts = list(trace.events(0, f"{60 * DAY - 1}ms", kind="surface", about="robin"))
    assert sum(about["surfacings"].to_pylist()) == len(thoughts) > 0


def test_names_stay_text():
    trace = awkward_life()
    with minder.export(trace, "e.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert {"'=1+1", "[red]", "</script><b>"} <= {row["about"] for row in rows}
    assert not [cell for row in rows for cell in row.values() if cell.startswith("=")]
    lines = minder.export(trace, "e.jsonl").read_text().splitlines()
    assert set(AWKWARD) <= {json.loads(line)["about"] for line in lines}
    graph = nx.read_graphml(minder.export(trace, "g.graphml"))
    assert set(AWKWARD) <= {about for _, about in graph.nodes(data="about")}


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text('=+-@\t\r\n ",\x1b<&(é1a', min_size=1, max_size=6))
def test_any_name_survives_and_none_is_a_formula(name):
    trace = recorded([{"time": 0, "kind": "substate", "subject": name, "source": name}])
    with minder.export(trace, "e.csv").open(encoding="utf-8", newline="") as file:
        (row,) = csv.DictReader(file)
    assert row["subject"] in (name, f"'{name}")
    assert not row["subject"].lstrip().startswith(tuple("=+-@"))
    assert row["source"] == row["subject"] or row["source"][1:].isalpha()
    assert len(nx.read_graphml(minder.export(trace, "g.graphml"))) == 1


def test_a_failure_midway_leaves_what_was_there(short_run):
    whole = bytearray(short_run.path.read_bytes())
    whole[len(whole) // 2] ^= 255
    Path("flipped.parquet").write_bytes(whole)
    Path("e.csv").write_text("mine")
    with pytest.raises(minder.InputError, match="damaged"):
        minder.export("flipped.parquet", "e.csv")
    assert Path("e.csv").read_text() == "mine"
    assert sorted(path.name for path in Path().iterdir()) == ["e.csv", "flipped.parquet"]
