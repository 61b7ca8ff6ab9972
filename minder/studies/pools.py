"""Where jobs run: local processes or a Dask cluster, each as a standard executor."""

import logging
import os
import signal
import threading
import time
from concurrent.futures import BrokenExecutor, Executor
from typing import Any, Protocol

import loky

from minder.spec.errors import InputError
from minder.studies.extras import require

MOST_WORKERS = 1024
# Windows cannot tell a worker that its parent has died, so there it leaves when idle this long.
_IDLE_SECONDS = 600 if os.name == "nt" else None


class Pool(Protocol):
    executor: Executor

    def room(self) -> int:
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

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._start()

    def _start(self) -> None:
        self.executor = loky.ProcessPoolExecutor(
            self._workers,
            timeout=_IDLE_SECONDS,
            initializer=_serve,
            initargs=(os.getpid(),),
            env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        )

    def room(self) -> int:
        return 2 * self._workers

    def recover(self, error: BaseException) -> bool:
        if not isinstance(error, BrokenExecutor):
            return False
        self.close()
        self._start()
        return True

    def close(self) -> None:
        self.executor.shutdown(kill_workers=True)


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
        self.executor = self._client.get_executor(pure=False)
        self._threads, self._counted = 0, float("-inf")
        if not self._client.nthreads():
            logging.getLogger("minder").warning("%s has no workers yet; waiting for one", address)

    def room(self) -> int:
        # A batch queue may bring workers at any time.
        if time.monotonic() - self._counted > 5:
            self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return max(16, 3 * self._threads)

    def recover(self, error: BaseException) -> bool:
        return isinstance(error, self._dask.KilledWorker)

    def close(self) -> None:
        self._client.close()
