"""Lets a run that is told to stop close its trace first."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from minder.trace.storage.termination import unwound_by_sigterm


@contextmanager
def orderly_stop() -> Iterator[threading.Event]:
    """Ctrl-C sets the event, which the run looks at between batches. SIGTERM unwinds it at once."""
    interrupt = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupt
        return

    def hold(*_: object) -> None:
        interrupt.set()
        # A second press does not wait.
        signal.signal(signal.SIGINT, signal.default_int_handler)

    former = signal.signal(signal.SIGINT, hold)
    try:
        with unwound_by_sigterm():
            yield interrupt
    finally:
        signal.signal(signal.SIGINT, former or signal.default_int_handler)
