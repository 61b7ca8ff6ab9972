"""Where jobs run: local processes or a Dask cluster. Either way, in freshly started processes."""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, Protocol, TypeVar
from uuid import uuid4

import loky

from minder.spec.errors import InputError
from minder.studies.extras import require

T = TypeVar("T")

MOST_WORKERS = 1024
# Windows cannot tell a worker that its parent has died, so there it leaves when idle this long.
_IDLE_SECONDS = 600 if os.name == "nt" else None


class Pool(Protocol):
    def submit(self, task: Callable[[], T]) -> Future[T]: ...

    def jobs_in_flight(self) -> int:
        """How many jobs to have in flight: enough that no worker waits."""

    def recover(self, error: BaseException) -> bool:
        """If the error means that a worker died, get ready to go on and return True."""

    def close(self) -> None: ...


def open_pool(workers: int | None, scheduler: str | None) -> Pool:
    if scheduler is not None:
        if workers is not None:
            raise InputError("give workers or a scheduler, not both: a cluster has its own workers")
        return Cluster(scheduler)
    if workers is not None and not 1 <= workers <= MOST_WORKERS:
        raise InputError(f"workers: must be from 1 to {MOST_WORKERS}, not {workers}")
    return Processes(workers or loky.cpu_count())


class Processes:
    """Fresh interpreters that do not import the caller's script, so it needs no main guard."""

    def __init__(self, workers: int, idle: int | None = _IDLE_SECONDS, **environment: Any) -> None:
        self._idle = idle
        self._workers = workers
        self._environment = environment
        # Loky takes the loading of compiled code for a leak. It restarts the worker, at no loss.
        warnings.filterwarnings("ignore", "A worker was restarted", module="loky")
        self._start()

    def _start(self) -> None:
        self._others = set(threading.enumerate())
        self.executor = loky.ProcessPoolExecutor(
            self._workers,
            timeout=self._idle,
            initializer=_serve,
            initargs=(os.getpid(),),
            env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", **self._environment},
        )
        if hasattr(signal, "pthread_sigmask"):
            # The first job starts the workers. They inherit this mask, so an early Ctrl-C cannot
            # catch them in the middle of their imports.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            try:
                self.executor.submit(int)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def submit(self, task: Callable[[], T]) -> Future[T]:
        future: Future[T] = self.executor.submit(task)
        return future

    def jobs_in_flight(self) -> int:
        return 2 * self._workers

    def recover(self, error: BaseException) -> bool:
        if not isinstance(error, BrokenExecutor):
            return False
        self.close()
        self._start()
        return True

    def close(self) -> None:
        self.executor.shutdown(kill_workers=True)
        # Loky does not wait for this thread, which releases its locks. If Python exits in the
        # midst of that, a leak is reported.
        for thread in set(threading.enumerate()) - self._others:
            if thread.name == "QueueFeederThread":
                thread.join(1)


def _serve(parent: int) -> None:
    # Ctrl-C reaches the whole process group, and is the main process's to deal with.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    first_parent = os.getppid() if os.name == "nt" else parent

    def leave_with_parent() -> None:
        while os.getppid() == first_parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


class Cluster:
    """A client only. It opens no port."""

    def __init__(self, address: str) -> None:
        self._dask: Any = require("distributed", "cluster")
        try:
            self._client = self._dask.Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"{address}: no Dask scheduler answers there ({error})") from None
        self._executor = self._client.get_executor(pure=False)
        self._call = uuid4().hex
        self._address = address
        self._workers: dict[str, int] | None = None
        self._counted = float("-inf")

    def submit(self, task: Callable[[], T]) -> Future[T]:
        # As bytes, so that only the fresh process imports what the task names.
        packed = self._dask.protocol.pickle.dumps(task)
        future: Future[T] = self._executor.submit(_run_in_fresh_process, self._call, packed)
        return future

    def jobs_in_flight(self) -> int:
        # A batch queue may bring workers, and take them away, at any time.
        if time.monotonic() - self._counted > 5:
            self._count_workers()
        return max(16, 3 * sum((self._workers or {}).values()))

    def _count_workers(self) -> None:
        workers, self._counted = self._client.nthreads(), time.monotonic()
        if not workers and self._workers != {}:
            logging.getLogger("minder").warning("%s has no workers; waiting for one", self._address)
        if newcomers := [worker for worker in workers if worker not in (self._workers or ())]:
            # A lambda travels by value, so it runs even where Minder is missing.
            answers = self._client.run(
                lambda: bool(find_spec("minder")), workers=newcomers, on_error="ignore"
            )
            if lacking := [worker for worker, found in answers.items() if not found]:
                raise InputError(f"Minder is not installed on the worker at {lacking[0]}")
        self._workers = workers

    def recover(self, error: BaseException) -> bool:
        return isinstance(error, self._dask.KilledWorker | BrokenExecutor)

    def close(self) -> None:
        # Dask logs a traceback for each job that is still in flight.
        loggers = [
            logging.getLogger(name) for name in ("tornado.application", "distributed.client")
        ]
        for logger in loggers:
            logger.addFilter(_silent)
        try:
            # If the cluster is out of reach, the deputies leave by themselves when idle.
            with suppress(Exception):
                if self._client.status == "running":
                    self._client.run(_dismiss, self._call, on_error="ignore", callback_timeout=5)
            self._client.close()
        finally:
            for logger in loggers:
                logger.removeFilter(_silent)


# On a Dask worker: the process that does the runs of each call and thread.
_deputies: dict[tuple[str, int], Processes] = {}


def _run_in_fresh_process(call: str, packed: bytes) -> Any:
    """A Dask worker outlives edits and keeps its old modules, so it does no run itself."""
    key = call, threading.get_ident()
    if key not in _deputies:
        # Python lets no daemon have children, lest they be orphaned. Ours leave with their parent.
        multiprocessing.current_process().daemon = False
        _deputies[key] = Processes(1, idle=60)
    try:
        record = _deputies[key].executor.submit(_perform_packed, packed).result()
    except BrokenExecutor:
        if deputy := _deputies.pop(key, None):
            deputy.close()
        raise
    return record


def _perform_packed(packed: bytes) -> Any:
    return pickle.loads(packed)()


def _dismiss(call: str) -> None:
    for key in list(_deputies):
        if key[0] == call:
            _deputies.pop(key).executor.shutdown(wait=False, kill_workers=True)


def _silent(record: logging.LogRecord) -> bool:
    return False
