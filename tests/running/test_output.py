"""Whatever befalls a run as it writes, the file that was there survives and the next run works."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import minder
from tests.lab import ROOT

resource = pytest.importorskip("resource")

DAY = minder.Scenario(duration="1d")


def contents():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def in_a_process(code):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", f"import minder, os, signal\n{code}"]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@contextmanager
def room_for(size):
    former = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, former[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, former)


@pytest.fixture(scope="module")
def learnt():
    return minder.run("chain", settings={"scenario.episodes": 20}, detail="measures").learnt


@pytest.mark.parametrize("share", [0, 0.3, 0.999])
def test_a_disk_that_fills_at_any_point_harms_nothing(share, learnt):
    trace = minder.run(DAY, output="day.parquet").path
    forked = minder.fork(trace, "1h", output="fork.parquet").path
    saved, template = learnt.save("saved.json"), minder.new("scenario", "one.toml")
    before = contents()
    for like, write in (
        (trace, lambda: minder.run(DAY, output=trace)),
        (forked, lambda: minder.fork(trace, "1h", output=forked)),
        (saved, lambda: learnt.save(saved)),
        (template, lambda: minder.new("scenario", "two.toml")),
    ):
        full = room_for(int(share * like.stat().st_size))
        with pytest.raises(minder.InputError, match="cannot be written: File too large"), full:
            write()
        assert contents() == before


def test_what_is_read_only_is_refused_and_kept():
    minder.run(DAY, output="kept.parquet").path.chmod(0o444)
    Path("locked").mkdir(0o555)
    Path().chmod(0o777)
    before = contents()
    told = in_a_process(
        """
day = minder.Scenario(duration="1d")
minder.run(day, detail="measures")
from minder.trace.storage.safe_writing import check_output
if os.getuid() == 0:
    os.setuid(65534)
for write in (
    lambda: minder.run(day, output="kept.parquet"),
    lambda: minder.run(day, output="locked/more/day.parquet"),
    lambda: check_output("locked/saved.json", (".json",)),
):
    try:
        write()
    except minder.InputError as error:
        print(error)
"""
    )
    assert told.stdout.splitlines() == [
        "kept.parquet: cannot be written: it is read-only",
        "locked/more/day.parquet: cannot be written: its folder is read-only",
        "locked/saved.json: cannot be written: its folder is read-only",
    ]
    assert contents() == before


def test_of_two_runs_on_one_output_the_last_to_end_is_left_whole():
    def rival(_):
        assert minder.verify(minder.run(DAY, seed=2, output="out.parquet").path)

    minder.run(DAY, seed=1, output="out.parquet", progress=rival)
    assert list(contents()) == ["out.parquet"]
    assert minder.load("out.parquet").header.seed == 1
    assert minder.verify("out.parquet")


def test_spaces_accents_and_signs_in_a_path_are_taken_as_they_are(learnt):
    folder = Path("Zoë's 100% [runs] #1")
    minder.new("scenario", scenario := folder / "été à deux.toml")
    first = minder.run(scenario, settings={"scenario.duration": "1d"}).path
    assert first == Path("traces/été à deux-cle-0.parquet")
    assert minder.verify(minder.fork(first, "1h", output=folder / "forké.parquet").path)
    assert minder.learnt(learnt.save(folder / "appris é.json")).rules() == learnt.rules()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere every name is Unicode")
def test_a_file_name_in_an_old_encoding_does_not_cost_the_run():
    (path := Path(os.fsdecode(b"caf\xe9.toml"))).write_text('duration = "1d"')
    assert minder.run(path).trace.header.scenario_name == "caf\ufffd"


@pytest.mark.parametrize(("name", "status"), [("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_kill_in_mid_run_spares_the_old_file_and_the_next_run(name, status):
    old = minder.run(DAY, output="out.parquet").path.read_bytes()
    killed = in_a_process(
        f"""
def kill(_):
    os.kill(os.getpid(), signal.{name})
minder.run(minder.Scenario(duration="2d"), output="out.parquet", progress=kill)
"""
    )
    assert (killed.returncode, killed.stderr) == (status, "")
    assert Path("out.parquet").read_bytes() == old
    if name == "SIGTERM":
        partial = minder.load("out.partial.parquet")
        assert minder.verify(partial).events == len(partial) > 0
    assert minder.run(DAY, seed=5, output="out.parquet").trace.header.seed == 5
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


def test_sigterm_in_mid_export_leaves_no_draft():
    minder.run(DAY, output="day.parquet")
    killed = in_a_process(
        """
def batches(*_, **__):
    yield os.kill(os.getpid(), signal.SIGTERM)
minder.Trace.batches = batches
minder.export("day.parquet", "day.jsonl")
"""
    )
    assert (killed.returncode, killed.stderr) == (143, "")
    assert [path.name for path in Path().iterdir()] == ["day.parquet"]
