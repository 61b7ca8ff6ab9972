"""A study's folder, when the disk fills, a kill comes or a file is damaged."""

import json
import signal
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pyarrow.parquet as pq
import pytest

import minder

pytestmark = pytest.mark.usefixtures("shared_workers")

FOLDER = Path("é b", "it's #1")


@pytest.fixture
def study(write_study):
    name = write_study('series.every = "1h"', seeds=2)
    return lambda **options: minder.study(name, output=FOLDER, **options)


def contents():
    return {path.name: path.read_bytes() for path in FOLDER.iterdir() if path.suffix != ".sqlite"}


@contextmanager
def files_of_at_most(size):
    resource = pytest.importorskip("resource")
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    former = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, former[1]))
    try:
        # Some Pythons would keep a module's bytecode that the limit had cut short.
        with patch("sys.dont_write_bytecode", True):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, former)


def test_a_full_disk_stops_a_study_which_then_resumes_and_never_spoils_a_table(study):
    with files_of_at_most(50_000), pytest.raises(minder.InputError, match="is the disk full"):
        study()
    assert study().holds
    before = contents()
    with files_of_at_most(50_000), pytest.raises(minder.InputError, match=r"series\.csv: cannot"):
        study()
    assert contents() == before


def test_what_a_kill_left_half_written_is_cleared_and_written_again(study):
    study()
    before, draft = contents(), FOLDER / ".minder-abc" / "series.csv"
    draft.parent.mkdir()
    (FOLDER / "series.csv").replace(draft)
    assert study().resumed == 2
    assert contents() == before


def test_a_study_that_was_stopped_among_its_tables_does_not_pass_for_finished(study):
    with (
        patch("minder.studies.run_study.summarise", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        study()
    with pytest.raises(minder.InputError, match="finish the study first"):
        minder.load(FOLDER)


def test_a_damaged_journal_says_how_to_go_on(study):
    study()
    before, journal = contents(), FOLDER / "journal.sqlite"
    journal.write_bytes(journal.read_bytes()[:9000])
    with pytest.raises(minder.InputError, match=r"journal.sqlite is damaged .* delete it"):
        study()
    journal.unlink()
    assert (study().resumed, contents()) == (0, before)


def test_one_flipped_bit_is_never_read_as_a_result(study):
    study()
    for name, column, read in (
        ("runs", "goals", lambda: minder.load(FOLDER).frame()),
        ("runs", "goals", lambda: minder.rerun(FOLDER, 0)),
        ("series", "value", lambda: minder.load(FOLDER).curves()),
    ):
        path = FOLDER / f"{name}.parquet"
        whole, metadata = path.read_bytes(), pq.read_metadata(path)
        chunk = metadata.row_group(0).column(metadata.schema.names.index(column))
        flipped = bytearray(whole)
        flipped[chunk.data_page_offset - 1] ^= 1
        path.write_bytes(flipped)
        with pytest.raises(minder.InputError, match=f"{name}.parquet: .*damaged"):
            read()
        path.write_bytes(whole)


def test_a_manifest_that_has_lost_a_table_is_named(study):
    path = study().folder / "study.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"measures": 3}))
    with pytest.raises(minder.InputError, match=r"study\.json: damaged"):
        minder.page(FOLDER)
