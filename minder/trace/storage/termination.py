"""Lets whatever is writing a file tidy up when the process is told to end."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def unwound_by_sigterm() -> Iterator[None]:
    """A program's own handler is left alone."""
    main = threading.current_thread() is threading.main_thread()
    if fatal := main and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        if fatal:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
