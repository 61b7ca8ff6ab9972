"""Opens a study's folder for writing, with its journal of the runs that are done."""

import hashlib
import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from minder.spec.errors import InputError
from minder.studies.job import Job, Record
from minder.studies.manifest import FORMAT_VERSION, MANIFEST, RESULTS, read_manifest
from minder.trace.output import failure, writing

JOURNAL = "journal.sqlite"


class Journal:
    """Each run is one transaction, so a kill at any moment loses none and doubles none."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._database = database

    def has(self, job: Job) -> bool:
        """A run that failed does not count, so it is tried again."""
        query = "SELECT 1 FROM runs WHERE run = ? AND signature = ? AND error IS NULL"
        return self._database.execute(query, (job.index, job.signature())).fetchone() is not None

    def add(self, job: Job, record: Record) -> None:
        self._database.execute(
            "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?)",
            (job.index, job.signature(), json.dumps(record.measures), *record[1:]),
        )

    def records(self, start: int, end: int) -> Iterator[tuple[int, Record]]:
        query = "SELECT run, measures, series, events, error FROM runs WHERE run >= ? AND run < ?"
        for index, measures, *rest in self._database.execute(f"{query} ORDER BY run", (start, end)):
            yield index, Record(json.loads(measures), *rest)


@contextmanager
def open_folder(
    output: str | Path | None, name: str, provenance: dict[str, Any]
) -> Iterator[Journal]:
    """By default the folder's name follows from the specification, so a repeat finds it again."""
    text = json.dumps({"format_version": FORMAT_VERSION, **provenance}, indent=1) + "\n"
    digest = hashlib.sha256(text.encode()).hexdigest()[:8]
    folder = Path("traces", f"{name}-{digest}") if output is None else Path(output)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _refuse_another(folder, text)
        with closing(
            sqlite3.connect(folder / JOURNAL, timeout=0, isolation_level=None)
        ) as database:
            # The lock is held until the process ends, however it ends.
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
                "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -256; BEGIN EXCLUSIVE;"
                "CREATE TABLE IF NOT EXISTS runs"
                "(run INTEGER PRIMARY KEY, signature, measures, series, events, error); COMMIT"
            )
            _refuse_another(folder, text)
            if not (folder / MANIFEST).exists():
                database.execute("DELETE FROM runs")
                with writing(folder / MANIFEST) as file:
                    file.write(text.encode())
            _sweep(folder)
            yield Journal(folder, database)
    except sqlite3.Error as error:
        raise InputError(f"{folder}: {_trouble(error)}") from None
    except OSError as error:
        raise failure(folder, error) from None


def _trouble(error: sqlite3.Error) -> str:
    code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").partition("_")[0]
    if code == "BUSY":
        return "another process is running this study"
    if code in ("CORRUPT", "NOTADB"):
        return f"{JOURNAL} is damaged ({error}); delete it, and the runs are done afresh"
    return (
        f"{JOURNAL} cannot be written ({error}); is the disk full, or the folder read-only? "
        "Finished runs are kept, and the same command resumes"
    )


def _sweep(folder: Path) -> None:
    """Remove the drafts of tables that a kill left behind."""
    for draft in list(folder.glob(".minder-*/*")):
        if draft.stem in RESULTS:
            shutil.rmtree(draft.parent, ignore_errors=True)


def _refuse_another(folder: Path, text: str) -> None:
    if (folder / MANIFEST).exists():
        theirs, ours = read_manifest(folder), json.loads(text)
        # Compared as text, since the order of factors and of measures decides the order of runs.
        keys = [k for k in ours | theirs if json.dumps(theirs.get(k)) != json.dumps(ours.get(k))]
        if keys:
            raise InputError(
                f"{folder}: holds the results of another specification, which differs in: "
                f"{', '.join(keys)}. Choose another folder"
            )
        return
    for name in (f"{stem}.{kind}" for stem in RESULTS for kind in ("parquet", "csv", "json")):
        if (folder / name).exists():
            raise InputError(f"{folder}: has a {name} of no known study. Choose another folder")
