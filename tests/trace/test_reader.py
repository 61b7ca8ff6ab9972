from bisect import bisect
from pathlib import Path
from typing import get_args

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import minder
from minder.core.events import Kind, Relation
from minder.spec.units import DAY
from minder.trace.summary.event_sentences import SENTENCES, sentence


def test_the_file_is_plain_parquet(short_run):
    schema = pq.read_schema(short_run.path)
    assert [(field.name, str(field.type)) for field in schema][:12] == [
        ("id", "int64"),
        ("time", "int64"),
        ("agent", "string"),
        ("layer", "string"),
        ("kind", "string"),
        ("subject", "string"),
        ("about", "string"),
        ("value", "double"),
        ("cause", "int64"),
        ("source", "string"),
        ("target", "string"),
        ("amount", "int64"),
    ]
    header = short_run.trace.header
    assert (header.finished, header.seed) == (True, 3)
    assert header.architecture["filter"]["threshold"] == 0.25
    assert header.scenario["concerns"]["work"]["rate"] == "6/d"


def test_the_account_from_the_trace_is_the_one_that_the_run_gave(short_run):
    assert short_run.trace.account() == short_run.account


def test_measures_agree_with_a_plain_count(short_run):
    trace = short_run.trace
    week = [e for e in trace.table().to_pylist() if 40 * DAY <= e["time"] < 47 * DAY]

    def measure(name, about=None, **more):
        return trace.measure(name, about, "40d", "47d", **more)

    thoughts = [e for e in week if e["kind"] == "surface" and e["about"] == "robin"]
    assert measure("surfacings", "robin") == len(thoughts) / 7 > 0
    seeking = [e for e in thoughts if e["subject"].startswith("seek")]
    assert measure("surfacings", subject="seek") == len(seeking) / 7 > 0
    # What a fined account lacks is made up from capital, which is no gain.
    paid = [e for e in week if e["kind"] == "transfer" and e["detail"] != "shortfall"]
    net = sum(e["amount"] * ((e["source"][0] == "@") - (e["target"][0] == "@")) for e in paid)
    assert measure("cue_flow") == pytest.approx(net / 7e6)
    readings = [e for e in trace.events() if e["kind"] == "valence"]
    times = [reading["time"] for reading in readings]
    minutes = range(40 * DAY, 47 * DAY, 60_000)
    tones = [readings[bisect(times, minute) - 1]["value"] for minute in minutes]
    assert measure("valence") == pytest.approx(sum(tones) / len(tones), rel=0.005)
    with pytest.raises(minder.InputError, match="did you mean 'seek'"):
        measure("surfacings", subject="seeek")


def test_every_kind_of_event_has_a_sentence(short_run):
    assert {*SENTENCES, "script"} == {*get_args(Kind), *get_args(Relation)}
    told = [
        sentence(event, 10**6, short_run.trace.propositions(), {})
        for event in short_run.trace.events("39d", "45d")
    ]
    assert "robin is gone (death)." in told
    assert any(line.endswith("(make-true: we are together)") for line in told)
    assert not [line for line in told if "None" in line]


def test_times_outside_the_trace_are_refused(short_run):
    with pytest.raises(minder.InputError, match="runs from 0d to 60d"):
        short_run.trace.at("61d")


def test_other_files_are_told_apart(short_run):
    whole = short_run.path.read_bytes()
    Path("cut").write_bytes(whole[: len(whole) // 2])
    Path("flipped").write_bytes(whole[:500] + bytes([whole[500] ^ 255]) + whole[501:])
    Path("text").write_text("id,time\n")
    pq.write_table(pa.table({"id": [1]}), "foreign")
    pq.write_table(short_run.trace.table().slice(10), "filtered")
    for name, cause in {
        "cut": "truncated or damaged",
        "flipped": "truncated or damaged",
        "text": "not a Parquet file",
        "foreign": "from another program",
        "filtered": "altered since the run",
    }.items():
        with pytest.raises(minder.InputError, match=f"{name}: .*{cause}"):
            minder.load(name).account()
    with pytest.raises(minder.InputError, match="truncated or damaged"):
        minder.load("flipped").frame()
    with pytest.raises(minder.InputError, match="altered since the run"):
        minder.load("filtered").measure("goals")
