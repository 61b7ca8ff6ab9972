"""Lets a run that is told to stop close its trace first."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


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
    # A program's own handler is left alone.
    if fatal := signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield interrupt
    finally:
        signal.signal(signal.SIGINT, former or signal.default_int_handler)
        if fatal:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
