"""Real processes and a real Dask cluster, all started here and all on loopback."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import pytest

import minder
from minder.studies.execution.dispatch import execute
from minder.studies.execution.pools import Cluster, Processes
from minder.studies.loading import load_design

STUDY = 'architectures = ["cle", "minder1"]\n[settings]\nscenario.duration = "100d"\n'
SEEDS = 30


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


@contextmanager
def started(*arguments, **options):
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def workers_of(pid):
    workers = []
    for child in psutil.Process(pid).children():
        # One may end between being listed and being read.
        with suppress(psutil.NoSuchProcess):
            if "popen_loky" in " ".join(child.cmdline()):
                workers.append(child)
    return workers


def tables(folder):
    return [pq.read_table(Path(folder, name)) for name in ("runs.parquet", "series.parquet")]


@pytest.fixture(scope="module")
def undisturbed():
    return []


@pytest.fixture
def expected(write_study, undisturbed):
    """Writes the study, and gives its tables from one worker. It runs for the first test only."""
    study = write_study(STUDY, SEEDS)
    undisturbed[:] = undisturbed or tables(minder.study(study, workers=1, output="one").folder)
    return undisturbed


def test_killing_a_worker_loses_and_doubles_nothing(expected):
    killed = []

    def kill_one(share):
        if share > 0.3 and not killed:
            killed.append(workers_of(os.getpid())[0])
            killed[0].kill()

    result = minder.study("s.toml", workers=2, progress=kill_one)
    assert killed
    assert tables(result.folder) == expected


def test_after_killing_the_main_process_the_same_command_finishes(expected):
    command = ("minder", "study", "s.toml", "--workers", 2, "-o", "out", "--json")
    log = Path("out/journal.sqlite-wal")
    with started(*command) as process:
        wait_for(lambda: log.exists() and log.stat().st_size > 100_000)
        psutil.Process(process.pid).suspend()
        with pytest.raises(minder.InputError, match="another process is running this study"):
            minder.study("s.toml", output="out")
        orphans = workers_of(process.pid)
    wait_for(
        lambda: not any(o.is_running() and o.status() != psutil.STATUS_ZOMBIE for o in orphans)
    )
    assert len(orphans) == 2
    with started(*command, stdout=subprocess.PIPE) as process:
        answer = json.loads(process.communicate()[0])
    assert 0 < answer["resumed"] < 2 * SEEDS
    assert tables("out") == expected


class Deadly:
    def __reduce__(self):
        return os._exit, (1,)


def test_a_run_that_kills_its_worker_is_blamed_and_no_other(write_study):
    design = load_design(write_study())
    jobs = [design.job(index) for index in range(6)]
    jobs[2] = replace(jobs[2], settings={"x": Deadly()})
    with closing(Processes(2)) as pool:
        errors = sorted((job.index, record.error) for job, record in execute(pool, jobs))
    died = "its worker process died each time that it was tried"
    assert errors == [(index, died if index == 2 else None) for index in range(6)]


def test_a_worker_with_other_code_is_refused(write_study):
    job = replace(load_design(write_study()).job(0), code="another")
    with closing(Processes(1)) as pool, pytest.raises(minder.InputError, match="copy of Minder"):
        list(execute(pool, [job]))


def test_a_script_needs_no_main_guard(write_study):
    Path("script.py").write_text(f"import minder\nprint(minder.study({write_study()!r}).size)\n")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("6\n", "")


@pytest.fixture
def cluster(tmp_path_factory):
    """The workers' folder is empty, so they can have nothing from the study's disk."""
    home = tmp_path_factory.mktemp("cluster")
    local = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")
    quiet = {"cwd": home, "stderr": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    card = home / "scheduler.json"
    with ExitStack() as stack:
        scheduler = stack.enter_context(
            started("dask", "scheduler", *local, "--port", 0, "--scheduler-file", card, **quiet)
        )
        wait_for(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        worker = ("dask", "worker", address, *local, "--nthreads", 1, "--no-nanny")
        yield address, scheduler, [stack.enter_context(started(*worker, **quiet)) for _ in "ab"]


def test_dask_gives_the_same_rows_even_if_a_worker_is_killed(expected, cluster):
    address, scheduler, workers = cluster
    listening = set()

    def meddle(share):
        if share > 0.5 and not listening:
            for pid in (os.getpid(), scheduler.pid, *(worker.pid for worker in workers)):
                connections = psutil.Process(pid).net_connections()
                listening.update(c.laddr.ip for c in connections if c.status == psutil.CONN_LISTEN)
            workers[0].kill()

    result = minder.study("s.toml", scheduler=address, progress=meddle)
    assert listening == {"127.0.0.1"}
    assert tables(result.folder) == expected


def test_on_dask_too_a_run_that_kills_its_process_is_blamed_and_no_other(write_study, cluster):
    address, _, workers = cluster
    design = load_design(write_study())
    jobs = [design.job(0), replace(design.job(1), settings={"x": Deadly()})]
    with closing(Cluster(address)) as pool:
        failed = {job.index: record.error is not None for job, record in execute(pool, jobs)}
    assert failed == {0: False, 1: True}
    wait_for(lambda: not any(workers_of(worker.pid) for worker in workers))


def test_losing_the_scheduler_stops_the_study_and_it_resumes_locally(expected, cluster):
    address, scheduler, _ = cluster
    with pytest.raises(minder.InputError, match="the same command resumes"):
        minder.study("s.toml", scheduler=address, progress=lambda _: scheduler.kill())
    result = minder.study("s.toml")
    assert result.resumed > 0
    assert tables(result.folder) == expected
